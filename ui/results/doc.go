// Package results is the pane under the canvas: data, fields, changes, SQL, problems, the log and past runs.
// It shows what it is given.
package results
