// Package schemacache is a Databricks connection as the engine uses it.
//
// A [Warehouse] connects only when it first has to ask something. It keeps what
// it learns about tables and queries in a [Memory] on disk, so that a flow can
// be checked and edited offline. Its [Trust] says how far that is believed.
package schemacache
