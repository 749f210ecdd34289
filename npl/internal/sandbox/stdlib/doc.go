// Package stdlib is the standard library of Lua 5.1, less what reaches outside
// the machine: the base functions, string, table, math, coroutine and the clock
// of os. Every function pays for its time and memory before it uses them. It
// knows nothing of files, or of who reads what is printed.
package stdlib
