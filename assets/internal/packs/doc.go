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
//	index.db.seal  the index's size and CRC-32 when it was last closed
//	reserve        filler, deleted when the disk is full
//	lock           held while the store is open
//
// The packs are the truth and the index a cache. Opening a store discards an
// index whose seal does not hold, and indexes whatever lies beyond the indexed
// lengths, which recovers from a crash and from damage alike. Space is reclaimed by
// copying a pack's live records to the newest, and cutting it short behind them.
package packs
