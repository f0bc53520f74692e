// Package exactcast is the exact-fit rule: a value changes type only if nothing of it is lost.
//
// Both engines' own casts round or cut silently. [Converter] prints conversions
// that give NULL instead, so that a caller can find the value and reject it.
// [Require] raises an error for it. [CommonType] picks the type in which two columns meet.
// [Text] answers the same question in Go, for one typed or sampled value, as [Converter] does with RoundsText.
package exactcast
