// Package ui is the designer's window. [Designer] joins the parts:
//
//   - package document holds the open flow, with undo and saving
//   - package canvas draws it; scene.go and gestures.go translate between the two
//   - packages form and merge edit a node's settings
//   - packages parameters and references edit parameters, and help to refer to them
//   - custody.go follows the open flow's lock and what others do to it; versions.go and sharing.go are their dialogs
//   - package results shows what the engine finds
//
// Everything here runs on Fyne's goroutine. The engine is called in the background, through widgets.Task.
package ui
