package analysis

import (
	"paranode/npl/internal/sandbox/syntax"
	"paranode/npl/internal/vocabulary"
)

// walker follows values through one file. It goes through twice, since what a line
// means may depend on a later one: the first time makes the survey.
type walker struct {
	api *API
	// words are the globals that the file starts with.
	words    vocabulary.Words
	behavior bool
	survey
	surveyed bool

	*facts
	at      place
	current *function
	depth   int
	speller speller
	// absences, changes and escaped are judged at the end.
	absences []*absence
	changes  []change
	escaped  []*function
	// declarations are the calls of NPL.declare that stand where they may.
	declarations map[*syntax.Call]bool
}

// survey is what the second walk knows from the first.
type survey struct {
	locals    map[*syntax.Variable]value
	topLocals map[*syntax.Variable]topLocal
	// holders has, for a local that stands for a part of another's table, that other.
	holders   map[*syntax.Variable]*syntax.Variable
	globals   map[string]*global
	tables    map[*syntax.Table]*table
	functions map[*syntax.Function]*function
	// replaced are the names of the API that the file assigns, tested those whose presence
	// it tests, and lent the libraries that it hands to other code.
	replaced, tested, lent set
	// reflective says that the file may get at its globals other than by name.
	reflective bool
}

// global is one that the file assigns.
type global struct {
	// value holds if it is assigned once, at the top level.
	value       value
	assignments int
}

func walk(api *API, chunk *syntax.Function, behavior bool) *facts {
	w := &walker{api: api, words: api.Globals, behavior: behavior, declarations: map[*syntax.Call]bool{}, survey: survey{
		locals: map[*syntax.Variable]value{}, topLocals: map[*syntax.Variable]topLocal{}, globals: map[string]*global{},
		tables: map[*syntax.Table]*table{}, functions: map[*syntax.Function]*function{},
		holders: map[*syntax.Variable]*syntax.Variable{}, replaced: set{}, tested: set{}, lent: set{},
	}}
	if behavior {
		w.words = api.Behavior
	}
	for _, s := range chunk.Body {
		if call, ok := s.(*syntax.Call); ok {
			w.declarations[call] = true
		}
	}
	for _, w.surveyed = range []bool{false, true} {
		w.facts = &facts{mentions: map[string]int{}, defined: set{}, used: set{}}
		w.current, w.absences, w.changes, w.speller = &function{}, nil, nil, 0
		w.block(chunk.Body)
	}
	w.judgeAbsences()
	w.judgeChanges()
	return w.facts
}

func (w *walker) block(body []syntax.Stmt) {
	outer := w.at
	for _, s := range body {
		w.statement(s)
	}
	w.at = outer
}

func (w *walker) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Call:
		w.call(s, false)
	case *syntax.Declare:
		w.at.line = s.Line
		values := w.list(s.Values)
		for i, v := range s.Variables {
			if w.declare(v, s.Line, nth(values, i)); i < len(s.Values) {
				w.noteAlias(v, s.Values[i])
			}
		}
	case *syntax.DeclareFunction:
		w.declare(s.Variable, s.Function.Line, value{function: w.functionOf(s.Function)})
		w.expr(s.Function)
	case *syntax.Assign:
		w.assignment(s)
	case syntax.Block:
		w.block(s)
	case syntax.Branches:
		for _, clause := range s {
			w.clause(clause)
		}
	case *syntax.Loop:
		w.clause(s.Clause)
	case *syntax.NumericFor:
		w.loop(s.Values, s.Body)
	case *syntax.GenericFor:
		w.noteIteration(s)
		w.loop(s.Values, s.Body)
	case *syntax.Results:
		w.at.line = s.Line
		for _, e := range s.Values {
			if call, ok := e.(*syntax.Call); ok {
				w.keep(w.call(call, false))
			} else {
				w.keep(w.expr(e))
			}
		}
	}
}

// clause excuses what only runs where a feature is present that is absent here.
func (w *walker) clause(c syntax.Clause) {
	outer := w.at
	w.at.line, w.at.inBranch = c.Line, true
	if c.Condition != nil && w.test(w.expr(c.Condition)) {
		w.at.excused = true
	}
	w.block(c.Body)
	w.at = outer
}

func (w *walker) loop(values []syntax.Expr, body []syntax.Stmt) {
	for _, v := range w.list(values) {
		w.release(v)
	}
	w.clause(syntax.Clause{Body: body, Line: w.at.line})
}

func (w *walker) declare(v *syntax.Variable, line int, given value) {
	if !w.at.inFunction {
		w.topLocals[v] = topLocal{line, given.table}
	}
	if v.Assigned {
		w.release(given)
	} else {
		w.locals[v] = given
	}
}

func (w *walker) assignment(s *syntax.Assign) {
	outer := w.at
	w.at.line = s.Line
	if !w.at.inFunction {
		switch target := s.Targets[0].(type) {
		case *syntax.Index:
			name, _ := target.Key.(syntax.String)
			w.at.member = string(name)
		case *syntax.Global:
			w.at.inActivation = target.Name == "activate"
			w.listens = w.listens || w.at.inActivation
		}
	}
	values := w.list(s.Values)
	w.at = outer
	for i, target := range s.Targets {
		switch v := nth(values, i); target := target.(type) {
		case *syntax.Global:
			w.assignGlobal(target.Name, v)
		case *syntax.Index:
			w.assignField(target, v)
		case syntax.Upvalue:
			w.noteChange(target.Variable, s.Line, false)
			w.keep(v)
		default:
			w.keep(v)
		}
	}
}

func (w *walker) assignGlobal(name string, v value) {
	w.opaque = w.opaque || name == "NPL"
	g := w.globals[name]
	if g == nil {
		g = &global{}
		w.globals[name] = g
	}
	if !w.surveyed {
		if g.assignments++; g.assignments == 1 && !w.at.inFunction && !w.at.inBranch && v.table == nil && v.absent == nil {
			g.value = v
		} else {
			g.value = value{}
		}
	}
	// Only this file can call a global function, but for the one that takes its mail.
	if v.function == nil || w.surveyed && (g.value.function == nil || w.reflective || name == "activate") {
		w.keep(v)
	}
}

func (w *walker) assignField(target *syntax.Index, v value) {
	object := w.need(w.expr(target.Object))
	name, named := w.expr(target.Key).known()
	w.at.line = target.Line
	// The runtime keeps what is changed on its objects, wherever the script holds them.
	if object.table != nil || !has(w.api.fields, name) && !has(w.api.events, name) {
		w.noteStore(target.Object, target.Line)
	}
	if named {
		w.defined[name] = true
	}
	switch t := object.table; {
	case t != nil:
		if t.irregular = t.irregular || !named; named {
			t.written[name] = true
		}
		w.put(t, name, v)
		return
	case named:
		w.setMember(object, name, v)
	case object.word != nil:
		w.lent[object.name] = true
	}
	w.keep(v)
}

func nth(values []value, i int) value {
	if i < len(values) {
		return values[i]
	}
	return value{}
}
