// Package number converts between numbers and text as Lua 5.1 does on a C
// library, and holds the arithmetic in which Go's answers differ from C's. It
// knows nothing of Lua values.
package number
