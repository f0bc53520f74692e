// Package storage keeps a workspace's flows, their versions and locks, connections and run history in one bbolt file.
//
// bbolt locks its file for one process, so a [Store] opens it for each call and
// closes it again. A designer and any number of commands can then share it.
// Each rule about versions and locks is checked in the transaction that makes the change.
// Each record is compared with its checksum as it is read, and a mismatch is a [Damaged] error.
// A [Workspace] joins a Store to an engine.
package storage
