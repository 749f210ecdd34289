// Package pattern matches Lua 5.1 patterns against bytes, within an allowance
// of steps, since backtracking can take any time. It knows nothing of Lua
// values.
package pattern
