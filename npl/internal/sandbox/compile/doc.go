// Package compile turns Lua 5.1 source into gopher-lua prototypes made of the
// instructions of package code. It stands in for gopher-lua's compiler, which
// gets multiple assignment, "local f = function", break, long constructors and
// octal-looking numerals wrong, and takes quadratic time on many constants.
//
// No upvalue ever points into a stack. A captured variable that is assigned
// lives in a cell, and any other is copied into the closure, so nothing needs
// closing when a block ends or an error unwinds.
package compile
