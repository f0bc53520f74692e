// Package testpanel is the Tests tab: a flow's stand-ins and saved tests, and the dialogs that make them.
package testpanel
