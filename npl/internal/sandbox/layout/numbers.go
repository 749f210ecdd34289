package layout

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// SlabSize is how many numbers share one allocation, as in gopher-lua's own
// arithmetic. A number that lives on keeps its whole slab.
const SlabSize = 32

// boxed is an interface value as Go lays it out.
type boxed struct{ methods, value unsafe.Pointer }

var numberMethods = func() unsafe.Pointer {
	var v lua.LValue = lua.LNumber(0)
	return (*boxed)(unsafe.Pointer(&v)).methods
}()

// Numbers turns floats into Lua values with one allocation for many. Unlike
// gopher-lua's arithmetic it keeps the sign of zero. The zero value is ready.
type Numbers struct {
	slab *[SlabSize]float64
	left uint
}

// Box returns f as a lua.LNumber.
func (n *Numbers) Box(f float64) lua.LValue {
	if n.left == 0 {
		n.slab, n.left = new([SlabSize]float64), SlabSize
	}
	n.left--
	slot := &n.slab[n.left%SlabSize]
	*slot = f
	return *(*lua.LValue)(unsafe.Pointer(&boxed{numberMethods, unsafe.Pointer(slot)}))
}
