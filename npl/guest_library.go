package npl

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// lendLibraries runs built-in libraries inside a guest, and makes each one of its globals.
// A function of the host's would work at the host's cost, on whatever the guest passed it.
func (g *Group) lendLibraries(L *lua.LState, v *guest, given lua.LValue) (err error) {
	const usage = `libraries must be like {decisions = "builtin:decisions"}`
	libraries, ok := given.(*lua.LTable)
	if given == lua.LNil {
		return nil
	} else if !ok {
		L.ArgError(3, usage)
	}
	g.walk(L, libraries, func(global, address lua.LValue) bool {
		text, _ := address.(lua.LString)
		name, builtin := strings.CutPrefix(string(text), builtinPrefix)
		if !builtin || global.Type() != lua.LTString {
			L.ArgError(3, usage)
		}
		source, missing := builtins.files.ReadFile(g.ctx, name+".lua", maxScript)
		if missing != nil {
			L.ArgError(3, fmt.Sprintf("there is no library %.100q", string(text)))
		}
		g.vm.Charge(L, compileCost*int64(len(source)), 0)
		var export lua.LValue
		if export, err = g.runLibrary(L, v, string(text), source); err == nil {
			v.vm.Allocated(recordBytes + sandbox.Set(v.env, global, export))
		}
		return err == nil
	})
	return err
}

// runLibrary gives it only export of the NPL calls.
func (g *Group) runLibrary(L *lua.LState, v *guest, name string, source []byte) (lua.LValue, error) {
	program, err := sandbox.Compile(name, source)
	if err != nil {
		return nil, err
	}
	export := lua.LNil
	env, calls := v.vm.NewEnv(), sandbox.NewTable(0, 1)
	setField(calls, "export", v.vm.State().NewFunction(func(inside *lua.LState) int {
		export = inside.OptTable(1, sandbox.NewTable(0, 0))
		return push(inside, export)
	}))
	setField(env, "NPL", calls)
	results, err := g.runGuest(L, v, v.vm.Load(program, env))
	if len(results) > 0 {
		export = results[0]
	}
	return export, err
}
