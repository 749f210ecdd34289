package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// argumentOf gives that of a call of the named function, and nil for anything else.
func argumentOf(name string, e ast.Expr) ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok && types.ExprString(call.Fun) == name {
		return call.Args[0]
	}
	return nil
}

// skippable emits a test of a mask that jumps, and then what body emits.
func (t *translator) skippable(jump string, mask *step, body func(fork int)) {
	t.labels++
	label, fork, known := fmt.Sprint("skip", t.labels), len(t.program), maps.Clone(t.known)
	t.emit(&step{text: jump + " " + label, args: []*step{mask}, effect: true, forks: true})
	body(fork)
	t.emit(&step{text: label + ":", effect: true, joins: true})
	t.known = known
}

// fork emits the rest of a kernel twice: for an index that is the same in all
// lanes, when a record need not be gathered, and for one that is not.
func (t *translator) fork(index *step, rest []ast.Stmt) {
	if t.depth > 0 {
		panic("oftenAlike within an if")
	}
	same, variables := t.operate("VPCMPEQD", index, t.compute("VPXOR Y15, Y15, Y15; VPERMD %0, Y15, %d", index)), maps.Clone(t.variables)
	t.skippable("VMOVMSKPS %0, AX; CMPB AX, $0xff; JNE", same, func(int) {
		t.alike = index
		t.block(rest)
		t.emit(&step{text: "JMP done", effect: true})
	})
	t.alike, t.variables = nil, variables
	t.block(rest)
	t.emit(&step{text: "done:", effect: true, joins: true})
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
	loose := argumentOf("some", s.Cond)
	outer, mask := t.mask, t.value(cmp.Or(loose, s.Cond)).(*step)
	if outer != nil {
		mask = t.operate("VPAND", mask, outer)
	}
	variables := maps.Clone(t.variables)
	t.skippable("VTESTPS %0, %0; JEQ", mask, func(fork int) {
		if loose == nil {
			t.mask = mask
		}
		t.depth++
		t.block(s.Body.List)
		for _, name := range slices.SortedFunc(maps.Keys(variables), func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
			// Those of functions that were inlined earlier are out of scope.
			if name.Parent() != nil && name.Parent().Contains(s.Pos()) {
				variables[name] = t.merge(variables[name], t.variables[name], fork)
			}
		}
		t.depth--
	})
	t.mask, t.variables = outer, variables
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
