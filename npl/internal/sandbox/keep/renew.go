package keep

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// Absent stands in a table from a Reader for what is no data: a function that a top level
// made, a handle, or something that could not be saved. It is the Value of a userdata.
type Absent struct {
	function uint64
	// Handle is the name that Host.NameHandle gave.
	Handle string
	// What describes it.
	What string
}

func absent(v lua.LValue) *Absent {
	if data, ok := v.(*lua.LUserData); ok {
		a, _ := data.Value.(*Absent)
		return a
	}
	return nil
}

// lost says that v is an Absent that neither new code nor a handle can stand for.
func (m *Merge) lost(v lua.LValue) bool {
	a := absent(v)
	return a != nil && a.Handle == "" && m.function(a.function) == nil
}

// Function gives the new code's version of a function that a top level made, nil for one
// that a restart has lost, and else v.
func (m *Merge) Function(v lua.LValue) lua.LValue {
	var name uint64
	if fn, ok := v.(*lua.LFunction); ok && !fn.IsG {
		name = layout.OfClosure(fn).Name
	} else if a := absent(v); a != nil {
		name, v = a.function, nil
	}
	if fn := m.function(name); fn != nil {
		return fn
	}
	return v
}

// FunctionName is zero for a function that no top level made.
func FunctionName(fn *lua.LFunction) uint64 {
	if fn.IsG {
		return 0
	}
	return layout.OfClosure(fn).Name
}

// FunctionNamed gives the new code's function of that name, or nil.
func (m *Merge) FunctionNamed(name uint64) *lua.LFunction { return m.functions[name] }

// Renew follows Apply. It exchanges the functions and handles that activations put in the
// state. handle gets each userdata, with its name if a Reader made it, and gives what
// stands for it now, or nil. dropped is told of each value that is gone.
func (m *Merge) Renew(handle func(old *lua.LUserData, name string) *lua.LUserData, dropped func(path, what string)) {
	log := m.tracker.log
	defer log.Enter(log.Enter(table.Runtime))
	for _, index := range m.past.coded {
		tb := m.past.tables[index]
		table.Swap(tb, func(key, v lua.LValue) lua.LValue {
			data, isData := v.(*lua.LUserData)
			a := absent(v)
			if isData && a == nil {
				return handle(data, "")
			}
			if isData && a.Handle != "" {
				if found := handle(data, a.Handle); found != nil {
					return found
				}
			} else if fn := m.Function(v); fn != nil {
				return fn
			}
			if index >= m.live {
				return v // its code may come back
			}
			if !table.MarkOf(tb).Is(table.Account) && m.past.changed(tb) || table.MarkOf(tb).Is(table.Open) {
				dropped(nodeOf(tb).path(key), a.What)
			}
			return lua.LNil
		})
	}
}
