package analysis

import (
	"cmp"
	"fmt"

	"paranode/npl/internal/sandbox/syntax"
)

// topLocal is a local of the top level.
type topLocal struct {
	line int
	// table is its first value, if a constructor made that.
	table *table
}

// change is a store by a function into a local of the top level, or into its table.
type change struct {
	variable *syntax.Variable
	by       *function
	line     int
	inside   bool
}

func (w *walker) noteChange(v *syntax.Variable, line int, inside bool) {
	if _, top := w.topLocals[v]; top {
		w.changes = append(w.changes, change{v, w.current, line, inside})
	}
}

// noteStore notes a store into the table that e gives, at any depth.
func (w *walker) noteStore(e syntax.Expr, line int) {
	w.noteChange(w.holderOf(e), line, true)
}

// holderOf gives the local within whose table e's value lies, or nil.
func (w *walker) holderOf(e syntax.Expr) (v *syntax.Variable) {
	for index, ok := e.(*syntax.Index); ok; index, ok = e.(*syntax.Index) {
		e = index.Object
	}
	switch e := e.(type) {
	case syntax.Local:
		v = e.Variable
	case syntax.Upvalue:
		v = e.Variable
	}
	return cmp.Or(w.holders[v], v)
}

// noteAlias notes that a local stands for what e gives, or a part of it.
func (w *walker) noteAlias(v *syntax.Variable, e syntax.Expr) {
	if !v.Assigned {
		w.holders[v] = w.holderOf(e)
	}
}

// noteIteration is noteAlias for the values of pairs and ipairs.
func (w *walker) noteIteration(s *syntax.GenericFor) {
	call, ok := s.Values[0].(*syntax.Call)
	if !ok || len(s.Variables) < 2 || len(call.Args) != 1 {
		return
	}
	if callee, ok := call.Callee.(*syntax.Global); ok && (callee.Name == "pairs" || callee.Name == "ipairs") {
		w.noteAlias(s.Variables[1], call.Args[0])
	}
}

// judgeChanges finds the locals that hold state. Those that only the top level's own
// helpers change come out the same after a reload, and a behaviour keeps nothing anyway.
func (w *walker) judgeChanges() {
	if w.behavior {
		return
	}
	for _, f := range w.escaped {
		f.enliven()
	}
	for _, c := range w.changes {
		local, unreported := w.topLocals[c.variable]
		if !unreported || !c.by.live || c.inside && (local.table == nil || local.table.kept) {
			continue
		}
		delete(w.topLocals, c.variable)
		w.doubts = append(w.doubts, doubt{Finding: Finding{Line: local.line, Severity: Warning, Rule: StateRule, Message: fmt.Sprintf(
			"the local %.60s holds state, which line %d changes, and a reload or a restart would reset it: make it a global", c.variable.Name, c.line)}})
	}
}
