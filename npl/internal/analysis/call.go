package analysis

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/declare"
	"paranode/npl/internal/sandbox/syntax"
	"paranode/npl/internal/vocabulary"
)

// BuiltinPrefix starts the address of a library that comes with the runtime.
const BuiltinPrefix = builtinNamespace + ":"

const builtinNamespace = "builtin"

// invocation is a call whose callee has been worked out.
type invocation struct {
	// key is the callee as API spells it, or "".
	key  string
	args []value
	// spread says that the last argument may be several.
	spread bool
	// guessed and probing are as for a reference.
	guessed string
	probing bool
}

// arg counts from 1.
func (c invocation) arg(n int) value {
	if n > len(c.args) && !c.spread {
		return value{constant: lua.LNil}
	}
	return nth(c.args, n-1)
}

func (w *walker) call(e *syntax.Call, resultUsed bool) value {
	callee := w.need(w.expr(e.Callee))
	outer := w.at
	defer func() { w.at = outer }()
	w.at.line = e.Line
	c, args := invocation{probing: resultUsed}, e.Args
	switch {
	case e.Method != "":
		if len(args) > 0 {
			w.checkDot(callee, e.Method)
		}
		callee, c.key, c.guessed = w.method(callee, e.Method, e.Line)
	case (callee.name == "pcall" || callee.name == "xpcall") && len(args) > 0:
		_, literal := args[0].(*syntax.Function)
		w.at.protected, w.at.excused, w.at.inBranch = true, outer.excused || !literal, true
		callee, args = w.expr(args[0]), args[1:]
		w.test(callee)
		c.key = callee.name
	default:
		c.key = callee.name
	}
	if c.key == "NPL.this" || c.key == "NPL.when" {
		w.listens, w.at.inActivation = true, outer.inActivation || !outer.inFunction
	}
	// A migration reads globals that only older code assigns.
	w.at.protected = w.at.protected || c.key == "NPL.migrate"
	if c.args = w.list(args); len(args) > 0 {
		switch args[len(args)-1].(type) {
		case *syntax.Call, syntax.Varargs:
			c.spread = true
		}
	}
	w.at.line, w.at.inActivation = e.Line, outer.inActivation
	if callee.function != nil {
		w.current.calls = append(w.current.calls, callee.function)
	}
	if callee.word != nil && e.Method == "" {
		w.checkColon(callee.name, c.arg(1))
	}
	if c.key == "NPL.declare" && (!w.declarations[e] || !declare.IsCall(e)) {
		w.report(e.Line, Error, DeclarationRule, declare.Misplaced)
	}
	if (c.key == "table.insert" || c.key == "table.remove" || c.key == "rawset") && len(args) > 0 {
		w.noteStore(args[0], e.Line)
	}
	result := w.invoke(c)
	if w.at.protected && !outer.protected {
		return value{}
	}
	return result
}

// method looks one up. A library's function that is called with a colon has its
// arguments out of place, and so gets no key.
func (w *walker) method(object value, name string, line int) (callee value, key, guessed string) {
	callee = w.need(w.member(object, name, line))
	switch {
	case object.table != nil:
		w.release(object)
	case object.word == nil || object.word.Members == nil:
		w.guessMethod(name, line)
		return callee, ":" + name, name
	case object.word.Kind == vocabulary.Object:
		key = ":" + name
	}
	return callee, key, ""
}

// invoke notes what a call does with its arguments, and gives its first result.
func (w *walker) invoke(c invocation) value {
	first := c.arg(1)
	switch c.key {
	case "type":
		w.test(first)
		return value{absent: first.absent, typeOf: true}
	case "assert":
		w.test(first)
		return first
	case "NPL.nid":
		return value{text: &text{partial: true, start: thisNode}}
	case "NPL.when":
		w.noteCondition(first)
		w.release(c.arg(2))
		return value{}
	case "NPL.export", "commonlib.inherit", "setmetatable", "table.insert":
		for i, v := range c.args {
			if i > 0 || c.key != "table.insert" {
				w.keep(v)
			}
		}
	case "commonlib.gettable":
		path := first.asText()
		root, _, dotted := strings.Cut(strings.TrimLeft(path.head, "."), ".")
		w.reflective = w.reflective || path.partial && !dotted
		if _, builtin := w.words[root]; builtin {
			w.lent[root] = true
		} else {
			w.assignGlobal(root, value{})
		}
	case "NPL.SetTimer":
		if spec, known := c.arg(3).known(); !known || strings.Trim(spec, "; \t") != timerFile(spec) {
			w.reflective, w.opaque = true, true
		}
	}
	w.pass(c)
	if name, _ := first.known(); c.key == "NPL.load" && strings.HasPrefix(name, BuiltinPrefix) {
		return wordValue(w.api.Builtins, strings.TrimPrefix(name, BuiltinPrefix))
	}
	if c.guessed != "" || w.behavior {
		return value{}
	}
	return wordValue(w.api.Types, w.api.Returns[c.key])
}

// timerFile is the address in NPL.SetTimer's "file;code".
func timerFile(spec string) string {
	file, _, _ := strings.Cut(spec, ";")
	return strings.TrimSpace(file)
}

// pass notes the files that a call names, and lets go of its other arguments.
func (w *walker) pass(c invocation) {
	followed := make([]bool, len(c.args)+1)
	for _, use := range w.api.Uses[c.key] {
		w.use(c, use)
		for _, n := range []int{use.Arg, use.Message} {
			// What is only guessed to be of the API may do anything.
			if n < len(followed) && c.guessed == "" {
				followed[n] = true
			}
		}
	}
	if library, _, _ := strings.Cut(c.key, "."); w.api.Builtins[library].Kind != "" && w.api.Uses[c.key] == nil {
		w.opaque = true
	}
	immediate := slices.Contains(w.api.Immediate, c.key)
	for i, v := range c.args {
		switch {
		case v.function != nil && immediate:
			w.current.calls = append(w.current.calls, v.function)
		case !followed[i+1] || v.function != nil:
			w.release(v)
		case v.table != nil:
			w.releaseHeld(v.table, c.key)
		}
	}
}

// releaseHeld is for a table that the API only reads: its handlers will run, and an
// address in a message may be used by whoever gets it.
func (w *walker) releaseHeld(t *table, key string) {
	isMessage := slices.ContainsFunc(w.api.Uses[key], func(u Use) bool { return u.Message > 0 })
	for _, v := range t.held {
		if v.function != nil || isMessage && v.text != nil {
			w.release(v)
		}
	}
	t.held = slices.DeleteFunc(t.held, func(v value) bool { return v.function != nil })
}

func (w *walker) noteCondition(fields value) {
	names := []value{fields}
	if fields.table != nil {
		names = fields.table.items
	}
	c := condition{place: w.at}
	for _, v := range names {
		if name, known := v.known(); known {
			c.fields = append(c.fields, name)
		}
	}
	w.conditions = append(w.conditions, c)
}
