// Package code defines the instructions on which the code generator and the
// machine agree.
//
// Jumps, tests, comparisons with small constants, calls, returns, varargs and counted loops are gopher-lua's own
// instructions. Operations on data, whose cost or meaning gopher-lua gets
// wrong, are Ops. Each instruction has a prelude of them, perhaps empty, which
// the machine performs when gopher-lua is about to run the instruction.
package code
