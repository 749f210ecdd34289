// Package sandbox runs strangers' Lua 5.1 on gopher-lua, under budgets of
// instructions, memory, depth and output that no script can escape. One VM
// holds many files, each with its own globals and its own view of the
// built-ins. It knows nothing of neurons, mail or the network.
//
// gopher-lua, unmodified, supplies the values, the threads and the interpreter's
// loop. The rest is in the subpackages: syntax and compile make the instructions
// of package code; machine runs them and keeps the budgets, with table, number
// and layout beneath it; stdlib and pattern are the libraries; freeze puts idle
// files to sleep.
//
// A coroutine is a value whose Type is lua.LTThread, but not a *lua.LState. Go
// functions cannot yield, and must catch errors with Protect, not LState.PCall.
//
// A VM belongs to one goroutine at a time. A Program is immutable and may be
// shared among VMs.
package sandbox
