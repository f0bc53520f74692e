package assets

import "embed"

// Samples holds the directory "samples". Its data is made up.
//
//go:embed samples
var Samples embed.FS
