package code

const (
	// MaxPrelude bounds how much is done between two looks at the budget.
	MaxPrelude = 64
	// Itself is the step that stands for an instruction, after its prelude's.
	Itself = 1<<lengthBits - 1

	lengthBits = 7
)

// Assemble lays out a prototype's Code: the instructions, which are all that
// gopher-lua reaches; then the Ops; then, backwards from the end, where each
// instruction's prelude is. ends[pc] counts the Ops up to that instruction.
func Assemble(instructions, ops []Word, ends []int) []uint32 {
	words := make([]uint32, 2*len(instructions)+len(ops))
	for i, op := range ops {
		words[len(instructions)+i] = uint32(op)
	}
	start := 0
	for pc, instruction := range instructions {
		words[pc] = uint32(instruction)
		if length := ends[pc] - start; length > 0 {
			words[len(words)-1-pc] = uint32((len(instructions)+start)<<lengthBits | length)
		}
		start = ends[pc]
	}
	return words
}

// HasPrelude reports whether Ops come before the instruction at pc.
func HasPrelude(words []uint32, pc int) bool { return words[len(words)-1-pc] != 0 }

// Prelude returns the Ops that come before the instruction at pc.
func Prelude(words []uint32, pc int) []uint32 {
	place := words[len(words)-1-pc]
	return words[place>>lengthBits:][:place&Itself]
}

// Place orders the steps of a function: each instruction's prelude, then Itself.
func Place(pc, step int) int32 { return int32(pc<<lengthBits | step) }
