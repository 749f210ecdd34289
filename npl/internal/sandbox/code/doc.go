// Package code defines the instructions on which the code generator and the
// machine agree.
//
// Jumps, tests, calls, returns, varargs and counted loops are gopher-lua's own
// instructions. Operations on data, whose cost or meaning gopher-lua gets
// wrong, are Ops. They come in runs, each headed by a marked jump over the run:
// the machine performs the Ops when gopher-lua is about to take that jump.
package code
