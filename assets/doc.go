// Package assets holds the files that are built into the programs: icons, and the sample flow with its data.
package assets
