package stage

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

func (a argument) table() *lua.LTable {
	t, ok := a.value.(*lua.LTable)
	if !ok {
		a.mustBe("a table")
	}
	return t
}

// options checks that the argument is nil, or a table with no other fields.
func (a argument) options(names ...string) argument {
	if a.absent() {
		return a
	}
	a.group.Each(a.L, a.table(), func(key, _ lua.LValue) {
		if name, ok := key.(lua.LString); !ok {
			a.fail("%s has an item with no name: its fields are %s", a.label, strings.Join(names, ", "))
		} else if !slices.Contains(names, string(name)) {
			a.fail("%s has no field %.40q: its fields are %s", a.label, string(name), strings.Join(names, ", "))
		}
	})
	return a
}

// field is nil if the table is.
func (a argument) field(name string) argument {
	f := argument{a.call, lua.LNil, a.label + "." + name, a.n}
	if !a.absent() {
		f.value = a.group.Field(a.table(), lua.LString(name))
	}
	return f
}

// item counts from 1.
func (a argument) item(i int) argument {
	a.group.Charge(a.L, formatCost, 0)
	return argument{a.call, a.group.Field(a.table(), lua.LNumber(i)), a.label + "[" + strconv.Itoa(i) + "]", a.n}
}

// length counts a list's items up to the first gap: at least one, at most limit.
func (a argument) length(limit int) (n int) {
	for t := a.table(); a.group.Field(t, lua.LNumber(n+1)) != lua.LNil; n++ {
		if a.group.Charge(a.L, itemCost, 0); n == limit {
			a.fail("%s has more than %d items", a.label, limit)
		}
	}
	if n == 0 {
		a.fail("%s must be a list of at least one item", a.label)
	}
	return n
}

// place reads {1, 2, 3} or {x = 1, y = 2, z = 3}.
func (a argument) place() (p mgl64.Vec3) {
	named := !a.field("x").absent()
	for i, axis := range [...]string{"x", "y", "z"} {
		if named {
			p[i] = a.field(axis).number(valid.Coordinates)
		} else {
			p[i] = a.item(i + 1).number(valid.Coordinates)
		}
	}
	return p
}

// color reads {r, g, b}, each from 0 to 1.
func (a argument) color(fallback [3]float32) [3]float32 {
	if a.absent() {
		return fallback
	}
	return [3]float32{float32(a.item(1).shade()), float32(a.item(2).shade()), float32(a.item(3).shade())}
}

// nearby reads a point that is relative to an object, or zero.
func (a argument) nearby() (p [3]float64) {
	if !a.absent() {
		p = a.place()
	}
	if max(math.Abs(p[0]), math.Abs(p[1]), math.Abs(p[2])) > world.MaxSize {
		a.fail("%s must be within %g along each axis", a.label, float64(world.MaxSize))
	}
	return p
}
