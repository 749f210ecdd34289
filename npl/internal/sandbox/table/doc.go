// Package table gives gopher-lua's tables the costs of Lua's. Left alone, they
// fill their array up to any integer key, never forget a deleted key, and make
// room for 32 entries at the first store.
//
// Here an integer key is in the array only if it is at most the array's length,
// and otherwise in the hash part, where LTable.RawGet does not look. A table is
// reorganised only when it gains a key, which no traversal is allowed to do.
// Order is the array's and then that of insertion. Metatables play no part.
package table
