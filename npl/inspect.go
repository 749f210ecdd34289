package npl

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

// inspect reads records into a group that has no files, with its neurons in order of name.
// The loader is nil if there are none.
func inspect(saved iter.Seq2[string, []byte]) (*loader, error) {
	g := NewGroup(context.Background(), Config{Namespace: &Namespace{Manifest: &Manifest{}}})
	defer g.Close()
	l, err := g.readState(saved, maxInspected)
	slices.SortStableFunc(g.dormant, func(a, b *neuron) int {
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(b.rested-1, a.rested-1))
	})
	return l, err
}

// Stateful lists the neurons that have state among what Checkpoint has put.
func Stateful(saved iter.Seq2[string, []byte]) ([]string, error) {
	l, err := inspect(saved)
	if l == nil {
		return nil, err
	}
	past, waiting := keep.NewPast(), map[*neuron]bool{}
	for _, t := range l.savedTimers {
		waiting[t.neuron] = waiting[t.neuron] || t.setup == nil
	}
	var paths []string
	for _, n := range l.g.dormant {
		past.Add(n.env, n.input, n.export)
		export, _ := n.export.(*lua.LTable)
		// The input of a neuron with an activation function is only its last messages.
		if n.home == l.g.cfg.Namespace && (waiting[n] || past.Holds(n.env) || !l.listening[n] && past.Holds(n.input) ||
			export != nil && past.Holds(export)) {
			paths = append(paths, n.path)
		}
	}
	return slices.Compact(paths), nil
}

// StateToJSON shows the globals among what Checkpoint has put, by neuron. It runs
// no script.
func StateToJSON(saved iter.Seq2[string, []byte]) ([]byte, error) {
	l, err := inspect(saved)
	if err != nil {
		return nil, err
	}
	j := keep.JSON{Out: []byte{'{'}, Limit: maxStateJSON}
	if l != nil {
		l.show(&j)
	}
	if len(j.Out) > j.Limit {
		return nil, fmt.Errorf("cannot show the state: it is over %d MiB as JSON: export it instead", j.Limit>>20)
	}
	return append(j.Out, '}'), nil
}

func (l *loader) show(j *keep.JSON) {
	if !isEmpty(l.g.shared) {
		j.Field("gettable")
		j.Value(sharedLabel, l.g.shared)
	}
	seen := map[string]int{}
	for _, n := range l.g.dormant {
		name := n.name
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s (earlier %d)", name, seen[name]-1)
		}
		if isEmpty(n.input) && sandbox.Get(n.env, lua.LString("input")) == n.input {
			setField(n.env, "input", lua.LNil)
		}
		j.Field(name)
		j.Out = append(j.Out, '{')
		j.Fields(name+": ", n.env)
		if export, ok := n.export.(*lua.LTable); ok {
			j.Field("NPL.export")
			j.Value(name+": export", export)
		}
		j.Out = append(j.Out, '}')
	}
}

func isEmpty(t *lua.LTable) (empty bool) {
	empty = true
	sandbox.Walk(t, func(_, _ lua.LValue) bool {
		empty = false
		return false
	})
	return empty
}
