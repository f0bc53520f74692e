// Package diskcache keeps, between processes, things that are dear to make from a file.
//
// An item is a directory under a key. Whoever reads one holds a shared lock on it, so that nobody removes it meanwhile.
// It is filled under another name and renamed into place, so it is whole or absent.
package diskcache
