// Package engine checks, previews, plans and runs flows. The designer and the command line both call it,
// and hold no logic about data themselves.
//
// Every operation takes the same path:
//
//	stage    makes                       in
//	compile  a relation for each output  compiler.go, and package tool
//	lower    a list of steps, with SQL   program.go, and package dialect
//	execute  rows, or changed tables     package warehouse
//
// Check stops after lowering, so the SQL that it shows is the SQL that a run executes, except for how a file is scanned.
package engine
