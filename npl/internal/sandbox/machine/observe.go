package machine

import lua "github.com/yuin/gopher-lua"

// Site gives the place of the innermost Lua code that is running, or a line of 0. It
// costs the run nothing, so a script cannot tell that it is watched.
func (m *Machine) Site() (path string, line int) {
	for f := m.current.state.CurrentFrame; f != nil && f.Fn != driver; f = f.Parent {
		if !f.Fn.IsG {
			s := siteOf(f)
			return s.path, s.line
		}
	}
	return "", 0
}

// Weigh counts the live memory between runs, without moving the next census. If that
// takes more than most values, it gives what it has found or else the last census's count.
func (m *Machine) Weigh(most int64) (bytes int64) {
	w := newWalk()
	visit := func(v lua.LValue) {
		if w.values < most {
			w.visit(v)
		}
	}
	bytes = m.Roots(visit)
	for i := 0; i < len(w.pending) && w.values < most; i++ {
		bytes += Children(w.pending[i], visit)
	}
	if bytes += w.bytes; w.values < most {
		return bytes
	}
	return max(bytes, m.live)
}
