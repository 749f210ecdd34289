package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

func (g *generator) loop(s syntax.Stmt) {
	outerBreaks, outerLocals := g.breaks, g.locals
	g.breaks = nil
	switch s := s.(type) {
	case *syntax.Loop:
		g.conditionalLoop(s)
	case *syntax.NumericFor:
		g.numericFor(s)
	case *syntax.GenericFor:
		g.genericFor(s)
	}
	g.land(g.breaks...)
	g.breaks, g.locals = outerBreaks, outerLocals
}

func (g *generator) conditionalLoop(s *syntax.Loop) {
	start := g.label()
	if s.TestAfter {
		g.statements(s.Body)
		g.line = s.Line
		g.aim(start, g.jumpIf(s.Condition, false, nil)...)
		return
	}
	g.line = s.Line
	g.breaks = g.jumpIf(s.Condition, false, nil)
	g.block(s.Body)
	g.line = s.Line
	g.aim(start, g.jump())
}

func (g *generator) numericFor(s *syntax.NumericFor) {
	g.line = s.Line
	state := g.free
	for _, value := range s.Values {
		g.push(value)
	}
	g.line = s.Line
	if slices.ContainsFunc(s.Values, func(e syntax.Expr) bool { _, known := e.(syntax.Number); return !known }) {
		g.op(code.CheckFor, state, 0, 0)
	}
	start := g.forBody(g.native(lua.OP_FORPREP, state, 0, 0), s.Declare, s.Body)
	g.aim(start, g.native(lua.OP_FORLOOP, state, 0, 0))
}

func (g *generator) genericFor(s *syntax.GenericFor) {
	g.line = s.Line
	state := g.free
	g.pushExactly(s.Values, code.IterateState-1)
	g.push(syntax.Nil{})
	start := g.forBody(g.jump(), s.Declare, s.Body)
	g.op(code.Iterate, state, len(s.Variables), 0)
	g.native(lua.OP_TEST, state+code.IterateState-1, 0, 1)
	g.aim(start, g.jump())
}

// forBody emits a body that the jump at entry passes over, and returns its start.
func (g *generator) forBody(entry int, head syntax.Declare, body []syntax.Stmt) int {
	g.locals = g.free
	start := g.label()
	g.reserve(len(head.Variables))
	g.activate(head.Variables...)
	g.block(body)
	g.line = head.Line
	g.land(entry)
	return start
}
