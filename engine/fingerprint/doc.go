// Package fingerprint tells the versions of a file apart without reading it.
//
// Size and time of modification are not enough: cp -p, rsync and unzip keep both.
// So a stamp also has the file's number and the time of its last change, which the system sets.
package fingerprint
