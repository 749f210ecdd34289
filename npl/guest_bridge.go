package npl

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// What passes between a guest and its host.

func (g *Group) handOverAll(L *lua.LState, v *guest, from, to *lua.LTable, depth int) *lua.LTable {
	g.walk(L, from, func(key, value lua.LValue) bool {
		if v.handed++; v.handed > codec.MaxValues {
			L.ArgError(2, fmt.Sprintf("a guest can be handed at most %d values", codec.MaxValues))
		}
		v.vm.Allocated(recordBytes + sandbox.Set(to, g.handOver(L, v, key, depth), g.handOver(L, v, value, depth)))
		return true
	})
	return to
}

// handOver gives the guest's view of something in the host's table of calls.
func (g *Group) handOver(L *lua.LState, v *guest, value lua.LValue, depth int) lua.LValue {
	g.vm.Charge(L, sendCost, recordBytes)
	switch value := value.(type) {
	case lua.LString, lua.LNumber, lua.LBool:
		return value
	case *lua.LFunction:
		v.calls = append(v.calls, value)
		return v.vm.State().NewFunction(func(inside *lua.LState) int { return g.callHost(inside, v, value) })
	case *lua.LTable:
		if depth < codec.MaxDepth {
			return g.handOverAll(L, v, value, sandbox.NewTable(0, 0), depth+1)
		}
	}
	L.ArgError(2, "a guest can be handed only functions and data, without cycles")
	return nil
}

// callHost runs one of the host's functions for the guest's thread inside.
func (g *Group) callHost(inside *lua.LState, v *guest, fn lua.LValue) int {
	args, size, err := copyValues(arguments(inside, 1))
	v.vm.Charge(inside, 2*copyCost(size), 0)
	if err == nil {
		g.vm.Allocated(size.Weight())
		args, err = g.vm.Protect(v.host, fn, args...)
	}
	if err == nil {
		args, size, err = copyValues(args)
		v.vm.Charge(inside, copyCost(size), size.Weight())
	}
	if err != nil {
		inside.RaiseError("%s", err.Error())
	}
	return push(inside, args...)
}

func arguments(L *lua.LState, first int) []lua.LValue {
	var values []lua.LValue
	for n := first; n <= L.GetTop(); n++ {
		values = append(values, L.Get(n))
	}
	return values
}

// copyValues copies arguments or results for another VM, as one message.
func copyValues(values []lua.LValue) ([]lua.LValue, codec.Size, error) {
	t := sandbox.NewTable(len(values), 0)
	for i, v := range values {
		t.RawSetInt(i+1, v)
	}
	size, err := codec.Measure(t)
	if err != nil {
		return nil, size, fmt.Errorf("only data passes between a guest and its host: %w", err)
	}
	codec.Detach(t, size)
	copies := make([]lua.LValue, len(values))
	for i := range copies {
		copies[i] = t.RawGetInt(i + 1)
	}
	return copies, size, nil
}
