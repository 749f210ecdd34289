package npl

import (
	"errors"
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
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
	calls []lua.LValue
	// host is the thread that waits for the guest; nil while it is not running.
	host *lua.LState
}

// Held reserves all the memory that the guest may use from its host's.
func (v *guest) Held(visit func(lua.LValue)) int64 {
	visitAll(visit, v.calls...)
	return v.memory
}

// nplGuest is NPL.guest(address, calls [, {instructions, memory, seed}]). It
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
	home, path, err := g.findFile(L)
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	v := &guest{name: path, memory: limits.Memory}
	if home != g.cfg.Namespace {
		v.name += "@" + home.ID
	}
	source, err := home.files.ReadFile(g.ctx, path, min(maxScript, limits.Memory/guestSourceShare))
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	g.vm.Charge(L, guestStartCost+compileCost*int64(len(source)), limits.Memory)
	program, err := sandbox.Compile(v.name, source)
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	v.vm = sandbox.New(sandbox.Config{
		Limits: limits,
		Seed:   uint64(seed),
		Now:    guestDate,
		// A guest prints only if it is handed print.
		Print: func(string) {},
		Roots: func(visit func(lua.LValue)) int64 { visit(v.env); return 0 },
	})
	v.env = v.vm.NewEnv()
	sandbox.Entries(calls, func(name, value lua.LValue) {
		sandbox.Set(v.env, name, g.handOver(L, v, value, 0))
	})
	if _, err := g.runGuest(L, v, v.vm.Load(program, v.env)); err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	return push(L, &lua.LUserData{Value: v, Metatable: g.types.guest})
}

// handOver gives the guest's view of something in the host's table of calls.
func (g *Group) handOver(L *lua.LState, v *guest, value lua.LValue, depth int) lua.LValue {
	g.vm.Charge(L, sendCost, recordBytes)
	switch value := value.(type) {
	case lua.LString, lua.LNumber, lua.LBool:
		return value
	case *lua.LFunction:
		v.calls = append(v.calls, value)
		return v.vm.State().NewFunction(func(inside *lua.LState) int { return g.callHost(inside, v, value) })
	case *lua.LTable:
		if depth < codec.MaxDepth {
			t := sandbox.NewTable(0, 0)
			sandbox.Entries(value, func(key, inner lua.LValue) {
				sandbox.Set(t, g.handOver(L, v, key, depth+1), g.handOver(L, v, inner, depth+1))
			})
			return t
		}
	}
	L.ArgError(2, "a guest can be handed only functions and data, without cycles")
	return nil
}

// callHost runs one of the host's functions for the guest's thread inside.
func (g *Group) callHost(inside *lua.LState, v *guest, fn lua.LValue) int {
	args, size, err := copyValues(arguments(inside, 1))
	v.vm.Charge(inside, sendCost+int64(size.Values), 0)
	if err == nil {
		g.vm.Allocated(size.Weight())
		args, err = g.vm.Protect(v.host, fn, args...)
	}
	if err == nil {
		args, size, err = copyValues(args)
		v.vm.Charge(inside, int64(size.Values), size.Weight())
	}
	if err != nil {
		inside.RaiseError("%s", err.Error())
	}
	return push(inside, args...)
}

func (g *Group) runGuest(L *lua.LState, v *guest, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	g.checkNesting(L)
	g.nesting++
	v.host = L
	results, err := v.vm.Eval(fn, args...)
	v.host = nil
	g.nesting--
	used := v.vm.Used()
	if v.vm.Crowded() {
		err = fmt.Errorf("%s:1: the guest is over its memory limit of %d KiB, and was closed", v.name, v.memory>>10)
		v.close()
	}
	g.vm.Charge(L, used+sendCost, 0)
	return results, err
}

// guestCall is guest:call(name, ...). Like pcall it returns true and the
// results of the guest's global function, or false and the error.
func (g *Group) guestCall(L *lua.LState) int {
	v, name := checkGuest(L), L.CheckString(2)
	args, size, err := copyValues(arguments(L, 3))
	g.vm.Charge(L, int64(size.Values), 0)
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
			g.vm.Charge(L, int64(size.Values), size.Weight())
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
	v, ok := L.CheckUserData(1).Value.(*guest)
	if !ok {
		L.ArgError(1, "guest expected")
	}
	return v
}

// guestDate stands still, so that a guest does the same on every node.
func guestDate() time.Time { return time.Unix(0, 0) }

func arguments(L *lua.LState, first int) []lua.LValue {
	var values []lua.LValue
	for n := first; n <= L.GetTop(); n++ {
		values = append(values, L.Get(n))
	}
	return values
}

// copyValues copies arguments or results for another VM, as one message.
func copyValues(values []lua.LValue) ([]lua.LValue, codec.Size, error) {
	t := sandbox.NewTable(len(values), 0)
	for i, v := range values {
		t.RawSetInt(i+1, v)
	}
	size, err := codec.Measure(t)
	if err != nil {
		return nil, size, fmt.Errorf("only data passes between a guest and its host: %w", err)
	}
	codec.Detach(t)
	copies := make([]lua.LValue, len(values))
	for i := range copies {
		copies[i] = t.RawGetInt(i + 1)
	}
	return copies, size, nil
}
