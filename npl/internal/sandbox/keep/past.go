package keep

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Past is a survey of the state: the tables that some roots reach through other tables.
type Past struct {
	tables []*lua.LTable
	seen   map[*lua.LTable]struct{}
	named  map[uint64]*lua.LTable
	// coded are the indexes of the tables that hold more than data.
	coded []int
	// holders lists for each untouched table the untouched ones that hold it, and touched
	// has those that hold a change at some depth.
	holders map[*lua.LTable][]*lua.LTable
	touched map[*lua.LTable]bool
}

// NewPast makes an empty survey.
func NewPast() *Past {
	return &Past{seen: map[*lua.LTable]struct{}{}, named: map[uint64]*lua.LTable{},
		holders: map[*lua.LTable][]*lua.LTable{}, touched: map[*lua.LTable]bool{}}
}

// Add surveys what the roots reach. Any may be Go's nil or a nil pointer.
func (p *Past) Add(roots ...lua.LValue) {
	next := len(p.tables)
	for _, v := range roots {
		p.reach(v)
	}
	var changed []*lua.LTable
	for ; next < len(p.tables); next++ {
		if p.survey(next) {
			changed = append(changed, p.tables[next])
		}
	}
	for len(changed) > 0 {
		tb := changed[len(changed)-1]
		if changed = changed[:len(changed)-1]; !p.touched[tb] {
			p.touched[tb], changed = true, append(changed, p.holders[tb]...)
		}
	}
}

func (p *Past) reach(v lua.LValue) {
	tb, _ := v.(*lua.LTable)
	if tb == nil || p.has(tb) || isView(tb) {
		return
	}
	p.seen[tb], p.tables = struct{}{}, append(p.tables, tb)
	if name := lineageOf(tb).Name; name != 0 && p.named[name] == nil {
		p.named[name] = tb
	}
}

func (p *Past) has(tb *lua.LTable) bool {
	_, known := p.seen[tb]
	return known
}

// survey follows one table, and says whether it is untouched but holds one that is not.
func (p *Past) survey(index int) (holdsChange bool) {
	tb := p.tables[index]
	watching, coded := untouched(tb), false
	eachObject(tb, func(v lua.LValue) {
		inner, isTable := v.(*lua.LTable)
		coded = coded || !isTable
		if p.reach(v); isTable && watching {
			if holdsChange = holdsChange || p.changed(inner); untouched(inner) {
				p.holders[inner] = append(p.holders[inner], tb)
			}
		}
	})
	p.reach(machine.MetatableOf(tb))
	p.reach(lineageOf(tb).Given)
	if coded {
		p.coded = append(p.coded, index)
	}
	return holdsChange
}

// untouched says that a table is a top level's, is not open, and was not itself written.
func untouched(tb *lua.LTable) bool {
	l := lineageOf(tb)
	return l.Name != 0 && l.Traits&(table.Changed|table.Open) == 0
}

// changed says whether v is a table that activations made, or changed at any depth. An
// open table answers for itself, so it is no change in what holds it.
func (p *Past) changed(v lua.LValue) bool {
	tb, ok := v.(*lua.LTable)
	return ok && !table.MarkOf(tb).Is(table.Open) && !isView(tb) && (!untouched(tb) || p.touched[tb])
}

// Holds says whether an open table has a field that activations have changed.
func (p *Past) Holds(tb *lua.LTable) (found bool) {
	l := lineageOf(tb)
	table.Each(tb, func(key, v lua.LValue) {
		inner, isTable := v.(*lua.LTable)
		shared := isTable && table.MarkOf(inner).Is(table.Open)
		found = found || p.changed(v) || l.Gave(key) != lua.LTrue && !shared
	})
	if l.Given != nil {
		table.Each(l.Given, func(key, state lua.LValue) { found = found || state == lua.LFalse && table.IsNil(table.Get(tb, key)) })
	}
	return found
}

// followers gives the tables that take all the new code's contents: those in fields that
// are unchanged at any depth, and such locals.
func (p *Past) followers() map[*lua.LTable]bool {
	follows := map[*lua.LTable]bool{}
	var pending []*lua.LTable
	add := func(v lua.LValue) {
		if tb, ok := v.(*lua.LTable); ok && untouched(tb) && !p.touched[tb] && !follows[tb] {
			follows[tb], pending = true, append(pending, tb)
		}
	}
	for _, tb := range p.tables {
		if m := table.MarkOf(tb); m.Is(table.Open) {
			eachGiven(tb, func(key lua.LValue) { add(table.Get(tb, key)) })
		} else if m.Is(table.Local) {
			add(tb)
		}
	}
	for len(pending) > 0 {
		tb := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		eachObject(tb, add)
	}
	return follows
}

// eachObject visits the keys and values that are neither strings, numbers nor booleans.
func eachObject(tb *lua.LTable, visit func(lua.LValue)) {
	in := layout.OfTable(tb)
	for _, v := range in.Array {
		if machine.IsObject(v) {
			visit(v)
		}
	}
	for _, key := range in.Keys {
		v := tb.RawGetH(key)
		if machine.IsObject(v) {
			visit(v)
		}
		if machine.IsObject(key) && !table.IsNil(v) {
			visit(key)
		}
	}
}

// eachGiven visits the keys whose values are still a top level's.
func eachGiven(tb *lua.LTable, visit func(key lua.LValue)) {
	if given := lineageOf(tb).Given; given != nil {
		table.Each(given, func(key, state lua.LValue) {
			if state == lua.LTrue {
				visit(key)
			}
		})
	}
}
