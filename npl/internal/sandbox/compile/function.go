package compile

import (
	"hash/maphash"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/syntax"
)

const (
	// maxRegisters is the reference's limit, and fits an operand.
	maxRegisters = 250
	// maxHeight bounds recursion on chains such as a+b+c+..., which do not nest
	// in the source.
	maxHeight = 10_000
	// listBatch is how many items of a constructor are stored at once.
	listBatch = 32
	// shortString is the length up to which comparing takes one instruction's time.
	shortString = 16

	// The sizes of the parts of a prototype, for Program.Bytes.
	protoBytes, wordBytes, constantBytes, noteBytes = 360, 6, 32, 24
)

var digestSeed = maphash.MakeSeed()

// Chunk compiles source, which is a file's unless dynamic is set. An error is a
// *syntax.Error.
func Chunk(path, source string, dynamic bool) (program *code.Program, err error) {
	tree, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	defer syntax.Recover(&err)
	made := &code.Program{Path: path, Bytes: int64(len(path)), Digest: maphash.String(digestSeed, source), Dynamic: dynamic}
	generate(made, tree, 0)
	if dynamic {
		// The script chose this name, and must not pass for a file by it.
		name := "[" + path + "]"
		for _, proto := range made.Protos {
			proto.SourceName = name
		}
	}
	return made, nil
}

// generator makes the code of one function.
type generator struct {
	emitter
	proto     *lua.FunctionProto
	info      *code.Info
	tree      *syntax.Function
	constants map[constantKey]int
	locals    int   // registers below it hold variables
	free      int   // registers from it on are unused
	breaks    []int // of the innermost loop
	height    int
}

// constantKey tells 0 from -0, which are equal as values.
type constantKey struct {
	value    lua.LValue
	negative bool
}

func generate(program *code.Program, tree *syntax.Function, height int) *generator {
	g := &generator{
		proto: &lua.FunctionProto{
			SourceName: program.Path, LineDefined: tree.Line, LastLineDefined: tree.EndLine,
			NumParameters: uint8(len(tree.Params)), NumUpvalues: uint8(len(tree.Upvalues)),
		},
		info: &code.Info{Program: program, Index: len(program.Protos)},
		tree: tree, constants: map[constantKey]int{}, emitter: emitter{line: max(tree.Line, 1)}, height: height,
	}
	program.Protos = append(program.Protos, g.proto)
	g.reserve(len(tree.Params))
	g.activate(tree.Params...)
	if tree.Variadic {
		g.proto.IsVarArg = lua.VarArgIsVarArg
		g.arg()
	}
	g.block(tree.Body)
	g.line = max(tree.EndLine, 1)
	g.native(lua.OP_RETURN, 0, 1, 0)
	g.finish()
	return g
}

// arg sets up 5.1's implicit local, which is nil in a function that uses "...".
func (g *generator) arg() {
	if v := g.tree.Arg; v != nil && v.Used {
		if g.tree.UsesVarargs {
			g.push(syntax.Nil{})
		} else {
			g.op(code.PackArg, g.reserve(1), 0, 0)
		}
		g.activate(v)
	}
}

func (g *generator) finish() {
	p := g.proto
	p.NumUsedRegisters++ // gopher-lua drops a frame's last register in a tail call
	p.Constants = exact(append(p.Constants, g.info))
	p.Code, p.DbgSourcePositions = code.Assemble(g.instructions, g.ops, g.ends), exact(g.lines)
	p.FunctionPrototypes, g.info.Notes = exact(p.FunctionPrototypes), exact(g.info.Notes)
	g.info.Program.Bytes += int64(protoBytes + wordBytes*len(p.Code) +
		constantBytes*len(p.Constants) + noteBytes*len(g.info.Notes))
}

func exact[T any](s []T) []T { return append(make([]T, 0, len(s)), s...) }

func (g *generator) fail(message string) { panic(&syntax.Error{Line: g.line, Message: message}) }

func (g *generator) deeper() {
	if g.height++; g.height > maxHeight {
		g.fail("expression is too long")
	}
}

// reserve returns the first of n fresh registers.
func (g *generator) reserve(n int) int {
	if g.free += n; g.free > maxRegisters {
		g.fail("function or expression too complex")
	}
	g.proto.NumUsedRegisters = max(g.proto.NumUsedRegisters, uint8(g.free))
	return g.free - n
}

// activate makes the next registers, which hold their values, into variables.
func (g *generator) activate(variables ...*syntax.Variable) {
	for _, v := range variables {
		v.Register = g.locals
		if g.locals++; inCell(v) {
			g.op(code.NewCell, v.Register, 0, 0)
		}
	}
}

func inCell(v *syntax.Variable) bool { return v.Captured && v.Assigned }

func (g *generator) constant(v lua.LValue) int {
	n, _ := v.(lua.LNumber)
	key := constantKey{v, math.Signbit(float64(n))}
	index, known := g.constants[key]
	if !known {
		if index = len(g.proto.Constants); index > code.MaxWide {
			g.fail("constant table overflow")
		}
		g.constants[key] = index
		g.proto.Constants = append(g.proto.Constants, v)
		s, _ := v.(lua.LString)
		g.info.Program.Bytes += int64(len(s))
	}
	return index
}

func (g *generator) closure(f *syntax.Function, to int) {
	inner := generate(g.info.Program, f, g.height)
	inner.info.Captures = make([]code.Capture, len(f.Upvalues))
	for i, v := range f.Upvalues {
		capture := &inner.info.Captures[i]
		*capture = code.Capture{Name: v.DistinctName(), Outermost: v.Outermost, InRegister: true, Index: uint8(v.Register)}
		g.info.Program.Bytes += noteBytes + int64(len(capture.Name))
		for j, outer := range g.tree.Upvalues {
			if outer == v {
				capture.InRegister, capture.Index = false, uint8(j)
			}
		}
	}
	if len(g.proto.FunctionPrototypes) > code.MaxWide {
		g.fail("too many functions")
	}
	g.op(code.Closure, to, len(g.proto.FunctionPrototypes), 0)
	g.proto.FunctionPrototypes = append(g.proto.FunctionPrototypes, inner.proto)
}
