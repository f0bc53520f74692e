// Package flow is the document that a person edits: a [Flow] of [Node]s, each
// with a tool's settings and the wires that end at it.
//
// [Encode] and [Decode] are the flow file, which is also how a workspace stores
// a flow. A flow may be unfinished; whether it can run is the compiler's question.
package flow
