package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

// instructions holds the one for an operator or a function, by the first letter of
// its first argument's type.
var instructions = map[string]string{
	"f+": "VADDPS", "f-": "VSUBPS", "f*": "VMULPS", "f/": "VDIVPS", "flesser": "VMINPS", "fgreater": "VMAXPS",
	"f==": "VCMPPS $0,", "f<": "VCMPPS $1,", "f<=": "VCMPPS $2,", "f!=": "VCMPPS $4,", "f>=": "VCMPPS $13,", "f>": "VCMPPS $14,",
	"froot": "VSQRTPS", "ffloor": "VROUNDPS $9,", "fint32": "VCVTTPS2DQ", "ifloat32": "VCVTDQ2PS",
	"i+": "VPADDD", "i-": "VPSUBD", "i*": "VPMULLD", "i&": "VPAND", "i|": "VPOR", "i^": "VPXOR", "i==": "VPCMPEQD",
	"u+": "VPADDD", "u-": "VPSUBD", "u*": "VPMULLD", "u&": "VPAND", "u|": "VPOR", "u^": "VPXOR", "u==": "VPCMPEQD",
	"i>": "VPCMPGTD", "imin": "VPMINSD", "imax": "VPMAXSD", "b&&": "VPAND", "b||": "VPOR",
	"i<<": "VPSLLVD", "u<<": "VPSLLVD", "i>>": "VPSRAVD", "u>>": "VPSRLVD",
}

var commutes = map[string]bool{"VADDPS": true, "VMULPS": true, "VPADDD": true, "VPMULLD": true, "VPAND": true, "VPOR": true}

// unchanged are the functions that only give the same bits another type.
var unchanged = map[string]bool{"iuint32": true, "uint32": true, "fbitsOf": true}

func (t *translator) emit(s *step) *step {
	t.program = append(t.program, s)
	return s
}

// compute makes a vector from others, unless that has been done.
func (t *translator) compute(text string, args ...*step) *step {
	key := text
	for _, arg := range args {
		key += fmt.Sprintf(" %p", arg)
	}
	if t.known[key] == nil {
		varies := slices.ContainsFunc(args, func(arg *step) bool { return !arg.fixed })
		t.known[key] = t.emit(&step{text: text, args: args, fixed: !varies && !strings.Contains(text, "SI")})
	}
	return t.known[key]
}

func (t *translator) operate(instruction string, a, b *step) *step {
	if a.fixed && commutes[instruction] {
		a, b = b, a // only the second may be read from memory
	}
	return t.compute(instruction+" %m, %1, %d", b, a)
}

func (t *translator) pick(mask, a, b *step) *step {
	return t.compute("VBLENDVPS %2, %m, %1, %d", a, b, mask)
}

func (t *translator) not(mask *step) *step {
	return t.operate("VPXOR", mask, t.pool.each(math.MaxUint32))
}

func (t *translator) letter(e ast.Expr) string {
	return types.Default(t.info.TypeOf(e)).Underlying().String()[:1]
}

func instruction(key string) string {
	if instructions[key] == "" {
		panic("the operation " + key)
	}
	return instructions[key]
}

func (t *translator) values(expressions []ast.Expr) (all tuple) {
	for _, e := range expressions {
		all = append(all, t.value(e))
	}
	return all
}

func (t *translator) value(expression ast.Expr) value {
	if known := t.info.Types[expression]; known.Value != nil {
		return t.constant(known)
	}
	switch e := ast.Unparen(expression).(type) {
	case *ast.BinaryExpr:
		return t.binary(e.Op, e.X, e.Y)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.reference(e.X)
		case token.NOT:
			return t.not(t.value(e.X).(*step))
		}
		panic("the operator " + e.Op.String())
	case *ast.CompositeLit:
		return t.values(e.Elts)
	case *ast.CallExpr:
		return t.call(e)
	case *ast.Ident:
		return t.variables[t.info.ObjectOf(e)]
	}
	v := t.reference(expression)
	if p, ok := v.(place); ok {
		return t.load(p, t.info.TypeOf(expression))
	}
	return v
}

func (t *translator) constant(c types.TypeAndValue) value {
	kind := types.Default(c.Type).Underlying().(*types.Basic).Kind()
	if kind == types.Float32 {
		f, _ := constant.Float32Val(c.Value)
		return t.pool.each(math.Float32bits(f))
	}
	n, _ := constant.Int64Val(constant.ToInt(c.Value))
	if kind == types.Int {
		return int(n)
	}
	return t.pool.each(uint32(n))
}

