// Package lazy puts off compiling a regular expression until it is used.
// Compiling all of the engine's takes longer than running a small flow, which needs few of them.
package lazy
