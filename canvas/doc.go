// Package canvas is the node canvas: one Fyne widget, [Canvas], that draws a
// [Scene] and reports what the user did through [Events]. It knows nothing
// about data and never edits the scene: the caller applies an event to its own
// model and calls SetScene again.
//
// There are two coordinate systems. A [Point] is in the scene, a fyne.Position
// is in the widget, and a [View] converts between them.
//
// The package has three layers:
//
//   - diagram is a scene's geometry: where ports, wires, regions, groups and notes lie.
//   - board adds the view, the selection and the gesture in progress. It takes
//     presses, moves and releases, and needs no window.
//   - renderer draws the visible part of a board with pooled Fyne objects.
//
// Words come from the caller. Colours come from the current theme, by standard
// names and by the names in the scene. Like any widget, a Canvas is used on
// Fyne's goroutine only.
package canvas
