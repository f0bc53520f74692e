// Package databricks talks to a Databricks SQL warehouse.
//
// An [Address] says where the warehouse is, and holds no secret. A [Connection]
// adds the way to sign in. It opens a [Session], which reads, describes, stages
// files in a Volume and writes.
//
// Only a statement that reads is ever sent twice. [Session.Write] ends in one of
// three ways: done, failed with nothing changed, or [ErrOutcomeUnknown].
package databricks
