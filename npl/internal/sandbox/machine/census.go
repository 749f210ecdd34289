package machine

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// walk adds up the memory that values reach, counting each object once.
type walk struct {
	seen    map[*byte]struct{}
	pending []lua.LValue
	bytes   int64
	values  int64
}

func newWalk() *walk { return &walk{seen: map[*byte]struct{}{}} }

func (w *walk) first(identity *byte) bool {
	before := len(w.seen)
	w.seen[identity] = struct{}{}
	return len(w.seen) > before
}

func (w *walk) visit(v lua.LValue) {
	w.values++
	switch v := v.(type) {
	case lua.LNumber:
		w.bytes += numberBytes
	case lua.LString:
		if len(v) < sharedString || w.first(layout.StringData(string(v))) {
			w.bytes += int64(len(v))
		}
		w.bytes += StringBytes
	default:
		if IsObject(v) && w.first(layout.Identity(v)) {
			w.pending = append(w.pending, v)
		}
	}
}

// finish follows what has been visited, and returns the bytes found since the
// last finish.
func (w *walk) finish() (bytes int64) {
	for visit := w.visit; len(w.pending) > 0; {
		object := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		bytes += Children(object, visit)
	}
	bytes, w.bytes = bytes+w.bytes, 0
	return bytes
}

// Roots visits all that is alive without being reached from something else, and
// returns the bytes that are held besides.
func (m *Machine) Roots(visit func(lua.LValue)) (bytes int64) {
	for _, library := range m.libraries {
		for _, member := range library.members {
			visit(member.value)
		}
	}
	for t := m.current; t != m.main; t = Of(t.L.Parent) {
		visit(t.coroutine)
	}
	// The main thread's stack cannot shrink, and its spare room is no one's fault.
	bytes = m.main.children(visit) + int64(m.main.stack.Top)*slotBytes + m.Log.Size()
	if m.config.Roots != nil {
		bytes += m.config.Roots(visit)
	}
	return bytes
}

// census returns the live memory, and the instructions that counting it is worth.
func (m *Machine) census() (live, work int64) {
	m.Release()
	w := newWalk()
	live = m.Roots(w.visit)
	live += w.finish()
	// What nothing reaches any more need not be saved, and must not be kept for that.
	m.Log.Prune(func(tb *lua.LTable) bool {
		_, alive := w.seen[layout.Identity(tb)]
		return alive
	})
	kept := len(m.names)
	maps.DeleteFunc(m.names, func(object lua.LValue, _ uint64) bool {
		_, alive := w.seen[layout.Identity(object)]
		return !alive
	})
	if len(m.names) < kept/2 {
		m.names = maps.Collect(maps.All(m.names)) // a Go map keeps its size
	}
	// Stacks are cleared and long keys are hashed, which takes time by the byte.
	work = (live+int64(len(m.main.stack.Array))*2*slotBytes)/BytesPerInstruction +
		w.values*lookupCost + int64(len(w.seen)+kept)*censusCost
	return live + m.run.pinned + int64(len(m.names))*nameBytes, work
}

// Measure returns the bytes that each holder reaches and no earlier one does,
// and makes the next Crowded take a census.
func (m *Machine) Measure(holders [][]lua.LValue) []int64 {
	m.room = -1
	w, sizes := newWalk(), make([]int64, len(holders))
	for i, values := range holders {
		for _, v := range values {
			w.visit(v)
		}
		sizes[i] = w.finish()
	}
	return sizes
}

// Live takes a census for collectgarbage("count"), and pays for it.
func (t *Thread) Live() int64 {
	live, work := t.m.census()
	t.m.plan(live)
	t.Spend(work + threadCost)
	return live
}
