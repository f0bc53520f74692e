// Package tool holds the tools that a flow is made of, one to a file.
//
// A [Tool] is a struct of settings. Its [Spec] names it and its ports, and its
// Build method turns the settings and the inputs into relations. The struct's
// tags give both the flow file's keys and the designer's form (see [Fields]),
// so adding a tool touches its own file and the registry, and nothing else.
package tool
