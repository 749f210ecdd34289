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
	// The test is there twice, so that the second can have the end of the body for
	// its prelude.
	g.land(g.native(lua.OP_FORPREP, state, 0, 0))
	first := g.native(lua.OP_FORLOOP, state, 0, 0)
	g.breaks = []int{g.jump()}
	g.aim(g.forBody(s.Declare, s.Body), first, g.native(lua.OP_FORLOOP, state, 0, 0))
}

func (g *generator) genericFor(s *syntax.GenericFor) {
	g.line = s.Line
	state := g.free
	g.pushExactly(s.Values, code.IterateState-1)
	g.push(syntax.Nil{})
	start := g.label()
	g.line = s.Line
	g.op(code.Iterate, state, len(s.Variables), 0)
	g.native(lua.OP_TEST, state+code.IterateState-1, 0, 0)
	g.breaks = []int{g.jump()}
	g.forBody(s.Declare, s.Body)
	g.aim(start, g.jump())
}

// forBody returns where the body starts.
func (g *generator) forBody(head syntax.Declare, body []syntax.Stmt) int {
	g.locals = g.free
	start := g.label()
	g.reserve(len(head.Variables))
	g.activate(head.Variables...)
	g.block(body)
	g.line = head.Line
	return start
}
