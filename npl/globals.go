package npl

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

const (
	// One global may have a globalShare of the room, so that it does not hide the rest.
	globalShare = 4
	// peekRatio times the room is read of a sleeper, whose functions take some of that.
	peekRatio = 4
)

// Globals shows a neuron's data as a JSON object of about limit bytes at most, and says
// whether some is missing. It gives nil for a neuron that has not loaded or is suspended.
// It runs no script and wakes nothing, and must come between slices.
func (g *Group) Globals(path string, limit int) (state []byte, cut bool) {
	n := g.neurons[path]
	if n == nil || n.state != awake && n.state != asleep {
		return nil, false
	}
	view := n.incarnation
	if n.state == asleep {
		var values []lua.LValue
		values, cut = g.vm.Peek(n.frozen, peekRatio*limit)
		view.env, view.input, view.export = values[0].(*lua.LTable), values[1].(*lua.LTable), values[3]
	}
	j := keep.JSON{Out: []byte{'{'}}
	show := func(name string, v lua.LValue) {
		j.Limit = min(limit, len(j.Out)+limit/globalShare)
		j.Field(name)
		j.Value(name, v)
		cut = cut || len(j.Out) > j.Limit
	}
	keep.EachWhile(view.env, func(key, v lua.LValue) bool {
		if v.Type() != lua.LTFunction && key != msgGlobal && (v != view.input || !isEmpty(view.input)) {
			show(globalName(key), v)
		}
		return len(j.Out) <= limit
	})
	if export, ok := view.export.(*lua.LTable); ok && len(j.Out) <= limit {
		show("NPL.export", export)
	}
	return append(j.Out, '}'), cut
}

func globalName(key lua.LValue) string {
	switch key := key.(type) {
	case lua.LString:
		return string(key[:min(len(key), maxName)])
	case lua.LNumber:
		return "[" + sandbox.FormatNumber(float64(key)) + "]"
	}
	return "[" + key.Type().String() + "]"
}
