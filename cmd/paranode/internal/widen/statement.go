package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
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
	mask *step
	// alike is an index that is known to be the same in all lanes.
	alike *step
	// depth counts the enclosing ifs.
	depth     int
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
	for i, statement := range statements {
		t.at = statement.Pos()
		switch s := statement.(type) {
		case *ast.AssignStmt:
			if index := argumentOf("oftenAlike", s.Rhs[0]); index != nil {
				t.assign(s.Lhs[0], t.value(index))
				t.fork(t.value(s.Lhs[0]).(*step), statements[i+1:])
				return
			}
			t.assignment(s)
		case *ast.ExprStmt:
			t.value(s.X)
		case *ast.IfStmt:
			t.branch(s)
		case *ast.RangeStmt:
			for turn := range t.value(s.X).(int) {
				t.assign(s.Key, turn)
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
