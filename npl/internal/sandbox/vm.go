package sandbox

import (
	"cmp"
	"math/rand/v2"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/stdlib"
)

// Config describes a VM. Every field is optional.
type Config struct {
	Limits Limits
	Seed   uint64
	// Now is the clock of os.time, os.date and os.clock.
	Now func() time.Time
	// Print takes what one call of print writes, without the newline.
	Print func(line string)
	// Roots visits every Lua value that Go code holds, for the memory census, and
	// returns the bytes held outside the VM. It may be called in the middle of
	// a Run, and must not call the VM.
	Roots func(visit func(lua.LValue)) (extraBytes int64)
	// Current says whether compiling a path again gives the program with that Digest. If it
	// is nil, every file stays as it is.
	Current func(path string, digest uint64) bool
	// Interrupt is asked about every millisecond of a long Run for a reason to
	// end it as if its budget were spent, or "".
	Interrupt func() string
}

// VM is one Lua world.
type VM struct {
	machine *machine.Machine
	random  *rand.PCG
	current func(path string, digest uint64) bool
	types   []objectType
}

// New makes a VM with the standard library.
func New(c Config) *VM {
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Print == nil {
		c.Print = func(string) {}
	}
	m := machine.New(machine.Config{
		Instructions: cmp.Or(c.Limits.Instructions, DefaultInstructions),
		Memory:       cmp.Or(c.Limits.Memory, DefaultMemory),
		Roots:        c.Roots,
		Interrupt:    c.Interrupt,
	})
	random := rand.NewPCG(c.Seed, 0)
	stdlib.Install(m, stdlib.Config{Random: random, Now: c.Now, Print: c.Print})
	return &VM{machine: m, random: random, current: c.Current}
}

// Random is the generator behind math.random.
func (vm *VM) Random() *rand.PCG { return vm.random }

// NewTracker makes what follows the VM's state through reloads and checkpoints.
func (vm *VM) NewTracker() *keep.Tracker { return keep.NewTracker(vm.machine) }

// Close releases the VM's caches. It has no goroutine or file to end.
func (vm *VM) Close() { vm.machine.Release() }

// State is for making tables, functions and userdata outside a Run.
func (vm *VM) State() *lua.LState { return vm.machine.Main().L }

// Run calls fn as one activation, with a fresh budget of instructions. An error
// is an *Error, after which the VM is as usable as before.
func (vm *VM) Run(fn lua.LValue, args ...lua.LValue) error {
	return asError(vm.machine.Run(fn, args, 0))
}

// Eval is Run, keeping the results.
func (vm *VM) Eval(fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	state := vm.machine.Current().L
	top := state.GetTop()
	err := asError(vm.machine.Run(fn, args, lua.MultRet))
	return popResults(state, top), err
}

// Protect is a protected call from a Go function inside a Run, on that Run's
// budget. A budget that is spent stays spent, and the Run fails too.
func (vm *VM) Protect(state *lua.LState, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	top := state.GetTop()
	err := asError(machine.Of(state).Protect(fn, args, lua.MultRet))
	return popResults(state, top), err
}

func popResults(state *lua.LState, top int) (results []lua.LValue) {
	for i := top + 1; i <= state.GetTop(); i++ {
		results = append(results, state.Get(i))
	}
	state.SetTop(top)
	return results
}

// Used is how many instructions the current or latest Run has spent.
func (vm *VM) Used() int64 { return vm.machine.Used() }