func (t *translator) binary(op token.Token, x, y ast.Expr) value {
	left, right, letter := t.value(x), t.value(y), t.letter(x)
	if n, ok := right.(int); ok {
		if lane, ok := left.(laneIndex); ok && op == token.ADD {
			return lane + laneIndex(n)
		}
		if m, ok := left.(int); ok && op == token.MUL {
			return m * n
		}
		right = t.pool.each(uint32(n))
	}
	a, b := left.(*step), right.(*step)
	if count := t.info.Types[y].Value; count != nil && (op == token.SHL || op == token.SHR) {
		return t.compute(fmt.Sprintf("%sD $%v, %%0, %%d", instruction(letter + op.String())[:5], count), a)
	}
	if letter != "f" {
		switch op {
		case token.NEQ:
			return t.not(t.operate(instruction(letter+"=="), a, b))
		case token.LSS:
			return t.operate(instruction(letter+">"), b, a)
		case token.GEQ:
			return t.not(t.operate(instruction(letter+">"), b, a))
		}
	}
	return t.operate(instruction(letter+op.String()), a, b)
}

func (t *translator) call(e *ast.CallExpr) value {
	if method, ok := e.Fun.(*ast.SelectorExpr); ok {
		f := t.functions[t.info.Uses[method.Sel]]
		if _, byPointer := f.Recv.List[0].Type.(*ast.StarExpr); !byPointer {
			return t.inline(f, append(tuple{t.value(method.X)}, t.values(e.Args)...))
		}
		receiver := t.reference(method.X).(place)
		if f.Name.Name == "set" {
			t.mark(receiver, t.value(e.Args[1]).(*step))
			return nil
		}
		return t.inline(f, append(tuple{receiver}, t.values(e.Args)...))
	}
	if rest, ok := e.Args[0].(*ast.SliceExpr); ok {
		size := sizes.Sizeof(t.info.TypeOf(e).(*types.Pointer).Elem())
		return t.element(t.reference(rest.X).(place), t.info.TypeOf(rest.X), t.value(rest.Low).(*step), size)
	}
	name, args := e.Fun.(*ast.Ident), t.values(e.Args)
	key := t.letter(e.Args[0]) + name.Name
	switch {
	case key == "bpick":
		return t.pick(args[0].(*step), args[1].(*step), args[2].(*step))
	case key == "uMix":
		return t.mix(args[0].(*step), args[1].(*step), args[2].(*step))
	case key == "fAbs":
		return t.operate("VPAND", args[0].(*step), t.pool.each(math.MaxInt32))
	case key == "iint32":
		return t.number(args[0].(laneIndex))
	case unchanged[key]:
		return args[0]
	case instructions[key] == "":
		return t.inline(t.functions[t.info.Uses[name]], args)
	case len(args) == 1:
		return t.compute(instructions[key]+" %m, %d", args[0].(*step))
	}
	return t.operate(instructions[key], args[0].(*step), args[1].(*step))
}

// mix is kernel.Mix in halves of lanes, which multiply quicker and need fewer masks.
func (t *translator) mix(a, b, weight *step) *step {
	weight = t.operate("VPOR", weight, t.compute("VPSLLD $16, %0, %d", weight))
	rest, even := t.operate("VPSUBW", t.pool.each(0x01000100), weight), t.pool.each(0x00ff00ff)
	sum := func(a, b *step) *step {
		both := t.operate("VPADDW", t.operate("VPMULLW", a, rest), t.operate("VPMULLW", b, weight))
		return t.operate("VPADDW", both, t.pool.each(0x00800080))
	}
	down := func(v *step) *step { return t.compute("VPSRLW $8, %0, %d", v) }
	low, high := sum(t.operate("VPAND", a, even), t.operate("VPAND", b, even)), sum(down(a), down(b))
	return t.operate("VPOR", down(low), t.operate("VPAND", high, t.pool.each(0xff00ff00)))
}

// number is a laneIndex as a vector.
func (t *translator) number(lane laneIndex) *step {
	var counting [lanes]uint32
	for i := range counting {
		counting[i] = uint32(i + int(lane))
	}
	return t.operate("VPADDD", t.compute("VMOVD SI, %x; VPBROADCASTD %x, %d"), t.pool.vector(counting))
}
