// Package alteryx converts an Alteryx workflow into an ordinary flow.
//
// [Convert] reads the workflow, and takes its tools in the order of their wires. Each becomes a step: a few nodes, of
// which the last bears the tool's number. A stream carries the fields and Alteryx types of each wire from step to step.
//
// Nothing is guessed. A step reads its tool's settings through elements that remember what was read, so a setting that
// no step understands is noticed. That, or any other rejection, makes the tool a placeholder and a line of the report.
package alteryx
