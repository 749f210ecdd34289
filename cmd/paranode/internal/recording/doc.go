// Package recording keeps what a player saw in a file, and gives it back as
// snapshots. It knows no script, node or window. A file may be a stranger's.
//
// The functions named code… are the format: each lists the fields of one kind of
// value in their order, and both writes and reads it. Changing one needs a new
// version. docs/storage.md describes the rest.
package recording
