package keep

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Snapshot copies the state before Apply, and gives a function that puts it back.
func (m *Merge) Snapshot() (undo func()) {
	tables := m.past.tables
	contents, lineages := make([]*lua.LTable, len(tables)), make([]table.Lineage, len(tables))
	for i, tb := range tables {
		contents[i], lineages[i] = table.Clone(tb), *lineageOf(tb)
	}
	return func() {
		for i, tb := range tables {
			table.Overwrite(tb, contents[i])
			if mark := table.MarkOf(tb); !mark.Blank() {
				mark.Lineage = lineages[i]
				mark.Revised(tb)
			}
		}
	}
}

// KeepLocals is for running the same code again, before it runs: the files' own locals
// then count as state too. roots are the functions that the runtime was given.
func (m *Merge) KeepLocals(roots []lua.LValue) {
	m.locals = map[uint64]*lua.Upvalue{}
	seen := map[*lua.LFunction]bool{}
	add := func(v lua.LValue) {
		if fn, ok := v.(*lua.LFunction); ok && !fn.IsG && layout.OfClosure(fn).Name != 0 && !seen[fn] {
			seen[fn], roots = true, append(roots, fn)
		}
	}
	given := roots
	roots = nil
	for _, v := range given {
		add(v)
	}
	for searched := 0; len(roots) > 0 || searched < len(m.past.coded); {
		if len(roots) == 0 {
			eachObject(m.past.tables[m.past.coded[searched]], add)
			searched++
			continue
		}
		fn := roots[0].(*lua.LFunction)
		roots = roots[1:]
		eachLocal(fn, func(name uint64, _ bool, cell *lua.Upvalue) {
			if m.locals[name] == nil {
				m.locals[name] = cell
				m.past.Add(cell.Value())
				add(cell.Value())
			}
		})
	}
}

// restoreLocals has the new functions share the old ones' variables. Handles stay new,
// since the top levels have made their things again.
func (m *Merge) restoreLocals() {
	if m.locals == nil {
		return
	}
	for _, fn := range m.functions {
		i := 0
		eachLocal(fn, func(name uint64, _ bool, cell *lua.Upvalue) {
			if old := m.locals[name]; old != nil {
				if _, isHandle := cell.Value().(*lua.LUserData); isHandle {
					old.SetValue(cell.Value())
				} else if machine.IsObject(old.Value()) {
					old.SetValue(m.Function(old.Value()))
				}
				fn.Upvalues[i] = old
			}
			i++
		})
	}
}
