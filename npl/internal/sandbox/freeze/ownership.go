package freeze

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
)

// shared owns what is reached from outside the candidates or by more than one.
const shared = -1

// owners says which candidate alone reaches each object.
type owners struct {
	of      map[*byte]int
	pending []lua.LValue
	marking int // the owner of the object being followed

	recompilable func(*code.Program) bool
}

func findOwners(m *machine.Machine, candidates [][]lua.LValue, recompilable func(*code.Program) bool) *owners {
	o := &owners{of: map[*byte]int{}, marking: shared, recompilable: recompilable}
	m.Roots(o.claim)
	for i, values := range candidates {
		o.follow()
		o.marking = i
		for _, v := range values {
			o.claim(v)
		}
	}
	o.follow()
	return o
}

// claim follows an object at most twice: for its first owner, and when it turns
// out to be shared.
func (o *owners) claim(v lua.LValue) {
	if !machine.IsObject(v) {
		return
	}
	owner, known := o.of[layout.Identity(v)]
	switch {
	case known && (owner == shared || owner == o.marking):
		return
	case known || !o.packable(v):
		owner = shared
	default:
		owner = o.marking
	}
	o.of[layout.Identity(v)] = owner
	o.pending = append(o.pending, v)
}

func (o *owners) follow() {
	for claim := o.claim; len(o.pending) > 0; {
		object := o.pending[len(o.pending)-1]
		o.pending = o.pending[:len(o.pending)-1]
		o.marking = o.of[layout.Identity(object)]
		machine.Children(object, claim)
	}
}

func (o *owners) owns(candidate int, v lua.LValue) bool {
	return machine.IsObject(v) && o.of[layout.Identity(v)] == candidate
}

func (o *owners) packable(object lua.LValue) bool {
	switch object := object.(type) {
	case *lua.LTable, *machine.Cell:
		return true
	case *lua.LFunction:
		if object.IsG {
			return machine.Home(object) != nil
		}
		return machine.ProgramOf(object) != nil
	case *code.Info:
		return o.recompilable(object.Program)
	}
	return false
}
