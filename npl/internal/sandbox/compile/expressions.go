package compile

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

var operators = map[syntax.Token]int{
	syntax.Plus: code.Add, syntax.Minus: code.Sub, syntax.Star: code.Mul,
	syntax.Slash: code.Div, syntax.Percent: code.Mod, syntax.Caret: code.Pow,
}

var unaryOperators = map[syntax.Token]int{syntax.Minus: code.Negate, syntax.Not: code.Not, syntax.Hash: code.Length}

// into evaluates e into a register, which is a variable's or the latest reserved.
func (g *generator) into(e syntax.Expr, to int) {
	g.deeper()
	free := g.free
	switch e = bare(e); {
	case to >= g.locals:
		g.free = to // the operands can use it first
		g.evaluate(e, to)
	case writesEarly(e):
		g.op(code.Move, to, g.push(e), 0)
	default:
		g.evaluate(e, to)
	}
	g.free = free
	g.height--
}

// writesEarly reports whether e uses its destination before it has its value.
func writesEarly(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Table:
		return true
	case *syntax.Binary:
		return isLogical(e)
	}
	return spreads(e)
}

func (g *generator) evaluate(e syntax.Expr, to int) {
	switch e := e.(type) {
	case syntax.Local:
		if inCell(e.Variable) {
			g.op(code.GetCell, to, e.Register, 0)
		} else {
			g.op(code.Move, to, e.Register, 0)
		}
	case syntax.Upvalue:
		g.op(code.GetUpvalue, to, e.Index, 0)
	case *syntax.Global:
		g.line = e.Line
		g.op(code.GetGlobal, to, g.constant(lua.LString(e.Name)), 0)
	case *syntax.Index:
		at := g.operands(g.operand, e.Object, e.Key)
		g.line = e.Line
		g.op(code.Index, to, at[0], at[1])
		g.note(at[0], e.Object)
	case *syntax.Call, syntax.Varargs:
		g.spread(e, 1)
	case *syntax.Unary:
		at := g.operand(e.Operand)
		g.line = e.Line
		g.op(unaryOperators[e.Op], to, at, 0)
		g.note(at, e.Operand)
	case *syntax.Binary:
		g.binary(e, to)
	case *syntax.Table:
		g.table(e)
	case *syntax.Function:
		g.closure(e, to)
	default:
		v, _ := literal(e)
		g.op(code.Load, to, g.constant(v), 0)
	}
}

func (g *generator) binary(e *syntax.Binary, to int) {
	switch op, isArithmetic := operators[e.Op]; {
	case isArithmetic:
		at := g.operands(g.operand, e.Left, e.Right)
		g.line = e.Line
		g.op(op, to, at[0], at[1])
		g.note(at[0], e.Left)
		g.note(at[1], e.Right)
	case e.Op == syntax.Concat:
		g.concat(e, to)
	case isLogical(e):
		g.reserve(1)
		exits := g.exitWith(e.Left, to, e.Op == syntax.Or, nil)
		g.into(e.Right, to)
		g.land(exits...)
	default:
		c := comparisons[e.Op]
		left, right := g.comparands(e, c)
		if g.op(c.op, to, left, right); c.negated {
			g.op(code.Not, to, to, 0)
		}
	}
}

func (g *generator) concat(e *syntax.Binary, to int) {
	first, parts := g.free, []syntax.Expr{e}
	for {
		last, ok := bare(parts[len(parts)-1]).(*syntax.Binary)
		if !ok || last.Op != syntax.Concat {
			break
		}
		parts = append(parts[:len(parts)-1], last.Left, last.Right)
	}
	for _, part := range parts {
		g.push(part)
	}
	g.line = e.Line
	g.op(code.Concat, to, first, g.free-1)
	for i, part := range parts {
		g.note(first+i, part)
	}
}

// call leaves n results from the first free register on.
func (g *generator) call(e *syntax.Call, opcode, n int) {
	base := g.free
	if e.Method == "" {
		g.push(e.Callee)
	} else {
		object, name := g.operand(e.Callee), g.operand(syntax.String(e.Method))
		g.line = e.Line
		g.op(code.Method, base, object, name)
		g.note(object, e.Callee)
		g.free = base
		g.reserve(2)
	}
	first := g.free
	count := g.pushAll(e.Args)
	if count > 0 {
		count = g.free - base
	}
	g.line = e.Line
	g.native(opcode, base, count, n+1)
	if e.Method == "" {
		g.note(base, e.Callee)
	} else {
		g.noteAs(base, code.FromMethod, e.Method)
	}
	for i, arg := range e.Args {
		if _, built := arg.(*syntax.Table); built {
			g.noteAs(first+i, code.FromConstructor, "")
		}
	}
}

// table builds a table in the first free register.
func (g *generator) table(e *syntax.Table) {
	items := 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
		}
	}
	t, stored := g.reserve(1), 0
	g.op(code.NewTable, t, min(items, code.MaxOperand), min(len(e.Fields)-items, 1))
	flush := func(count int) {
		g.op(code.SetList, t, count, 0, code.Word(stored))
		stored, g.free = stored+count, t+1
	}
	for i, field := range e.Fields {
		switch free := g.free; {
		case field.Key != nil:
			at := g.operands(g.operand, field.Key, field.Value)
			g.line = field.Line
			g.op(code.Store, t, at[0], at[1])
			g.free = free
		case i == len(e.Fields)-1 && spreads(field.Value):
			g.spread(field.Value, lua.MultRet)
			flush(0)
		case g.push(field.Value) == t+listBatch:
			flush(listBatch)
		}
	}
	if g.free > t+1 {
		flush(g.free - t - 1)
	}
}
