// Package layout reads the unexported state of gopher-lua through structs that
// mirror its own. It is the sandbox's only use of package unsafe. What it
// returns is for reading, but for the storing of fields and registers: every
// other change goes through gopher-lua's exported API.
//
// The mirrors are compared with the real types when the program starts, so a
// version of gopher-lua with another layout panics before any script runs.
package layout
