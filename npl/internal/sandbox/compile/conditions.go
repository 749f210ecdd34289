package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

// comparison says how three operations serve for six operators.
type comparison struct {
	op, opcode       int // ours and gopher-lua's
	negated, swapped bool
}

var comparisons = map[syntax.Token]comparison{
	syntax.Equal:        {code.Equal, lua.OP_EQ, false, false},
	syntax.NotEqual:     {code.Equal, lua.OP_EQ, true, false},
	syntax.Less:         {code.Less, lua.OP_LT, false, false},
	syntax.LessEqual:    {code.LessEqual, lua.OP_LE, false, false},
	syntax.Greater:      {code.Less, lua.OP_LT, false, true},
	syntax.GreaterEqual: {code.LessEqual, lua.OP_LE, false, true},
}

// comparands evaluates the sides of e, and returns them as the operation takes them.
func (g *generator) comparands(e *syntax.Binary, c comparison) (left, right int) {
	at := g.operands(g.operand, e.Left, e.Right)
	g.line = e.Line
	return at[bit(c.swapped)], at[bit(!c.swapped)]
}

// simple reports whether gopher-lua compares anything with e in constant time,
// without metamethods, and with the right words for an error.
func (c comparison) simple(e syntax.Expr) bool {
	switch e := bare(e).(type) {
	case syntax.Number:
		return true
	case syntax.String:
		return len(e) <= shortString
	case syntax.Nil, syntax.Bool:
		return c.op == code.Equal
	}
	return false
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
			to := g.free
			if left, right := g.comparands(e, c); c.simple(e.Left) || c.simple(e.Right) {
				g.native(c.opcode, bit(want != c.negated), left, right)
			} else {
				g.free = to
				g.op(c.op, g.reserve(1), left, right)
				g.native(lua.OP_TEST, to, 0, bit(want != c.negated))
			}
			return append(jumps, g.jump())
		}
	}
	return g.test(e, want, jumps, g.register)
}

// afterLoneTest reports whether a jump is the latest instruction and is taken on
// the word of the test before it, with no other way to it or past it.
func (g *generator) afterLoneTest(jump int) bool {
	if jump != len(g.instructions)-1 || g.labelled >= jump || g.pending > 0 {
		return false
	}
	opcode := g.instructions[jump-1].Opcode()
	return opcode == lua.OP_TEST || opcode == lua.OP_EQ || opcode == lua.OP_LT || opcode == lua.OP_LE
}

// dropJump removes a jump that is afterLoneTest and passes over just one
// instruction. A test skips any one instruction, so the opposite test will do.
func (g *generator) dropJump(jump int) {
	if test := &g.instructions[jump-1]; test.Opcode() == lua.OP_TEST {
		*test ^= code.Make(0, 0, 0, 1)
	} else {
		*test ^= code.Make(0, 1, 0, 0)
	}
	g.instructions = slices.Delete(g.instructions, jump, jump+1)
	g.ends, g.lines = slices.Delete(g.ends, jump, jump+1), slices.Delete(g.lines, jump, jump+1)
	g.labelled--
	for i := len(g.info.Notes) - 1; i >= 0 && g.info.Notes[i].Place >= code.Place(jump, 0); i-- {
		g.info.Notes[i].Place -= code.Place(1, 0)
	}
	if last := len(g.breaks) - 1; last >= 0 && g.breaks[last] > jump {
		g.breaks[last]--
	}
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
