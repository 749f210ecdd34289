package machine

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/number"
)

// ToNumber converts a number or a numeral.
func (t *Thread) ToNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		t.Spend(numeralCost + int64(len(v)))
		f, ok := number.Parse(string(v))
		if ok && number.Laborious(string(v), f) {
			t.Spend(laborCost)
		}
		return f, ok
	}
	return 0, false
}

// ToText converts a string or a number.
func (t *Thread) ToText(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		if t.m.left -= objectCost; float64(v) != math.Trunc(float64(v)) || math.Abs(float64(v)) > math.MaxInt32 {
			t.m.left -= numeralCost
		}
		return number.Format(float64(v)), true
	}
	return "", false
}

// ToString is tostring, whose __tostring may return anything.
func (t *Thread) ToString(v lua.LValue) lua.LValue {
	if handler := t.Metamethod(v, "__tostring"); !isNil(handler) {
		return t.Apply(handler, v)
	}
	switch v.(type) {
	case lua.LString:
		return v
	case lua.LNumber:
		text, _ := t.ToText(v)
		return t.NewString(text)
	case lua.LBool, *lua.LNilType:
		return t.NewString(v.String())
	}
	t.Spend(nameCost)
	name := t.m.names[v]
	if name == 0 {
		t.grown(nameBytes)
		t.m.namesMade++
		name, t.m.names[v] = t.m.namesMade, t.m.namesMade
	}
	return t.NewString(fmt.Sprintf("%s: 0x%08x", v.Type(), name))
}

// NewString pays for a string that has just been made, and is known to be small.
func (t *Thread) NewString(s string) lua.LValue {
	t.Create(StringBytes + int64(len(s)))
	return lua.LString(s)
}

// TakeName returns the number by which tostring knows an object, or 0, and
// forgets the object.
func (m *Machine) TakeName(object lua.LValue) uint64 {
	name := m.names[object]
	delete(m.names, object)
	return name
}

// GiveName undoes TakeName, for an object that stands for the one that had it.
func (m *Machine) GiveName(object lua.LValue, name uint64) {
	if name != 0 {
		m.names[object] = name
	}
}
