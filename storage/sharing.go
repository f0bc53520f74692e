package storage

import (
	"slices"

	"mescla/engine/flow"
)

// MissingConnections returns the connections that a flow names and the workspace lacks.
func (w *Workspace) MissingConnections(f *flow.Flow) []string {
	return slices.DeleteFunc(f.Connections(), func(name string) bool {
		_, err := w.Engine.Connection(name)
		return err == nil
	})
}

// Import stores a flow from a file: as a new flow or, if one has its name, as a further version of that, which is not the default.
func (s *Store) Import(f *flow.Flow, note string) (Entry, error) {
	entry, exists, err := s.Find(f.Name)
	if err != nil {
		return entry, err
	} else if exists {
		return s.AddVersion(entry.ID, f, note)
	}
	return s.add(f, Refuse, note)
}

// Warning is what a person should know about where the workspace lies, or empty.
func (w *Workspace) Warning() string {
	if !onNetwork(w.Dir) {
		return ""
	}
	return "The workspace " + w.Dir + " is in a network folder, where file locks may fail and damage it. " +
		"Move it to a local disk, and share flow files instead."
}
