// Package sandbox runs strangers' Lua 5.1 on gopher-lua, under budgets of
// instructions, memory, depth and output that no script can escape. One VM
// holds many files, each with its own globals and its own view of the
// built-ins. It knows nothing of neurons, mail or the network.
//
// A VM belongs to one goroutine at a time. A Program is immutable and may be
// shared among VMs.
package sandbox
