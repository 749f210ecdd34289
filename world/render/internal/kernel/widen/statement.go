package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"math"
	"slices"
)

// A value is what an expression comes to: a *step, a place, the fields of a
// struct or the results of a call, a laneIndex, or an int known by now.
type value any

type (
	tuple []value
	// laneIndex is the kernel's argument plus so much.
	laneIndex int
)

// A translator turns one kernel into a program.
type translator struct {
	*source
	pool      *constants
	program   []*step
	variables map[types.Object]value
	// known holds the vectors that need not be made again.
	known map[string]*step
	// mask is the lanes that the enclosing ifs let through, or nil for all.
	mask      *step
	labels    int
	mostLanes int64
	at        token.Pos
	err       error
}

func translate(s *source, f *ast.FuncDecl, pool *constants) (t *translator) {
	t = &translator{source: s, pool: pool, variables: map[types.Object]value{}, known: map[string]*step{}, mostLanes: math.MaxInt32}
	defer func() {
		// Whatever is outside the subset fails a type assertion or panics by name.
		if cause := recover(); cause != nil {
			t.err = fmt.Errorf("%v: this cannot be widened: %v", s.positions.Position(t.at), cause)
		}
	}()
	t.inline(f, tuple{place{}, laneIndex(0)})
	return t
}

func (t *translator) inline(f *ast.FuncDecl, args tuple) value {
	fields := f.Type.Params.List
	if f.Recv != nil {
		fields = slices.Concat(f.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			t.variables[t.info.Defs[name]], args = args[0], args[1:]
		}
	}
	body := f.Body.List
	last, returns := body[len(body)-1].(*ast.ReturnStmt)
	if !returns {
		t.block(body)
		return nil
	}
	t.block(body[:len(body)-1])
	results := t.values(last.Results)
	if len(results) == 1 {
		return results[0]
	}
	return results
}

func (t *translator) block(statements []ast.Stmt) {
	for _, statement := range statements {
		t.at = statement.Pos()
		switch s := statement.(type) {
		case *ast.AssignStmt:
			t.assignment(s)
		case *ast.ExprStmt:
			t.value(s.X)
		case *ast.IfStmt:
			t.branch(s)
		case *ast.RangeStmt:
			for i := range t.value(s.X).(int) {
				t.assign(s.Key, i)
				t.block(s.Body.List)
			}
		case *ast.DeclStmt:
			if s.Decl.(*ast.GenDecl).Tok != token.CONST {
				panic("a declaration")
			}
		default:
			panic("a statement of this kind")
		}
	}
}

func (t *translator) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		t.assign(s.Lhs[0], t.binary(s.Tok-token.ADD_ASSIGN+token.ADD, s.Lhs[0], s.Rhs[0]))
		return
	}
	values := t.values(s.Rhs)
	if len(values) < len(s.Lhs) {
		values = values[0].(tuple)
	}
	for i, target := range s.Lhs {
		t.assign(target, values[i])
	}
}

func (t *translator) assign(target ast.Expr, v value) {
	if name, ok := target.(*ast.Ident); ok {
		t.variables[t.info.ObjectOf(name)] = v
		return
	}
	t.store(t.reference(target).(place), v.(*step))
}

// branch runs the body for all lanes, unless none wants it, and keeps what it
// changes in those that do.
func (t *translator) branch(s *ast.IfStmt) {
	if s.Else != nil {
		panic("an else")
	}
	if s.Init != nil {
		t.block([]ast.Stmt{s.Init})
	}
	outer, mask := t.mask, t.value(s.Cond).(*step)
	if outer != nil {
		mask = t.operate("VPAND", mask, outer)
	}
	t.labels++
	label, fork := fmt.Sprint("skip", t.labels), len(t.program)
	variables, known := maps.Clone(t.variables), maps.Clone(t.known)
	t.emit(&step{text: "VTESTPS %0, %0; JEQ " + label, args: []*step{mask}, effect: true, forks: true})
	t.mask = mask
	t.block(s.Body.List)
	for _, name := range slices.SortedFunc(maps.Keys(variables), func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		// Those of functions that were inlined earlier are out of scope.
		if name.Parent() != nil && name.Parent().Contains(s.Pos()) {
			variables[name] = t.merge(variables[name], t.variables[name], fork)
		}
	}
	t.emit(&step{text: label + ":", effect: true, joins: true})
	t.mask, t.variables, t.known = outer, variables, known
}

// merge gives a variable that a branch has changed one home for both ways.
func (t *translator) merge(before, after value, fork int) value {
	if fields, ok := before.(tuple); ok {
		merged := make(tuple, len(fields))
		for i := range fields {
			merged[i] = t.merge(fields[i], after.(tuple)[i], fork)
		}
		return merged
	}
	if before == after {
		return before
	}
	merged := &step{}
	keep := func(v *step) *step {
		return &step{text: "VMOVDQU %0, %h", args: []*step{v}, effect: true, merged: merged}
	}
	t.emit(keep(t.pick(t.mask, after.(*step), before.(*step))))
	t.program = slices.Insert(t.program, fork, keep(before.(*step)))
	return merged
}
