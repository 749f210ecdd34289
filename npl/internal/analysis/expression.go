package analysis

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/address"
	"paranode/npl/internal/sandbox/syntax"
	"paranode/npl/internal/vocabulary"
)

func (w *walker) list(list []syntax.Expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = w.expr(e)
	}
	return values
}

func (w *walker) expr(e syntax.Expr) value {
	if w.depth == maxDepth {
		w.opaque, w.reflective = true, true
		return value{}
	}
	w.depth++
	defer func() { w.depth-- }()
	switch e := e.(type) {
	case syntax.Nil:
		return value{constant: lua.LNil}
	case syntax.Bool:
		return value{constant: lua.LBool(e)}
	case syntax.Number:
		return value{constant: lua.LNumber(e)}
	case syntax.String:
		return literally(string(e))
	case syntax.Local:
		return w.locals[e.Variable]
	case syntax.Upvalue:
		return w.locals[e.Variable]
	case *syntax.Global:
		return w.global(e)
	case *syntax.Index:
		return w.index(e)
	case *syntax.Call:
		return w.call(e, true)
	case *syntax.Paren:
		return w.expr(e.Inner)
	case *syntax.Unary:
		if operand := w.expr(e.Operand); e.Op == syntax.Not {
			w.test(operand)
		} else {
			w.need(operand)
		}
	case *syntax.Binary:
		return w.binary(e)
	case *syntax.Table:
		return w.constructor(e)
	case *syntax.Function:
		outer, caller := w.at, w.current
		f := w.functionOf(e)
		w.current, w.at.inFunction = f, true
		w.block(e.Body)
		w.at, w.current = outer, caller
		return value{function: f}
	}
	return value{}
}

func (w *walker) functionOf(e *syntax.Function) *function {
	if w.functions[e] == nil {
		w.functions[e] = &function{}
	}
	return w.functions[e]
}

func (w *walker) index(e *syntax.Index) value {
	object := w.need(w.expr(e.Object))
	name, named := w.expr(e.Key).known()
	if !named {
		w.release(object)
		return value{}
	}
	if object.name == "msg" && name == "nid" {
		return value{text: &text{partial: true, start: sendingNode}}
	}
	return w.member(object, name, e.Line)
}

func (w *walker) binary(e *syntax.Binary) value {
	left := w.expr(e.Left)
	switch e.Op {
	case syntax.And:
		outer := w.at
		absent := w.test(left)
		w.at.inBranch, w.at.excused = true, outer.excused || absent
		right := w.expr(e.Right)
		if w.at = outer; absent {
			return left
		}
		return w.either(right)
	case syntax.Or:
		w.test(left)
		return w.either(left, w.expr(e.Right))
	case syntax.Equal, syntax.NotEqual:
		return w.comparison(e.Op == syntax.Equal, left, w.expr(e.Right))
	case syntax.Concat:
		return concatenate(w.need(left), w.need(w.expr(e.Right)))
	default:
		w.need(left)
		w.need(w.expr(e.Right))
	}
	return value{}
}

// comparison gives the absent feature that must be present for it to be true, if it tests for one.
func (w *walker) comparison(equal bool, left, right value) value {
	if left.absent == nil {
		left, right = right, left
	}
	name, _ := right.known()
	withNil := right.constant == lua.LNil || name == "nil"
	if (withNil || left.typeOf) && w.test(left) && withNil != equal {
		return value{absent: left.absent}
	}
	return value{}
}

// either is a value that may be any of those.
func (w *walker) either(values ...value) value {
	var choices []value
	for _, v := range values {
		if v.choices == nil && v.text == nil {
			w.keep(v)
		}
		choices = append(choices, v.each()...)
	}
	if len(choices) > maxChoices {
		return value{}
	}
	return value{choices: choices}
}

func (w *walker) constructor(e *syntax.Table) value {
	t := w.tables[e]
	if t == nil {
		t = &table{fields: map[string]value{}, written: set{}}
		w.tables[e] = t
	}
	t.items = nil
	outer := w.at
	for _, field := range e.Fields {
		name, named := "", false
		if w.at.line = field.Start; field.Key != nil {
			name, named = w.expr(field.Key).known()
			t.irregular = t.irregular || !named
		}
		if !w.at.inFunction {
			w.at.member = name
		}
		v := w.expr(field.Value)
		if w.put(t, name, v); named {
			w.defined[name], t.fields[name] = true, v
		} else if field.Key == nil {
			t.items = append(t.items, v)
		}
	}
	w.at = outer
	return value{table: t}
}

// put notes that a table holds a value.
func (w *walker) put(t *table, name string, v value) {
	old, taken := t.fields[name]
	if !taken && name != "" {
		t.fields[name] = v
	}
	switch {
	case t.loose, t.irregular, v.word != nil, taken && (old.table != v.table || old.function != v.function):
		w.keep(v)
	default:
		t.held = append(t.held, v)
	}
}

// release notes that a value goes to code which is not followed.
func (w *walker) release(v value) { w.letGo(v, false) }

// keep is release to a place that may outlast a reload.
func (w *walker) keep(v value) { w.letGo(v, true) }

func (w *walker) letGo(v value, kept bool) {
	for next := []value{v}; len(next) > 0; {
		v, next = next[len(next)-1], next[:len(next)-1]
		next = append(next, v.choices...)
		switch name, known := v.known(); {
		case known && address.IsScript(name) && w.mentions[name] == 0:
			w.mentions[name] = max(w.at.line, 1)
		case v.function != nil:
			w.escaped = append(w.escaped, v.function)
		case v.word != nil && v.word.Kind == vocabulary.Library:
			w.lent[v.name], w.opaque = true, w.opaque || v.name == "NPL"
		case v.word != nil:
			w.opaque = w.opaque || slices.ContainsFunc(w.api.Uses[v.name], func(u Use) bool { return u.As.sends() })
		case v.table != nil:
			v.table.loose, v.table.kept = true, v.table.kept || kept
			next, v.table.held = append(next, v.table.held...), nil
		}
	}
}
