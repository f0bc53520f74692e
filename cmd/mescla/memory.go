package main

// ballast is never touched, so it takes no memory. It spares a short command the collections that Go makes while its heap is small.
var ballast []byte //nolint:unused // only the collector looks at it

func init() { ballast = make([]byte, 16<<20) }
