package layout

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Table mirrors lua.LTable.
type Table struct {
	Metatable lua.LValue
	Array     []lua.LValue
	Dict      map[lua.LValue]lua.LValue // keys that are neither strings nor in Array
	Strdict   map[string]lua.LValue
	Keys      []lua.LValue       // of both maps, in order of first insertion, deleted ones too
	K2i       map[lua.LValue]int // positions in Keys; package table leaves it nil for small records
}

// Frame mirrors one call.
type Frame struct {
	Idx        int // how many calls lie beneath this one
	Fn         *lua.LFunction
	Parent     *Frame
	Pc         int // just past the instruction being run
	Base       int
	LocalBase  int // where register 0 is in Registers.Array
	ReturnBase int
	NArgs      int
	NRet       int
	TailCall   int // how many callers this frame has replaced
}

// Registers mirrors the start of a thread's value stack.
type Registers struct {
	Array []lua.LValue // replaced when the stack grows
	Top   int
}

// State mirrors the start of lua.LState.
type State struct {
	_            *lua.Global
	_            *lua.LState
	_            *lua.LTable
	_            func(*lua.LState)
	_            bool
	_            lua.Options
	_            int32
	Reg          *Registers
	calls        boxed
	_            unsafe.Pointer
	CurrentFrame *Frame
}

// OfTable looks inside a table.
func OfTable(t *lua.LTable) *Table { return (*Table)(unsafe.Pointer(t)) }

// OfState looks inside a thread.
func OfState(state *lua.LState) *State { return (*State)(unsafe.Pointer(state)) }

// StringData identifies the bytes of a string, which its copies share.
func StringData(s string) *byte { return unsafe.StringData(s) }

// Spread is a hash of a string's identity, in which neighbours differ by one.
func Spread(v lua.LValue) uintptr { return uintptr((*boxed)(unsafe.Pointer(&v)).value) / 16 }

// Identity identifies an object, more cheaply as a map key than the value does.
// Equal strings may differ in it, and it means nothing for a number or a boolean.
func Identity(object lua.LValue) *byte { return (*byte)((*boxed)(unsafe.Pointer(&object)).value) }
