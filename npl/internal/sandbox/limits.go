package sandbox

import "paranode/npl/internal/sandbox/machine"

const (
	// DefaultInstructions lets a loop of an operation or two go round twenty
	// million times, and stops a runaway in a second or two.
	DefaultInstructions = 100_000_000
	// DefaultMemory keeps a process under 1 GiB when a script fills it, garbage
	// and the census included.
	DefaultMemory = 192 << 20
)

// Limits bounds a VM. A zero field means the default.
type Limits struct {
	Instructions int64 // for each Run; work that is not one step costs as many as it takes
	Memory       int64 // bytes that the VM's values may keep alive
}

// Limit names a budget.
type Limit = machine.Limit

// The budgets. Only running out of depth is an error that scripts can catch.
const (
	NoLimit          = machine.NoLimit
	InstructionLimit = machine.InstructionLimit
	MemoryLimit      = machine.MemoryLimit
	DepthLimit       = machine.DepthLimit
	OutputLimit      = machine.OutputLimit
)
