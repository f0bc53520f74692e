package storage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/warehouse/databricks"
)

func connectionKey(name string) []byte { return []byte(strings.ToLower(name)) }

// Connections returns the saved connections, by name.
func (s *Store) Connections() (connections []engine.Connection, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		connections, err = all[engine.Connection](getBucket(tx, connectionsBucket))
		return err
	})
	return connections, err
}

// AddConnection saves a connection under a name that none has, and its secret, if it is given, in the keyring.
func (w *Workspace) AddConnection(connection engine.Connection, secret databricks.Secret) error {
	check := func(tx *bbolt.Tx) error { return checkConnectionName(tx, connection.Name) }
	return w.updateWithSecret(connection, secret, check, func(tx *bbolt.Tx) error {
		return put(getBucket(tx, connectionsBucket), connectionKey(connection.Name), connection)
	})
}

func checkConnectionName(tx *bbolt.Tx, name string) error {
	existing, err := getBucket(tx, connectionsBucket).getBytes(connectionKey(name))
	if existing != nil {
		return fmt.Errorf("a connection is already named %q. Remove it first, or choose another name.", name)
	}
	return err
}

// EditConnection replaces the connection that has a name with an edited one. An empty secret keeps the saved one,
// unless the host or the way to sign in has changed. A new name is written into the data objects and the stored flows, whose names it returns.
func (w *Workspace) EditConnection(name string, edited engine.Connection, secret databricks.Secret) (flows []string, err error) {
	var old engine.Connection
	check := func(tx *bbolt.Tx) (err error) {
		if old, err = getConnection(tx, name); err != nil || old.Name == edited.Name {
			return err
		} else if !bytes.Equal(connectionKey(old.Name), connectionKey(edited.Name)) {
			err = checkConnectionName(tx, edited.Name)
		}
		return cmp.Or(err, w.checkRenameInFlows(tx, old.Name, edited.Name))
	}
	err = w.updateWithSecret(edited, secret, check, func(tx *bbolt.Tx) error {
		connections := getBucket(tx, connectionsBucket)
		err := errors.Join(connections.deleteRecord(connectionKey(name)), put(connections, connectionKey(edited.Name), edited))
		if err != nil || old.Name == edited.Name {
			return err
		} else if err := renameInSpaces(tx, old.Name, edited.Name); err != nil {
			return err
		}
		flows, err = renameInFlows(tx, old.Name, edited.Name)
		return err
	})
	if err != nil {
		return nil, err
	}
	before, _ := w.Engine.Databricks(old)
	if after, _ := w.Engine.Databricks(edited); !before.SharesSecret(after) {
		w.forgetSecret(old)
	}
	return flows, w.Engine.Replaced(old, edited)
}

// RemoveConnection forgets a connection and its secret. Its database stays as it is.
func (w *Workspace) RemoveConnection(name string) error {
	var old engine.Connection
	err := w.update(func(tx *bbolt.Tx) (err error) {
		if old, err = getConnection(tx, name); err != nil {
			return err
		}
		return getBucket(tx, connectionsBucket).deleteRecord(connectionKey(name))
	})
	if err != nil {
		return err
	}
	w.forgetSecret(old)
	return w.Engine.Replaced(old, engine.Connection{})
}

func getConnection(tx *bbolt.Tx, name string) (engine.Connection, error) {
	connection, found, err := get[engine.Connection](getBucket(tx, connectionsBucket), connectionKey(name))
	switch {
	case strings.EqualFold(name, engine.Local):
		return connection, fmt.Errorf("%s is built in, and cannot be changed or removed.", engine.Local)
	case !found && err == nil:
		return connection, fmt.Errorf("there is no connection %q.", name)
	}
	return connection, err
}

// updateWithSecret runs check and write in one transaction, and saves secret unless it is empty: both or neither.
// The keyring may wait for the user, so it is written between a first check and the transaction, and reverted if that fails.
func (w *Workspace) updateWithSecret(connection engine.Connection, secret databricks.Secret, check, write func(*bbolt.Tx) error) error {
	checkAndWrite := func(tx *bbolt.Tx) error {
		if err := check(tx); err != nil {
			return err
		}
		return write(tx)
	}
	signIn, is := w.Engine.Databricks(connection)
	if secret == "" {
		return w.update(checkAndWrite)
	} else if !is || !signIn.Address.Auth.TakesSecret() {
		return fmt.Errorf("%s does not sign in with a token or a client secret, so it has no use for one.", connection.Name)
	} else if err := w.view(check); err != nil {
		return err
	}
	previous, err := signIn.LoadSecret()
	if err == nil {
		err = signIn.SaveSecret(secret)
	}
	if err != nil {
		return err
	}
	if err = w.update(checkAndWrite); err != nil && previous == "" {
		w.forgetSecret(connection)
	} else if err != nil {
		err = errors.Join(err, signIn.SaveSecret(previous))
	}
	return err
}

// forgetSecret warns if a secret that must have been saved stays behind.
func (w *Workspace) forgetSecret(connection engine.Connection) {
	signIn, is := w.Engine.Databricks(connection)
	if auth := signIn.Address.Auth; is && (auth.TakesSecret() || auth == databricks.AuthBrowser) {
		if err := signIn.ForgetSecret(); err != nil && auth != databricks.AuthAutomatic {
			w.notify("If " + connection.Name + " had a secret, that is still in the keyring. " + err.Error())
		}
	}
}

// FlowsUsing returns the names of the flows, outside the trash, that use a connection in any version.
func (s *Store) FlowsUsing(connection string) (names []string, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		catalog, err := readSpaces(tx)
		if err != nil {
			return err
		}
		names, err = eachVersion(tx, func(_ *Entry, _ *Version, f *flow.Flow) (bool, error) {
			return f.Uses(connection) || readsFrom(catalog, f, connection), nil
		})
		return err
	})
	return names, err
}

// eachVersion visits every version that can be read, and returns the names of the flows, outside the trash, of which visit picks one.
func eachVersion(tx *bbolt.Tx, visit func(*Entry, *Version, *flow.Flow) (picked bool, err error)) (names []string, err error) {
	entries, err := all[Entry](getBucket(tx, flowsBucket))
	for _, entry := range entries {
		for i, v := range entry.Versions {
			f, unreadable := read(tx, entry, v.Number)
			if errors.Is(unreadable, errGarbled) {
				return nil, unreadable
			} else if unreadable != nil {
				continue
			}
			if picked, err := visit(&entry, &entry.Versions[i], f); err != nil {
				return nil, err
			} else if picked && !entry.Trashed {
				names = append(names, entry.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// checkRenameInFlows comes before any flow is changed, since a rollback does not revert a linked file.
func (s *Store) checkRenameInFlows(tx *bbolt.Tx, from, to string) error {
	_, err := eachVersion(tx, func(entry *Entry, _ *Version, f *flow.Flow) (bool, error) {
		if err := s.Editable(*entry); err != nil && f.ReplaceConnection(from, to) {
			return false, fmt.Errorf("the connection cannot be renamed in a flow that uses it: %w", err)
		}
		return false, nil
	})
	return err
}

func renameInFlows(tx *bbolt.Tx, from, to string) ([]string, error) {
	return eachVersion(tx, func(entry *Entry, v *Version, f *flow.Flow) (bool, error) {
		if !f.ReplaceConnection(from, to) {
			return false, nil
		} else if err := write(tx, entry, v, f); err != nil {
			return false, err
		}
		return true, putEntry(tx, entry)
	})
}
