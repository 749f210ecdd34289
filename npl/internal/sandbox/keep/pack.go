package keep

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Pack gives records of what roots puts and all that it reaches, for another machine. The
// tables stay those of the Writer that has them.
func (t *Tracker) Pack(host Host, roots func(*Writer)) map[string][]byte {
	w := t.NewWriter(host)
	w.aside = map[*lua.LTable]*node{}
	roots(w)
	for i := 0; i < len(w.unwritten); i++ {
		tb := w.unwritten[i]
		n := w.aside[tb]
		w.resize(n, table.Pieces(tb))
		for index := range n.pieces {
			e := w.encoder.reset(n)
			e.piece(tb, index, len(n.pieces))
			w.emit(&n.pieces[index], n.key(index), slices.Clone(e.data))
		}
	}
	records := make(map[string][]byte, len(w.changes))
	for _, c := range w.changes {
		records[c.key] = c.value
	}
	return records
}

func (w *Writer) packed(tb *lua.LTable) *node {
	n := w.aside[tb]
	if n == nil {
		n = w.newNode(w.lastID + 1)
		n.mark, w.aside[tb], w.unwritten = w.log.Mark(tb), n, append(w.unwritten, tb)
	}
	return n
}

// Disown takes the tables from the Reader's Writer, so that the machine's real one can
// have them. It must follow the reading of a Pack, whether or not that went well.
func (r *Reader) Disown() {
	for _, tb := range r.unfilled {
		mark := table.MarkOf(tb)
		mark.Saved = nil
		mark.Clean()
	}
}

// Graft fits what has been read of a Pack into a machine that has state of its own. A
// table that is shared or is only code gives way to the one of its name that shared
// reaches, unless it is among own. handle gives what stands for a name, or nil.
func (r *Reader) Graft(own, shared []lua.LValue, handle func(name string) *lua.LUserData) {
	log := r.writer.log
	defer log.Enter(log.Enter(table.Runtime))
	here, come := NewPast(), NewPast()
	here.Add(shared...)
	come.Add(own...)
	const kinds = table.Open | table.Globals | table.Account
	natives := map[*lua.LTable]*lua.LTable{}
	for _, tb := range r.unfilled {
		mark := table.MarkOf(tb)
		switch native := here.named[mark.Name]; {
		case native == nil || slices.Contains(own, lua.LValue(tb)):
		case !come.changed(tb) && mark.Traits&kinds == table.MarkOf(native).Traits&kinds:
			natives[tb] = native
		default:
			mark.Name = Part(mark.Name, "copy") // or the next Merge might take it for the native
		}
	}
	for _, tb := range r.unfilled {
		machine.Redirect(tb, func(inner *lua.LTable) *lua.LTable {
			if native := natives[inner]; native != nil {
				return native
			}
			return inner
		})
		table.Swap(tb, func(_, v lua.LValue) lua.LValue {
			if a := absent(v); a != nil && a.Handle != "" {
				if found := handle(a.Handle); found != nil {
					return found
				}
				a.Handle = ""
			}
			return v
		})
	}
}
