// Package spaces is the Data Spaces manager, with the Data Explorer and the Query Editor.
// It sends no query to a remote warehouse until the user asks for one.
package spaces
