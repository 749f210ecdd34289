// Package machine runs compiled Lua on gopher-lua's threads, within budgets.
//
// gopher-lua asks its context before every instruction whether to stop. A
// Thread is that context: it counts the instruction, checks the ones that could
// be slow or fail, and performs its prelude (see package code). So every error is
// raised here, every allocation is charged here, and scripts contain no helper
// that could show.
//
// Memory is charged as it is allocated. When the charges could exceed the limit,
// a census counts what is still reachable. Neither depends on Go's collector, so
// a budget has the same outcome on every run.
//
// It knows no library: package stdlib fills in the built-ins.
package machine
