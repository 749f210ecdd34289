package layout

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// A table and a Lua function each leave a word unused in the size that Go's allocator
// gives them. The sandbox makes them all with a tag there, which so costs nothing.

// Tagged is a table and its tag.
type Tagged[T any] struct {
	lua.LTable
	Tag *T
}

// Tag gives the tag of a table that is the start of a Tagged[T].
func Tag[T any](t *lua.LTable) **T { return &(*Tagged[T])(unsafe.Pointer(t)).Tag }

// Closure is a Lua function and the lasting name that it may have.
type Closure struct {
	lua.LFunction
	Name uint64
}

// OfClosure looks at a function that is the start of a Closure, as is each that a
// script can hold and that is not Go's.
func OfClosure(fn *lua.LFunction) *Closure { return (*Closure)(unsafe.Pointer(fn)) }

// NewClosure makes a Lua function with no upvalues.
func NewClosure(proto *lua.FunctionProto, env *lua.LTable) *lua.LFunction {
	made := &Closure{LFunction: lua.LFunction{Proto: proto, Env: env}}
	return &made.LFunction
}
