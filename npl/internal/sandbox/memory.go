package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/freeze"
	"paranode/npl/internal/sandbox/machine"
)

// Charge pays for a Go function's work and memory, before it uses them. It raises
// the error of a limit.
func (vm *VM) Charge(state *lua.LState, instructions, bytes int64) {
	t := machine.Of(state)
	t.Spend(instructions)
	t.Allocate(bytes)
}

// Allocated records memory that Go code has made for the VM, such as a decoded
// message. It never raises.
func (vm *VM) Allocated(bytes int64) { vm.machine.Allocated(bytes) }

// SetMemory changes Limits.Memory.
func (vm *VM) SetMemory(limit int64) { vm.machine.SetMemory(limit) }

// Crowded reports whether live memory is over the limit, and takes a census only
// if one is due. A Run fails for memory only when it has itself allocated a
// sixteenth of the limit, or the VM holds half as much again as it may; short of
// that it is for the caller to let go of something.
func (vm *VM) Crowded() bool { return vm.machine.Crowded() }

// Measure returns the bytes that each holder's values reach and no earlier
// holder's do. It makes the next Crowded take a census.
func (vm *VM) Measure(holders [][]lua.LValue) []int64 { return vm.machine.Measure(holders) }

// Frozen is a sleeping neuron's values. Config.Roots must call its Held.
type Frozen = freeze.Frozen

// Freeze packs what only each candidate reaches; the caller then drops the
// candidate's values. A candidate is one neuron's values, its globals first.
// During the call Config.Roots must report everything but the candidates. The
// result is nil for one whose globals something else reaches, as its own live
// coroutines and userdata do. Call it between Runs.
func (vm *VM) Freeze(candidates [][]lua.LValue) []*Frozen {
	return freeze.All(vm.machine, candidates, func(p *code.Program) bool {
		return !p.Dynamic && (vm.current == nil || vm.current(p.Path, p.Digest))
	})
}

// Thaw rebuilds a candidate's values, once. programs must compile the same
// source again for a path; it is not asked for code that stayed in use.
func (vm *VM) Thaw(f *Frozen, programs func(path string) (*Program, error)) ([]lua.LValue, error) {
	return f.Thaw(vm.machine, func(path string) (*code.Program, error) {
		p, err := programs(path)
		return (*code.Program)(p), err
	})
}
