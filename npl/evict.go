package npl

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// holder is a neuron, the entry of the shared tables at name, or else all Guests.
type holder struct {
	neuron *neuron
	name   lua.LValue
	bytes  int64
}

func (h holder) guests() bool { return h.neuron == nil && h.name == nil }

// relieveMemory brings the group back under its memory limit: first by putting
// neurons to sleep, then by taking their state from those that hold the most.
func (g *Group) relieveMemory() {
	if g.sleepAll() {
		g.vm.Measure(nil)
	}
	for g.vm.Crowded() && g.evictLargest() {
		g.vm.Measure(nil)
	}
}

// evictLargest frees the largest holders, and says whether there were any.
func (g *Group) evictLargest() bool {
	holders, limit := g.measureHolders(), g.cfg.Limits.Memory
	var held int64
	for _, h := range holders {
		held += h.bytes
	}
	holders = slices.DeleteFunc(holders, func(h holder) bool {
		return h.neuron != nil && h.neuron.state == suspended || h.guests() && g.lodging.bytes() == 0
	})
	slices.SortStableFunc(holders, func(a, b holder) int { return cmp.Compare(b.bytes, a.bytes) })
	for i, h := range holders {
		if i > 0 && held <= limit-limit/reliefShare {
			break
		}
		if h.guests() {
			held -= g.evictGuests(held - (limit - limit/reliefShare))
			continue
		}
		g.warnOfEviction()
		held -= h.bytes
		why := fmt.Sprintf("the group is over its memory limit of %d MiB, of which this held %d KiB", limit>>20, h.bytes>>10)
		if h.neuron == nil {
			g.alwaysFault(&Fault{Path: g.lastRun.name, Message: fmt.Sprintf("shared table %.200s was emptied: %s", g.emptyShared(h.name), why)})
			g.strike(g.lastRun, "shared tables keep outgrowing the memory limit while it runs")
			continue
		}
		if export, ok := h.neuron.export.(*lua.LTable); ok {
			emptyAll(export)
		}
		h.neuron.evicted = true
		g.suspend(h.neuron, why)
	}
	g.sweepSuspended()
	return len(holders) > 0
}

// warnOfEviction does so once, or a flood would bury the state that came before it in copies.
func (g *Group) warnOfEviction() {
	if !g.evicted && g.cfg.Evicting != nil {
		g.cfg.Evicting()
	}
	g.evicted = true
}

// measureHolders counts what several hold for the first of them: shared tables
// come first, then libraries.
func (g *Group) measureHolders() (holders []holder) {
	var values [][]lua.LValue
	sandbox.Entries(g.shared, func(name, v lua.LValue) {
		holders, values = append(holders, holder{name: name}), append(values, []lua.LValue{v})
	})
	place := make(map[*neuron]int, len(g.all))
	for _, libraries := range []bool{true, false} {
		for _, n := range slices.Concat(g.all, g.dormant) {
			if (n.export != nil) == libraries {
				place[n] = len(holders)
				holders, values = append(holders, holder{neuron: n, bytes: n.fixed}), append(values, nil)
			}
		}
	}
	holders, values = append(holders, holder{bytes: g.lodging.bytes()}), append(values, nil)
	g.holdings(func(n *neuron, held func(func(lua.LValue)) int64) {
		i := place[n]
		if n.guest != nil {
			i = len(holders) - 1
		}
		holders[i].bytes += held(func(v lua.LValue) { values[i] = append(values[i], v) })
	})
	for i, bytes := range g.vm.Measure(values) {
		holders[i].bytes += bytes
	}
	return holders
}

// emptyShared empties the innermost table that has nearly all of a shared
// table's memory, and gives its name. Its neighbours stay.
func (g *Group) emptyShared(name lua.LValue) string {
	path, outer := name.String(), g.shared
	t, isTable := sandbox.Get(g.shared, name).(*lua.LTable)
	if !isTable {
		t = sandbox.NewTable(0, 0) // only a forged checkpoint puts anything else there
	}
	for range maxSharedDepth {
		var names []lua.LValue
		var values [][]lua.LValue
		sandbox.Entries(t, func(key, v lua.LValue) {
			if key.Type() == lua.LTString && v.Type() == lua.LTTable {
				names, values = append(names, key), append(values, []lua.LValue{v})
			}
		})
		var total int64
		sizes := g.vm.Measure(append(values, []lua.LValue{t}))
		for _, size := range sizes {
			total += size
		}
		inner := slices.IndexFunc(sizes[:len(names)], func(size int64) bool { return size > total-total/reliefShare })
		if inner < 0 || values[inner][0] == t {
			break
		}
		outer, name, t = t, names[inner], values[inner][0].(*lua.LTable)
		path += "." + name.String()
	}
	emptyAll(t)
	// Its metatable may hold the rest.
	sandbox.Set(outer, name, lua.LNil)
	return path
}

// emptyAll empties a table and the tables nested in it, since neurons keep
// references to the inner ones too.
func emptyAll(root *lua.LTable) {
	for pending := []*lua.LTable{root}; len(pending) > 0; {
		t := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		sandbox.Entries(t, func(_, v lua.LValue) {
			if inner, ok := v.(*lua.LTable); ok {
				pending = append(pending, inner)
			}
		})
		empty(t)
	}
}
