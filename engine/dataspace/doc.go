// Package dataspace is the catalogue of data spaces, and its file form. It reads no table.
//
// A [LakeObject] (DLO) is a table as it was ingested. A [Space] has DLOs as members, each with an optional row
// filter. A [ModelObject] (DMO) belongs to one space: it is the union of the members that are mapped onto it,
// or the output of a transform. Names match without regard to case.
package dataspace
