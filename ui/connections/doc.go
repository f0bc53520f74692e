// Package connections is the dialog Manage In-DB Connections.
//
// A draft holds what the person has typed, and the rules about it, apart from
// any widget. The form edits one draft, and the dialog lists, tests, saves and
// removes. All that touches the store, the keyring or the network runs in the
// background.
package connections
