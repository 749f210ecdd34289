// Package syntax parses Lua 5.1 into a tree in which every name is resolved. It
// accepts what the reference interpreter accepts and words its errors the same
// way, in time and memory proportional to the source. It knows nothing of how
// the tree is run.
package syntax
