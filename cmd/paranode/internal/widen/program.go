package main

import (
	"fmt"
	"slices"
	"strings"
)

// lanes is how many numbers a register holds.
const lanes = 8

// A step is an instruction or a few, and stands for the vector that it makes.
type step struct {
	// text has %d for the result's register, %x for its lower half, and %0 to %2
	// for the arguments. %m is the first, where that may be read from memory.
	text string
	args []*step
	// records, if not nil, must be in R8 to R15, as offsets from DX.
	records *records
	// fixed says that it is the same for all lanes, and so is done before the first.
	fixed bool
	// effect says that it makes no vector, and is kept anyway.
	effect bool
	// forks is a jump forward, and joins the place where one lands.
	forks, joins bool
	// merged, if not nil, is the vector whose home %h stands for.
	merged *step
	// home is where the vector is in memory, once it is.
	home string
}

// records is a pointer in each lane, to an element of an array or a slice.
type records struct {
	// at is where that is in the receiver.
	at    int64
	slice bool
	// alike says that all the lanes have the same, so only the first is needed.
	alike bool
	// offsets are in bytes, and size is how many may be read there.
	offsets *step
	size    int64
}

// needs lists the vectors that a step reads.
func (s *step) needs() []*step {
	if s.records != nil {
		return append(slices.Clone(s.args), s.records.offsets)
	}
	return s.args
}

// prune drops the steps that no effect depends on.
func prune(program []*step) []*step {
	needed := map[*step]bool{}
	for _, s := range slices.Backward(program) {
		if needed[s] = needed[s] || s.effect && (s.merged == nil || needed[s.merged]); needed[s] {
			for _, arg := range s.needs() {
				needed[arg] = true
			}
		}
	}
	return slices.DeleteFunc(program, func(s *step) bool { return !needed[s] })
}

// constants are the vectors that all kernels share.
type constants [][lanes]uint32

func (c *constants) vector(v [lanes]uint32) *step {
	if !slices.Contains(*c, v) {
		*c = append(*c, v)
	}
	return &step{fixed: true, home: fmt.Sprintf("constants<>+%d(SB)", 4*lanes*slices.Index(*c, v))}
}

func (c *constants) each(bits uint32) *step {
	return c.vector([lanes]uint32(slices.Repeat([]uint32{bits}, lanes)))
}

func (c *constants) data() string {
	var text strings.Builder
	text.WriteString("\n")
	for i, v := range *c {
		for j := 0; j < lanes; j += 2 {
			fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, $0x%08x%08x\n", 4*(lanes*i+j), v[j+1], v[j])
		}
	}
	return text.String() + fmt.Sprintf("GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*lanes*len(*c))
}
