package keep

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// TopLevel is one that is running. They nest.
type TopLevel struct {
	tracker    *Tracker
	firstWrite int
	outer      table.Mode
}

// BeginTopLevel counts all that is made and written as code, until End.
func (t *Tracker) BeginTopLevel() TopLevel {
	return TopLevel{t, len(t.log.Writes), t.log.Enter(table.TopLevel)}
}

// End names what the top level of the file called root has made: what it left in tables,
// what it exports, and what it gave the runtime to call.
func (l TopLevel) End(root uint64, export lua.LValue, callbacks []lua.LValue) {
	t := l.tracker
	n := namer{Tracker: t}
	if tb, ok := export.(*lua.LTable); ok && t.log.Fresh(tb) {
		t.Open(tb, Part(root, "export"))
	}
	for i, w := range t.log.TakeWrites(l.firstWrite) {
		n.written(w, i)
	}
	n.followFields()
	n.claim(export, Part(root, "export"), table.Local)
	for i, v := range callbacks {
		n.claim(v, step(root, stepCallback, uint64(i), ""), table.Local)
	}
	for len(n.tables)+len(n.functions)+len(n.withMeta) > 0 {
		n.followFields()
		if len(n.functions) > 0 {
			n.followLocals()
		} else {
			n.followMetatables()
		}
	}
	for _, w := range slices.Backward(n.nested) {
		if inner := table.MarkOf(table.Get(w.Table, w.Key).(*lua.LTable)); inner != nil && inner.Given != nil {
			table.MarkOf(w.Table).Give(w.Table, w.Key, lua.LTrue)
		}
	}
	t.log.Enter(l.outer)
}

// namer goes by the ways that an edit is least likely to change: fields, then the names
// of locals, then metatables.
type namer struct {
	*Tracker
	tables, withMeta []*lua.LTable
	functions        []*lua.LFunction
	// nested are fields that hold tables, and so count as code if those have some.
	nested []table.Write
}

func (n *namer) written(w table.Write, position int) {
	m, v := table.MarkOf(w.Table), table.Get(w.Table, w.Key)
	switch {
	case w.Taken || m == nil:
	case table.IsNil(v):
		if m.Given != nil {
			m.Give(w.Table, w.Key, lua.LNil)
		}
	default:
		if m.Is(table.Open) {
			m.Give(w.Table, w.Key, lua.LTrue)
			n.withMeta = append(n.withMeta, w.Table)
		}
		n.entry(w.Table, w.Key, v, position)
	}
}

func (n *namer) entry(tb *lua.LTable, key, v lua.LValue, position int) {
	m := table.MarkOf(tb)
	if machine.IsObject(key) {
		n.claim(key, step(m.Name, stepKey, uint64(position), ""), m.Traits&table.Local)
	}
	if !machine.IsObject(v) {
		return
	}
	n.claim(v, field(m.Name, key, position), m.Traits&table.Local)
	if isCode(v) {
		m.Give(tb, key, lua.LTrue)
	} else if key.Type() == lua.LTString {
		n.nested = append(n.nested, table.Write{Table: tb, Key: key})
	}
}

// claim gives v the name if it has none.
func (n *namer) claim(v lua.LValue, name uint64, traits table.Traits) {
	switch v := v.(type) {
	case *lua.LTable:
		if n.log.Fresh(v) {
			n.log.Mark(v).Lineage = table.Lineage{Name: name, Traits: traits}
			n.tables = append(n.tables, v)
			n.merge.add(v)
		} else {
			n.merge.alias(v, name)
		}
	case *lua.LFunction:
		if v.IsG {
			return
		}
		if closure := layout.OfClosure(v); closure.Name == 0 {
			closure.Name = name
			n.functions = append(n.functions, v)
		}
		n.merge.addFunction(v, name)
	}
}

func (n *namer) followFields() {
	for ; len(n.tables) > 0; n.tables = n.tables[1:] {
		tb, position := n.tables[0], 0
		for i, v := range layout.OfTable(tb).Array {
			if machine.IsObject(v) {
				n.entry(tb, lua.LNumber(i+1), v, 0)
			}
		}
		for _, key := range layout.OfTable(tb).Keys {
			if v := tb.RawGetH(key); !table.IsNil(v) {
				n.entry(tb, key, v, position)
				position++
			}
		}
		if machine.MetatableOf(tb) != nil {
			n.withMeta = append(n.withMeta, tb)
		}
	}
}

func (n *namer) followLocals() {
	functions := n.functions
	n.functions = nil
	for _, fn := range functions {
		eachLocal(fn, func(name uint64, outermost bool, cell *lua.Upvalue) {
			n.claim(cell.Value(), name, table.Local)
			// Its own name says more of a function than a variable that starts out holding it.
			if inner, ok := cell.Value().(*lua.LFunction); ok && outermost && !inner.IsG && machine.Home(inner) == machine.Home(fn) {
				layout.OfClosure(inner).Name = name
			}
		})
	}
}

func (n *namer) followMetatables() {
	for _, tb := range n.withMeta {
		if meta := machine.MetatableOf(tb); meta != nil {
			n.claim(meta, step(table.MarkOf(tb).Name, stepMeta, 0, ""), table.Local)
		}
	}
	n.withMeta = nil
}

// eachLocal visits the upvalues of a Lua function, with their lasting names.
func eachLocal(fn *lua.LFunction, visit func(name uint64, outermost bool, cell *lua.Upvalue)) {
	info, home := code.InfoOf(fn.Proto), machine.Home(fn)
	if info == nil {
		return
	}
	for i, capture := range info.Captures {
		owner, outermost := layout.OfClosure(fn).Name, capture.Outermost && home != nil && !info.Program.Dynamic
		if outermost {
			owner = lineageOf(home).Name
		}
		visit(step(owner, stepLocal, 0, capture.Name), outermost, fn.Upvalues[i])
	}
}
