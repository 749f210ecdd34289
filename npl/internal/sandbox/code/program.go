package code

import (
	"sort"

	lua "github.com/yuin/gopher-lua"
)

// Program is a compiled chunk. It is immutable.
type Program struct {
	Path    string
	Protos  []*lua.FunctionProto // the chunk itself is the first
	Bytes   int64                // roughly what it takes in memory
	Digest  uint64               // of the source; it means nothing to another process
	Dynamic bool                 // made by loadstring, so no file can give it again
}

// Info is what the machine knows of a function beyond gopher-lua's prototype,
// in which it rides as the last constant.
type Info struct {
	Program  *Program
	Index    int // in Program.Protos
	Captures []Capture
	Notes    []Note // in order of Place
}

// Capture says where a new closure finds an upvalue: in a register or among the
// upvalues of the function that makes it.
type Capture struct {
	// Name is the variable's. If it is Outermost in its file, no other such has it.
	Name       string
	Outermost  bool
	InRegister bool
	Index      uint8
}

// Origin is the kind of expression that gave a value.
type Origin uint8

// The origins that are worth recording.
const (
	Unknown Origin = iota
	FromLocal
	FromUpvalue
	FromGlobal
	FromField
	FromMethod
	FromConstructor
)

// Note says what a register holds at a Place.
type Note struct {
	Name     string
	Place    int32
	Register uint8
	Origin   Origin
}

// Describe words a note as errors do: "local 'x'". It is empty without a name.
func (n Note) Describe() string {
	if n.Name == "" {
		return ""
	}
	kinds := [...]string{
		FromLocal: "local", FromUpvalue: "upvalue", FromGlobal: "global", FromField: "field", FromMethod: "method",
	}
	return kinds[n.Origin] + " '" + n.Name + "'"
}

// InfoOf returns the Info of a prototype, or nil if it is not from a Program.
func InfoOf(proto *lua.FunctionProto) *Info {
	if proto == nil || len(proto.Constants) == 0 {
		return nil
	}
	info, _ := proto.Constants[len(proto.Constants)-1].(*Info)
	return info
}

// Note returns what is known of an operand at a Place.
func (i *Info) Note(place int32, operand int) Note {
	if i == nil {
		return Note{}
	}
	// Each send comes here, and sort.Search is inlined.
	at := sort.Search(len(i.Notes), func(at int) bool { return i.Notes[at].Place >= place })
	for ; at < len(i.Notes) && i.Notes[at].Place == place; at++ {
		if int(i.Notes[at].Register) == operand {
			return i.Notes[at]
		}
	}
	return Note{}
}

func (*Info) String() string { return "info" }

// Type lets an Info be a constant. No script ever loads it.
func (*Info) Type() lua.LValueType { return lua.LTUserData }
