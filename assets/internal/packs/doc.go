// Package packs stores blocks on disk by their SHA-256 digest. It knows nothing
// of what a block means or where it came from.
//
// A store is a folder. In version 1, with integers big-endian:
//
//	format         the line "paranode blocks 1"
//	00000001.pack  records, appended and never changed:
//	               digest (32), length (4), CRC-32 of those two (4), data
//	index.db       bbolt; bucket "blocks": digest → pack (4), record offset (4), length (4)
//	               bucket "packs": pack (4) → how many of its bytes are indexed (8)
//
// The packs are the truth. Opening a store indexes whatever lies beyond the
// indexed lengths, which both recovers from a crash and rebuilds a lost index.
// Space is reclaimed by copying a pack's live records and deleting it.
package packs
