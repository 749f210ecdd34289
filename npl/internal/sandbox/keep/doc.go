// Package keep carries scripts' tables through reloads and checkpoints. It knows top
// levels and activations, but not neurons, timers or mail.
//
// When a top level ends, the tables and functions that it made get lasting names: hashes
// of the ways that lead to them, which the next run of that top level, in any release or
// process, arrives at again. The write barrier of package table notes what activations
// then change. A Merge pairs old and new by name. An old table keeps its identity and
// takes what it should of the new one, and the new code is pointed at it.
//
// A Writer keeps the same tables as records, a piece at a time. A Reader turns records,
// which may come from anyone, back into old tables for a Merge, so that a restart is a
// reload.
package keep
