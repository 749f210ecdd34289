package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

func (g *generator) block(body []syntax.Stmt) {
	outer := g.locals
	g.statements(body)
	g.locals, g.free = outer, outer
}

func (g *generator) statements(body []syntax.Stmt) {
	for _, s := range body {
		g.statement(s)
		g.free = g.locals
	}
}

func (g *generator) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Call:
		g.spread(s, 0)
	case *syntax.Declare:
		g.line = s.Line
		g.pushExactly(s.Values, len(s.Variables))
		g.activate(s.Variables...)
	case *syntax.DeclareFunction:
		g.line = s.Function.Line
		g.push(syntax.Nil{})
		g.activate(s.Variable)
		g.assign(syntax.Local{Variable: s.Variable}, s.Function, s.Function.Line)
	case *syntax.Assign:
		if len(s.Targets) == 1 && len(s.Values) == 1 {
			g.assign(s.Targets[0], s.Values[0], s.Line)
		} else {
			g.assignMany(s)
		}
	case syntax.Block:
		g.block(s)
	case syntax.Branches:
		g.branches(s)
	case *syntax.Results:
		g.results(s)
	case syntax.Leave:
		g.breaks = append(g.breaks, g.jump())
	default:
		g.loop(s)
	}
}

func (g *generator) assign(target, value syntax.Expr, line int) {
	switch t := target.(type) {
	case *syntax.Index:
		g.store(target, g.operands(g.register, t.Object, t.Key, value), line)
		return
	case syntax.Local:
		if !inCell(t.Variable) {
			g.into(value, t.Register)
			return
		}
	}
	g.store(target, [3]int{2: g.register(value)}, line)
}

// assignMany evaluates everything before it stores anything, the last first.
func (g *generator) assignMany(s *syntax.Assign) {
	if len(s.Targets) > maxRegisters {
		g.reserve(len(s.Targets)) // fails now, before the search below grows long
	}
	places := make([][3]int, len(s.Targets))
	var late []lateRead
	for i, target := range s.Targets {
		t, ok := target.(*syntax.Index)
		if !ok {
			continue
		}
		place := g.register
		for j, e := range []syntax.Expr{t.Object, t.Key} {
			if local, ok := bare(e).(syntax.Local); ok && slices.Contains(s.Targets[i:], syntax.Expr(local)) {
				places[i][j] = g.push(e) // it is assigned before this target is
			} else {
				places[i][j] = g.postpone(e, place, &late)
			}
			place = g.operand
		}
	}
	first := g.free
	g.pushExactly(s.Values, len(s.Targets))
	g.catchUp(late)
	for i, target := range slices.Backward(s.Targets) {
		places[i][2] = first + i
		g.store(target, places[i], s.Line)
	}
}

// store assigns to target, given the places of its table, key and value.
func (g *generator) store(target syntax.Expr, at [3]int, line int) {
	g.line = line
	switch t := target.(type) {
	case *syntax.Index:
		g.op(code.Store, at[0], at[1], at[2])
		g.note(at[0], t.Object)
	case *syntax.Global:
		g.op(code.SetGlobal, at[2], g.constant(lua.LString(t.Name)), 0)
	case syntax.Upvalue:
		g.op(code.SetUpvalue, t.Index, at[2], 0)
	case syntax.Local:
		if inCell(t.Variable) {
			g.op(code.SetCell, t.Register, at[2], 0)
		} else {
			g.op(code.Move, t.Register, at[2], 0)
		}
	}
}

func (g *generator) branches(clauses syntax.Branches) {
	var done []int
	for i, clause := range clauses {
		var skip []int
		if g.line = clause.Line; clause.Condition != nil {
			skip = g.jumpIf(clause.Condition, false, nil)
		}
		plain := len(skip) == 1 && g.afterLoneTest(skip[0])
		if g.block(clause.Body); i < len(clauses)-1 {
			done = append(done, g.jump())
		} else if plain && g.label() == skip[0]+2 {
			g.dropJump(skip[0])
			skip = nil
		}
		g.land(skip...)
	}
	g.land(done...)
}

func (g *generator) results(s *syntax.Results) {
	g.line = s.Line
	first := g.free
	if len(s.Values) == 1 {
		if call, ok := s.Values[0].(*syntax.Call); ok {
			g.call(call, lua.OP_TAILCALL, lua.MultRet)
			return
		}
		if !spreads(s.Values[0]) {
			g.native(lua.OP_RETURN, g.register(s.Values[0]), 2, 0)
			return
		}
	}
	g.native(lua.OP_RETURN, first, g.pushAll(s.Values), 0)
}
