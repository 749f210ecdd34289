package keep

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Merge joins the state to top levels that run again, in tables of their own. Until
// Apply the state is as it was.
type Merge struct {
	tracker *Tracker
	past    *Past
	// live counts the past's tables that are not just a dormant neuron's.
	live int

	made []*lua.LTable
	// functions has the new ones by all their names, and earlier those from before Resume.
	functions, earlier map[uint64]*lua.LFunction
	follows            map[*lua.LTable]bool
	// old gives for each new table the old one that it becomes, and successors the reverse.
	old, successors map[*lua.LTable]*lua.LTable
	locals          map[uint64]*lua.Upvalue
}

// BeginMerge surveys the state. The top levels run next, and then Close must be called.
func (t *Tracker) BeginMerge(live, dormant []lua.LValue) *Merge {
	m := &Merge{tracker: t, past: NewPast(), functions: map[uint64]*lua.LFunction{},
		old: map[*lua.LTable]*lua.LTable{}, successors: map[*lua.LTable]*lua.LTable{}}
	m.past.Add(live...)
	m.live = len(m.past.tables)
	m.past.Add(dormant...)
	t.merge = m
	return m
}

// Resume is for some top levels to run once more after Apply, with the state in place.
// Close and Apply then follow again.
func (m *Merge) Resume() {
	m.tracker.merge, m.made, m.successors = m, nil, map[*lua.LTable]*lua.LTable{}
	m.earlier, m.functions = m.functions, map[uint64]*lua.LFunction{}
}

func (m *Merge) function(name uint64) *lua.LFunction {
	return cmp.Or(m.functions[name], m.earlier[name])
}

// Close says that the top levels have run.
func (m *Merge) Close() { m.tracker.merge = nil }

func (m *Merge) add(tb *lua.LTable) {
	if m != nil {
		m.made = append(m.made, tb)
	}
}

// alias notes another way to a new table, which may be the one that the old code knew.
func (m *Merge) alias(tb *lua.LTable, name uint64) {
	if m == nil || !untouched(tb) || m.past.has(tb) {
		return
	}
	if mark := table.MarkOf(tb); m.past.named[mark.Name] == nil && m.past.named[name] != nil {
		mark.Name = name
	}
}

func (m *Merge) addFunction(fn *lua.LFunction, name uint64) {
	if m != nil && m.functions[name] == nil {
		m.functions[name] = fn
	}
}

// Table gives the table that a new one becomes, once Apply has begun.
func (m *Merge) Table(tb *lua.LTable) *lua.LTable {
	if old := m.old[tb]; old != nil {
		return old
	}
	return tb
}

// Apply gives the state the new code, and the new code the state. roots visits all that
// the runtime holds; it must itself exchange the new tables among that, with Table.
func (m *Merge) Apply(roots func(visit func(lua.LValue))) {
	log := m.tracker.log
	defer log.Enter(log.Enter(table.Runtime))
	if m.follows == nil {
		m.follows = m.past.followers()
	}
	m.pair()
	m.redirect(roots)
	// What has changed must be judged before any table is touched.
	for _, tb := range m.past.tables {
		if !m.follows[tb] {
			eachGiven(tb, func(key lua.LValue) {
				if m.past.changed(table.Get(tb, key)) {
					table.MarkOf(tb).Give(tb, key, lua.LFalse)
				}
			})
		}
	}
	for _, tb := range m.past.tables {
		switch fresh := m.successors[tb]; {
		case fresh != nil && m.follows[tb]:
			table.Overwrite(tb, fresh)
			table.MarkOf(tb).Lineage = table.MarkOf(fresh).Lineage
		case fresh != nil:
			m.pour(tb, fresh)
		case table.MarkOf(tb).Is(table.Open) && m.earlier == nil:
			m.withdraw(tb, table.New(0, 0))
		}
	}
	m.restoreLocals()
}

