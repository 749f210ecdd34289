package npl

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Pack encodes a value that is data, as a message of that one item, and charges
// for it unless L is nil. It gives nil for nil.
func (g *Group) Pack(L *lua.LState, v lua.LValue) ([]byte, error) {
	if v == lua.LNil {
		return nil, nil
	}
	t := sandbox.NewTable(1, 0)
	sandbox.Set(t, lua.LNumber(1), v)
	size, err := codec.Measure(t)
	if L != nil {
		g.vm.Charge(L, 2*copyCost(size), 0)
	}
	if err != nil {
		return nil, err
	}
	return codec.Encode(t, size), nil
}

// Unpack gives a fresh copy of what Pack encoded, or nil for anything else. L pays
// for it, and is nil outside an activation.
func (g *Group) Unpack(L *lua.LState, data []byte) lua.LValue {
	if len(data) == 0 {
		return lua.LNil
	}
	t, size, err := codec.Decode(data)
	if L != nil {
		g.vm.Charge(L, 2*copyCost(size), size.Weight())
	} else {
		g.work += 2 * copyCost(size) // Fire counts its memory
	}
	if err != nil {
		return lua.LNil
	}
	if L != nil {
		g.tracker.Adopt(t)
	}
	return sandbox.Get(t, lua.LNumber(1))
}

// Now is the time of the latest slice on the group's clock.
func (g *Group) Now() time.Duration { return g.now }
