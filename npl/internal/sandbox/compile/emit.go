package compile

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

// maxRun bounds how much is done between two looks at the budget.
const maxRun = 64

func (g *generator) word(w code.Word) int {
	g.proto.Code = append(g.proto.Code, uint32(w))
	g.proto.DbgSourcePositions = append(g.proto.DbgSourcePositions, g.line)
	return len(g.proto.Code) - 1
}

// native emits one of gopher-lua's instructions.
func (g *generator) native(opcode, a, b, c int) int {
	g.run = -1
	return g.word(code.Make(opcode, a, b, c))
}

// op adds an Op to the open run. A run stays on one line, since to gopher-lua
// it is one instruction.
func (g *generator) op(op, a, b, c int) {
	if g.run < 0 || g.proto.DbgSourcePositions[g.run] != g.line || len(g.proto.Code)-g.run > maxRun {
		g.run = g.word(code.Make(lua.OP_JMP, code.RunMark, code.MaxJump, 0))
	}
	g.extendRun(code.Make(op, a, b, c))
}

func (g *generator) extendRun(w code.Word) {
	g.word(w)
	g.proto.Code[g.run]++
}

// label returns the place of the next instruction, as a target for jumps.
func (g *generator) label() int {
	g.run = -1
	return len(g.proto.Code)
}

// jump emits a jump for aim to complete.
func (g *generator) jump() int { return g.native(lua.OP_JMP, 0, 0, 0) }

func (g *generator) aim(target int, jumps ...int) {
	for _, from := range jumps {
		distance := target - from - 1
		if distance > code.MaxJump || distance < -code.MaxJump {
			g.fail("control structure too long")
		}
		g.proto.Code[from] |= uint32(distance + code.MaxJump)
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
	case syntax.Local:
		g.noteAs(operand, code.FromLocal, e.Name)
	case syntax.Upvalue:
		g.noteAs(operand, code.FromUpvalue, e.Name)
	case *syntax.Global:
		g.noteAs(operand, code.FromGlobal, e.Name)
	case *syntax.Index:
		name, literal := e.Key.(syntax.String)
		if !literal {
			name = "?"
		}
		g.noteAs(operand, code.FromField, string(name))
	}
}

func (g *generator) noteAs(register int, origin code.Origin, name string) {
	pc := int32(len(g.proto.Code) - 1)
	g.info.Notes = append(g.info.Notes, code.Note{Name: name, PC: pc, Register: uint8(register), Origin: origin})
}
