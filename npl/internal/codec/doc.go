// Package codec turns messages between Lua tables and CBOR or JSON, and copies
// them. A message is data: booleans, numbers, byte strings and nested tables
// whose keys are any of the first three. Nothing in one is ever evaluated.
//
// A table with the keys 1 to n is a CBOR array and any other a map, in the
// order of pairs, so a message reads the same whether it was copied or sent.
// Copying and encoding refuse exactly the same tables. The CBOR is written
// here because a general library would build every message twice, and lose
// the order of its keys.
package codec

const (
	// MaxBytes bounds a message's strings plus valueBytes for each value. It
	// is far above a chat line or an inventory; bulk data belongs in assets.
	MaxBytes = 4 << 20
	// MaxValues bounds a message's keys and values, since one byte of CBOR
	// can decode to a table of hundreds.
	MaxValues = 1 << 17
	// MaxDepth bounds nesting, and so finds cycles.
	MaxDepth = 64

	// maxWork bounds the walk over a message's holes and deleted keys, at a few
	// hundredths of a second.
	maxWork = 1 << 22

	// valueBytes is the most that CBOR adds to a value: a type and 8 bytes.
	valueBytes = 9

	// What values weigh in a VM's memory, roughly.
	tableWeight = 512
	valueWeight = 48
)
