// Package widgets holds the small widgets and habits that the designer's screens share.
package widgets
