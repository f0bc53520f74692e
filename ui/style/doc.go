// Package style is Mescla's appearance: its light and dark [Theme], the names of
// its colours, its icons, and a few decorations that follow the theme.
//
// Widgets name a colour and never hold its value, so that a change of theme
// reaches everything on screen.
package style
