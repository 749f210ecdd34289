package main

import (
	"fmt"
	"slices"
	"strings"
)

// An assembler gives a program its registers. DI is the receiver, SI the first
// lane, CX the last, BX the spilled vectors, and AX and Y15 are for any step's use.
type assembler struct {
	text strings.Builder
	// uses holds the steps, by number, that have yet to read each vector.
	uses    map[*step][]int
	held    [15]*step
	records *records
	spilled int
}

func assemble(name string, program []*step) string {
	a := assembler{uses: map[*step][]int{}}
	program = prune(program)
	loop := &step{text: "next:", effect: true, forks: true, joins: true}
	program = slices.Concat(slices.DeleteFunc(slices.Clone(program), func(s *step) bool { return !s.fixed }),
		[]*step{loop}, slices.DeleteFunc(program, func(s *step) bool { return s.fixed }))
	for i, s := range program {
		for _, arg := range s.needs() {
			a.uses[arg] = append(a.uses[arg], i)
		}
	}
	for _, s := range program {
		a.step(s)
	}
	return fmt.Sprintf(`
TEXT ·%s(SB), 0, $%d-16
	MOVQ k+0(FP), DI
	MOVQ n+8(FP), CX
	LEAQ 31(SP), BX
	ANDQ $-32, BX
	XORL SI, SI
%s	ADDQ $8, SI
	CMPQ SI, CX
	JLT next
	VZEROUPPER
	RET
`, name, 4*lanes*(a.spilled+1), a.text.String())
}

func (a *assembler) line(format string, args ...any) {
	fmt.Fprintf(&a.text, "\t"+format+"\n", args...)
}

func (a *assembler) step(s *step) {
	if s.records != nil {
		a.point(s.records)
	}
	var names []string
	for i, arg := range s.args {
		if i == 0 && strings.Contains(s.text, "%m") && !slices.Contains(a.held[:], arg) && !slices.Contains(s.args[1:], arg) {
			names = append(names, "%m", arg.home)
			continue
		}
		name := fmt.Sprint("Y", a.fetch(arg, s))
		names = append(names, fmt.Sprint("%", i), name, "%m", name)
	}
	for _, arg := range s.needs() {
		a.uses[arg] = a.uses[arg][1:]
	}
	for i, v := range a.held {
		if len(a.uses[v]) == 0 {
			a.held[i] = nil
		} else if s.forks {
			a.save(v) // it may not be done later, where the jump could pass it by
		}
	}
	if s.merged != nil {
		names = append(names, "%h", a.house(s.merged))
	}
	if !s.effect {
		i := a.vacate(s)
		a.held[i], names = s, append(names, "%d", fmt.Sprint("Y", i), "%x", fmt.Sprint("X", i))
	}
	if s.joins {
		a.held, a.records = [len(a.held)]*step{}, nil
		a.text.WriteString(s.text + "\n")
		return
	}
	for line := range strings.SplitSeq(strings.NewReplacer(names...).Replace(s.text), "; ") {
		a.line("%s", line)
	}
}

// fetch brings a vector into a register for a step.
func (a *assembler) fetch(v *step, user *step) int {
	i := slices.Index(a.held[:], v)
	if i < 0 {
		i = a.vacate(user)
		a.held[i] = v
		a.line("VMOVDQU %s, Y%d", v.home, i)
	}
	return i
}

// vacate finds a register, if need be that of the vector which is wanted last.
func (a *assembler) vacate(user *step) int {
	last := -1
	for i, v := range a.held {
		if v == nil {
			return i
		}
		if !slices.Contains(user.args, v) && (last < 0 || a.uses[v][0] > a.uses[a.held[last]][0]) {
			last = i
		}
	}
	a.save(a.held[last])
	return last
}

func (a *assembler) house(v *step) string {
	if v.home == "" {
		v.home = fmt.Sprintf("%d(BX)", 4*lanes*a.spilled)
		a.spilled++
	}
	return v.home
}

func (a *assembler) save(v *step) {
	if v.home == "" {
		a.line("VMOVDQU Y%d, %s", slices.Index(a.held[:], v), a.house(v))
	}
}

// point sets DX and R8 to R15.
func (a *assembler) point(r *records) {
	if a.records == r {
		return
	}
	a.save(r.offsets)
	if r.slice {
		a.line("MOVQ %d(DI), DX", r.at)
	} else {
		a.line("LEAQ %d(DI), DX", r.at)
	}
	for lane := 0; lane == 0 || lane < lanes && !r.alike; lane++ {
		a.line("MOVL %d+%s, R%d", 4*lane, r.offsets.home, 8+lane)
	}
	a.records = r
}