func (m *Merge) pair() {
	join := func(old, fresh *lua.LTable) {
		if old != nil && m.successors[old] == nil && m.old[fresh] == nil && !m.past.has(fresh) &&
			table.MarkOf(old).Is(table.Globals) == table.MarkOf(fresh).Is(table.Globals) {
			m.old[fresh], m.successors[old] = old, fresh
		}
	}
	for _, fresh := range m.made {
		join(m.past.named[table.MarkOf(fresh).Name], fresh)
	}
	// A table that an activation made is the one that the new code means by its field,
	// unless the old code had another there.
	for _, fresh := range m.made {
		old := m.old[fresh]
		if old == nil || !table.MarkOf(old).Is(table.Open) {
			continue
		}
		eachGiven(fresh, func(key lua.LValue) {
			kept, _ := table.Get(old, key).(*lua.LTable)
			inner, _ := table.Get(fresh, key).(*lua.LTable)
			if kept != nil && inner != nil && untouched(inner) && m.past.has(kept) && lineageOf(kept).Name == 0 &&
				table.IsNil(lineageOf(old).Gave(key)) {
				m.tracker.log.Mark(kept).Traits |= table.Changed
				join(kept, inner)
			}
		})
	}
}

// redirect points all that is new at the old tables.
func (m *Merge) redirect(roots func(visit func(lua.LValue))) {
	seen := map[*byte]struct{}{}
	var pending []lua.LValue
	visit := func(v lua.LValue) {
		if tb, ok := v.(*lua.LTable); !machine.IsObject(v) || ok && m.past.has(tb) {
			return
		}
		known := len(seen)
		if seen[layout.Identity(v)] = struct{}{}; len(seen) > known {
			pending = append(pending, v)
		}
	}
	for roots(visit); len(pending) > 0; {
		object := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		machine.Children(object, visit)
		machine.Redirect(object, m.Table)
	}
}

// pour gives an old table what the new code has at each key that activations left alone.
// Unless it is open, that is only code.
func (m *Merge) pour(old, fresh *lua.LTable) {
	mark, freshMark := table.MarkOf(old), table.MarkOf(fresh)
	if mark.Is(table.Open) {
		m.tracker.Open(fresh, 0)
	}
	m.withdraw(old, fresh)
	eachGiven(fresh, func(key lua.LValue) {
		v, kept, gave := table.Get(fresh, key), table.Get(old, key), mark.Gave(key)
		if gave == lua.LTrue || table.IsNil(gave) && table.IsNil(kept) || m.lost(kept) || machine.IsObject(v) && v == kept {
			m.tracker.machine.Allocated(table.Set(old, key, v).Bytes)
			mark.Give(old, key, lua.LTrue)
		} else {
			mark.Give(old, key, lua.LFalse)
		}
	})
	meta := machine.MetatableOf(old)
	if mark.Is(table.Globals|table.MetaChanged) || machine.MetatableOf(fresh) != nil || meta != nil && lineageOf(meta).Name != 0 {
		old.Metatable = fresh.Metatable // for globals, with the file's view of the built-ins
	}
	if mark.Is(table.MetaChanged) {
		machine.SetMetatable(old, meta)
	}
	mark.Name = freshMark.Name
	mark.Traits = mark.Traits&^table.Local | freshMark.Traits&(table.Local|table.Open)
	mark.Revised(old)
}

// withdraw takes from an old table what the old code gave it and the new does not.
func (m *Merge) withdraw(old, fresh *lua.LTable) {
	mark := table.MarkOf(old)
	eachGiven(old, func(key lua.LValue) {
		inner, isTable := table.Get(old, key).(*lua.LTable)
		shared := isTable && table.MarkOf(inner).Is(table.Open) && mark.Is(table.Open) && !mark.Is(table.Globals)
		if lineageOf(fresh).Gave(key) != lua.LTrue && !shared {
			table.Set(old, key, table.Get(fresh, key))
			mark.Give(old, key, lua.LNil)
		}
	})
}
