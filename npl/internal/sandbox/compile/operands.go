package compile

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

// literal returns the value of e if the source spells it out.
func literal(e syntax.Expr) (lua.LValue, bool) {
	switch e := e.(type) {
	case syntax.Nil:
		return lua.LNil, true
	case syntax.Bool:
		return lua.LBool(e), true
	case syntax.Number:
		return lua.LNumber(e), true
	case syntax.String:
		return lua.LString(e), true
	}
	return nil, false
}

func bare(e syntax.Expr) syntax.Expr {
	for {
		paren, ok := e.(*syntax.Paren)
		if !ok {
			return e
		}
		e = paren.Inner
	}
}

// push evaluates e into a fresh register.
func (g *generator) push(e syntax.Expr) int {
	to := g.reserve(1)
	g.into(e, to)
	return to
}

// register returns a register that holds e: its own, if e is a plain local.
func (g *generator) register(e syntax.Expr) int {
	if local, ok := bare(e).(syntax.Local); ok && !inCell(local.Variable) {
		return local.Register
	}
	return g.push(e)
}

// operand is register, or the index of a constant if one will do.
func (g *generator) operand(e syntax.Expr) int {
	if v, ok := literal(bare(e)); ok {
		if index := g.constant(v); index < code.Constant {
			return index + code.Constant
		}
	}
	return g.register(e)
}

// operands evaluates expressions in order, the first by place.
func (g *generator) operands(place func(syntax.Expr) int, list ...syntax.Expr) (places [3]int) {
	var late []lateRead
	for i, e := range list {
		places[i], place = g.postpone(e, place, &late), g.operand
	}
	g.catchUp(late)
	return places
}

// lateRead is a cell that is yet to be read into a register.
type lateRead struct{ to, cell int }

// postpone is place, except that it leaves a cell for catchUp to read. The
// reference reads a local only when it operates on it, after any call to its right
// has had the chance to assign it.
func (g *generator) postpone(e syntax.Expr, place func(syntax.Expr) int, late *[]lateRead) int {
	local, ok := bare(e).(syntax.Local)
	if !ok || !inCell(local.Variable) {
		return place(e)
	}
	*late = append(*late, lateRead{g.reserve(1), local.Register})
	return g.free - 1
}

func (g *generator) catchUp(late []lateRead) {
	for _, read := range late {
		g.op(code.GetCell, read.to, read.cell, 0)
	}
}

// spreads reports whether e can give any number of values.
func spreads(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Call, syntax.Varargs:
		return true
	}
	return false
}

// spread puts n values of e in fresh registers, or all of them if n is
// lua.MultRet, which reserves nothing.
func (g *generator) spread(e syntax.Expr, n int) {
	first := g.free
	if call, ok := e.(*syntax.Call); ok {
		g.call(call, lua.OP_CALL, n)
	} else if n != 0 {
		g.native(lua.OP_VARARG, g.reserve(1), n+1, 0)
	}
	g.free = first
	g.reserve(max(n, 0))
}

// pushAll evaluates a list and returns its length plus one, or 0 if its last
// expression leaves the length open. That is how instructions count values.
func (g *generator) pushAll(list []syntax.Expr) int {
	for i, e := range list {
		if i == len(list)-1 && spreads(e) {
			g.spread(e, lua.MultRet)
			return 0
		}
		g.push(e)
	}
	return len(list) + 1
}

// pushExactly evaluates a list into n fresh registers.
func (g *generator) pushExactly(list []syntax.Expr, n int) {
	end := g.free + n
	for i, e := range list {
		if i == len(list)-1 && spreads(e) {
			g.spread(e, max(n-i, 0))
		} else {
			g.push(e)
		}
	}
	for g.free < end {
		g.push(syntax.Nil{})
	}
	g.free = end
}
