package npl

import (
	"errors"
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// guest is someone else's file, run by a neuron in a VM of its own. It has Lua
// and the calls that it was handed, and only data passes between the two.
type guest struct {
	name   string
	vm     *sandbox.VM
	env    *lua.LTable
	memory int64
	// calls are the host's functions.
	calls  []lua.LValue
	handed int
	// host is the thread that waits for the guest; nil while it is not running.
	host *lua.LState
	// billed is how much of the running call its host has paid for.
	billed int64
	// timers are those of a Guest. Some may have ended.
	timers []*timer
}

// heldGuest is the Value of a script's handle on one.
type heldGuest struct{ *guest }

// Held reserves all the memory that the guest may use from its host's.
func (v heldGuest) Held(visit func(lua.LValue)) int64 {
	visitAll(visit, v.calls...)
	return v.memory
}

// nplGuest is NPL.guest(address, calls [, {instructions, memory, seed, libraries}]). It
// runs the file's top level and returns the guest, or nil and the error.
func (g *Group) nplGuest(L *lua.LState) int {
	calls := L.OptTable(2, sandbox.NewTable(0, 0))
	options := L.OptTable(3, sandbox.NewTable(0, 0))
	option := func(name string, usual, least, most int64) int64 {
		v := options.RawGetString(name)
		if v == lua.LNil {
			return min(usual, most)
		}
		number, ok := v.(lua.LNumber)
		if !ok || !(float64(number) >= float64(least) && float64(number) <= float64(most)) {
			L.ArgError(3, fmt.Sprintf("%s must be a number from %d to %d", name, least, most))
		}
		return int64(number)
	}
	own := g.cfg.Limits
	limits := sandbox.Limits{
		Instructions: option("instructions", max(own.Instructions/guestBudgetShare, 1), 1, own.Instructions),
		Memory:       option("memory", guestMemory, minGuestMemory, own.Memory/2),
	}
	seed := option("seed", 0, 0, 1<<53)
	g.vm.Charge(L, guestStartCost, 0)
	home, path, err := g.findFile(L)
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	v := &guest{name: g.nameOf(home, path), memory: limits.Memory}
	source, err := home.files.ReadFile(g.ctx, path, min(maxScript, limits.Memory/guestSourceShare))
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	g.vm.Charge(L, compileCost*int64(len(source)), limits.Memory)
	if top := g.innermost(); top != nil && home == g.cfg.Namespace {
		top.ranGuest(path, source)
	}
	program, err := sandbox.Compile(v.name, source)
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	// It prints only if it is handed print.
	g.openGuest(v, limits.Instructions, uint64(seed), nil)
	v.env = v.vm.NewEnv()
	g.handOverAll(L, v, calls, v.env, 0)
	if err := g.lendLibraries(L, v, options.RawGetString("libraries")); err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	if _, err := g.runGuest(L, v, v.vm.Load(program, v.env)); err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	return push(L, &lua.LUserData{Value: heldGuest{v}, Metatable: g.types.guest})
}

// openGuest gives a guest its VM, which has no globals yet.
func (g *Group) openGuest(v *guest, instructions int64, seed uint64, print func(string)) {
	v.vm = sandbox.New(sandbox.Config{
		Limits: sandbox.Limits{Instructions: instructions, Memory: v.memory},
		Seed:   seed, Now: guestDate, Interrupt: g.interrupt, Print: print, Roots: v.roots,
	})
}

func (v *guest) roots(visit func(lua.LValue)) (bytes int64) {
	visit(v.env)
	for _, t := range v.timers {
		bytes += t.Held(visit)
	}
	return bytes
}

// crowded says why the guest must be closed, if it is over its memory.
func (v *guest) crowded() error {
	if !v.vm.Crowded() {
		return nil
	}
	return &sandbox.Error{Path: v.name, Line: 1, Limit: sandbox.MemoryLimit,
		Message: fmt.Sprintf("the guest is over its memory limit of %d KiB", v.memory>>10)}
}

func (g *Group) runGuest(L *lua.LState, v *guest, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	if len(g.guests) >= maxGuestDepth {
		return nil, fmt.Errorf("limit of %d guests within each other reached", maxGuestDepth)
	}
	for _, outer := range g.guests {
		g.vm.Charge(L, outer.unbilled(), 0)
	}
	v.host, v.billed, g.guests = L, 0, append(g.guests, v)
	results, err := v.vm.Eval(fn, args...)
	v.host, g.guests = nil, g.guests[:len(g.guests)-1]
	used := v.unbilled()
	if over := v.crowded(); over != nil {
		err = fmt.Errorf("%w, and was closed", over)
		v.close()
	}
	g.vm.Charge(L, used+sendCost, 0)
	return results, err
}

func (v *guest) unbilled() int64 {
	before := v.billed
	v.billed = v.vm.Used()
	return v.billed - before
}

// guestCall is guest:call(name, ...). Like pcall it returns true and the
// results of the guest's global function, or false and the error.
func (g *Group) guestCall(L *lua.LState) int {
	v, name := checkGuest(L), g.Text(L, 2)
	args, size, err := copyValues(arguments(L, 3))
	g.vm.Charge(L, 2*copyCost(size), 0)
	switch {
	case err != nil:
		L.RaiseError("%s", err.Error())
	case v.vm == nil:
		err = errors.New("the guest is closed")
	case v.host != nil:
		err = errors.New("the guest is running already")
	case v.env.RawGetString(name).Type() != lua.LTFunction:
		err = fmt.Errorf("%s has no global function %.100s", v.name, name)
	default:
		v.vm.Allocated(size.Weight())
		if args, err = g.runGuest(L, v, v.env.RawGetString(name), args...); err == nil {
			args, size, err = copyValues(args)
			g.vm.Charge(L, copyCost(size), size.Weight())
		}
	}
	if err != nil {
		return push(L, lua.LFalse, lua.LString(err.Error()))
	}
	return push(L, lua.LTrue) + push(L, args...)
}

func guestClose(L *lua.LState) int {
	v := checkGuest(L)
	if v.host != nil {
		L.RaiseError("the guest is running: close it after its call returns")
	}
	v.close()
	return 0
}

func (v *guest) close() {
	if v.vm != nil {
		v.vm.Close()
	}
	*v = guest{name: v.name}
}

func checkGuest(L *lua.LState) *guest {
	v, ok := L.CheckUserData(1).Value.(heldGuest)
	if !ok {
		L.ArgError(1, "guest expected")
	}
	return v.guest
}

// guestDate stands still, so that a guest does the same on every node.
func guestDate() time.Time { return time.Unix(0, 0) }
