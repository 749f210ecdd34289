package sandbox

import lua "github.com/yuin/gopher-lua"

// Site gives the place of the innermost Lua code that is running, or a line of 0.
func (vm *VM) Site() (path string, line int) { return vm.machine.Site() }

// Weigh gives the live memory between Runs, looking at no more than most values.
func (vm *VM) Weigh(most int64) int64 { return vm.machine.Weigh(most) }

// Peek gives a copy of a sleeper's values that is only for showing: its functions are
// hollow, and past about most bytes so are its tables, which cut reports.
func (vm *VM) Peek(f *Frozen, most int) (values []lua.LValue, cut bool) {
	return f.Peek(vm.machine, most)
}
