package compile

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

// emitter collects instructions and their preludes.
type emitter struct {
	instructions, ops []code.Word
	ends              []int // see code.Assemble
	lines             []int
	line              int   // of what is being emitted
	pending           int   // Ops that wait for an instruction
	pendingLine       int   // of those of them that can fail, or 0
	labelled          int   // the latest target of jumps
	latest            int32 // the Place of the latest word
}

// An instruction and its prelude share a line, so whatever can fail on another
// line needs an instruction of its own. These never fail.
const (
	sureOps = 1<<code.Move | 1<<code.Load | 1<<code.GetUpvalue | 1<<code.SetUpvalue |
		1<<code.GetCell | 1<<code.SetCell | 1<<code.Not
	sureInstructions = 1<<lua.OP_JMP | 1<<lua.OP_TEST | 1<<lua.OP_RETURN |
		1<<lua.OP_FORPREP | 1<<lua.OP_FORLOOP | 1<<lua.OP_NOP
)

// claimLine makes the pending prelude one that can fail on the current line.
func (e *emitter) claimLine() {
	if e.pendingLine != 0 && e.pendingLine != e.line {
		e.flush()
	}
	e.pendingLine = e.line
}

// flush gives the pending Ops an instruction that does nothing.
func (e *emitter) flush() {
	if e.pending > 0 {
		e.native(lua.OP_NOP, 0, 0, 0)
	}
}

// native emits one of gopher-lua's instructions, and returns where it is.
func (e *emitter) native(opcode, a, b, c int) (pc int) {
	if uint64(sureInstructions)>>opcode&1 == 0 {
		e.claimLine()
	}
	pc = len(e.instructions)
	e.instructions = append(e.instructions, code.Make(opcode, a, b, c))
	e.ends, e.lines = append(e.ends, len(e.ops)), append(e.lines, cmp.Or(e.pendingLine, e.line))
	e.pending, e.pendingLine, e.latest = 0, 0, code.Place(pc, code.Itself)
	return pc
}

// op adds an Op, and any words of data after it, to the next instruction's prelude.
func (e *emitter) op(op, a, b, c int, data ...code.Word) {
	if e.pending >= code.MaxPrelude {
		e.flush()
	}
	if sureOps>>op&1 == 0 {
		e.claimLine()
	}
	e.latest = code.Place(len(e.instructions), e.pending)
	e.ops = append(append(e.ops, code.Make(op, a, b, c)), data...)
	e.pending += 1 + len(data)
}

// label returns the place of the next instruction, as a target for jumps.
func (e *emitter) label() int {
	e.flush()
	e.labelled = len(e.instructions)
	return e.labelled
}

// jump emits a jump for aim to complete.
func (g *generator) jump() int { return g.native(lua.OP_JMP, 0, 0, 0) }

func (g *generator) aim(target int, jumps ...int) {
	for _, from := range jumps {
		distance := target - from - 1
		if distance > code.MaxJump || distance < -code.MaxJump {
			g.fail("control structure too long")
		}
		g.instructions[from] |= code.Word(distance + code.MaxJump)
	}
}

// land aims jumps at the next instruction.
func (g *generator) land(jumps ...int) {
	if len(jumps) > 0 {
		g.aim(g.label(), jumps...)
	}
}

// note records that an operand of the latest word came from e.
func (g *generator) note(operand int, e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Paren:
		g.note(operand, e.Inner)
	case *syntax.Binary:
		if v, known := literal(bare(e.Left)); known && isLogical(e) && lua.LVAsBool(v) == (e.Op == syntax.And) {
			g.note(operand, e.Right)
		}
	case syntax.Local:
		g.noteAs(operand, code.FromLocal, e.Name)
	case syntax.Upvalue:
		g.noteAs(operand, code.FromUpvalue, e.Name)
	case *syntax.Global:
		g.noteAs(operand, code.FromGlobal, e.Name)
	case *syntax.Index:
		name, spelt := bare(e.Key).(syntax.String)
		if !spelt {
			name = "?"
		}
		g.noteAs(operand, code.FromField, string(name))
	}
}

func (g *generator) noteAs(register int, origin code.Origin, name string) {
	g.info.Notes = append(g.info.Notes, code.Note{Name: name, Place: g.latest, Register: uint8(register), Origin: origin})
}
