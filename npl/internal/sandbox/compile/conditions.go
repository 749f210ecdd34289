package compile

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/syntax"
)

// comparison says how gopher-lua's three instructions serve for six operators.
type comparison struct {
	opcode           int
	negated, swapped bool
}

var comparisons = map[syntax.Token]comparison{
	syntax.Equal:        {opcode: lua.OP_EQ},
	syntax.NotEqual:     {opcode: lua.OP_EQ, negated: true},
	syntax.Less:         {opcode: lua.OP_LT},
	syntax.LessEqual:    {opcode: lua.OP_LE},
	syntax.Greater:      {opcode: lua.OP_LT, swapped: true},
	syntax.GreaterEqual: {opcode: lua.OP_LE, swapped: true},
}

func isLogical(e *syntax.Binary) bool { return e.Op == syntax.And || e.Op == syntax.Or }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// jumpIf adds to jumps those that are taken when the truth of e is want.
func (g *generator) jumpIf(e syntax.Expr, want bool, jumps []int) []int {
	g.deeper()
	defer func(free int) { g.free, g.height = free, g.height-1 }(g.free)
	switch e := bare(e).(type) {
	case *syntax.Unary:
		if e.Op == syntax.Not {
			return g.jumpIf(e.Operand, !want, jumps)
		}
	case *syntax.Binary:
		if isLogical(e) {
			return g.shortCircuit(e, want, jumps, g.jumpIf)
		}
		if c, ok := comparisons[e.Op]; ok {
			place := func(e syntax.Expr) int { return g.comparand(e, c) }
			at := g.operands(place, place, e.Left, e.Right)
			g.line = e.Line
			g.native(c.opcode, bit(want != c.negated), at[bit(c.swapped)], at[bit(!c.swapped)])
			return append(jumps, g.jump())
		}
	}
	return g.test(e, want, jumps, g.register)
}

// comparand is operand, except that it is a constant only if that makes the
// comparison one that gopher-lua does quickly and words its errors for rightly.
func (g *generator) comparand(e syntax.Expr, c comparison) int {
	switch v, _ := literal(bare(e)); v := v.(type) {
	case lua.LNumber:
	case lua.LString:
		if len(v) > shortString {
			return g.register(e)
		}
	default:
		if c.opcode != lua.OP_EQ {
			return g.register(e)
		}
	}
	return g.operand(e)
}

// exitWith is jumpIf that also leaves the value of e in to when it jumps.
func (g *generator) exitWith(e syntax.Expr, to int, want bool, jumps []int) []int {
	g.deeper()
	defer func() { g.height-- }()
	if e, ok := bare(e).(*syntax.Binary); ok && isLogical(e) {
		return g.shortCircuit(e, want, jumps, func(e syntax.Expr, want bool, jumps []int) []int {
			return g.exitWith(e, to, want, jumps)
		})
	}
	if v, known := literal(e); known && lua.LVAsBool(v) == want {
		g.into(e, to)
	}
	return g.test(e, want, jumps, func(e syntax.Expr) int {
		g.into(e, to)
		return to
	})
}

func (g *generator) shortCircuit(e *syntax.Binary, want bool, jumps []int, each func(syntax.Expr, bool, []int) []int) []int {
	if want == (e.Op == syntax.Or) {
		return each(e.Right, want, each(e.Left, want, jumps))
	}
	settled := g.jumpIf(e.Left, !want, nil)
	jumps = each(e.Right, want, jumps)
	g.land(settled...)
	return jumps
}

func (g *generator) test(e syntax.Expr, want bool, jumps []int, place func(syntax.Expr) int) []int {
	if v, known := literal(e); !known {
		g.native(lua.OP_TEST, place(e), 0, bit(want))
	} else if lua.LVAsBool(v) != want {
		return jumps
	}
	return append(jumps, g.jump())
}
