package npl

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// builtinPrefix starts the name of a library that comes with the runtime.
const builtinPrefix = "builtin:"

//go:embed builtin
var builtinFiles embed.FS

var builtins = &Namespace{ID: "builtin", Manifest: &Manifest{}, files: embedded{}}

type embedded struct{}

func (embedded) Find(_ context.Context, path string) (string, error) {
	_, err := fs.Stat(builtinFiles, "builtin/"+path)
	return path, err
}

func (embedded) ReadFile(_ context.Context, path string, _ int64) ([]byte, error) {
	return builtinFiles.ReadFile("builtin/" + path)
}

// findFile finds the script that argument 1 names. A namespace that the node
// does not have yet is fetched while the group waits.
func (g *Group) findFile(L *lua.LState) (home *Namespace, path string, err error) {
	text := g.Text(L, 1)
	g.vm.Charge(L, lookupCost+int64(len(text)), 0)
	if name, ok := strings.CutPrefix(text, builtinPrefix); ok {
		home, path = builtins, name+".lua"
	} else if addr, failed := g.parse(text, g.caller(L)); failed != nil {
		err = errors.New(failed.String())
	} else {
		path = addr.Path
		home, err = g.namespace(addr.Namespace, true)
	}
	if err == nil {
		path, err = home.Script(g.ctx, path)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot load %.200s: %w", text, err)
	}
	return home, path, nil
}

func (g *Group) nplLoad(L *lua.LState) int {
	home, path, err := g.findFile(L)
	if err != nil {
		L.RaiseError("%s", err.Error())
	}
	if home != g.cfg.Namespace && home != builtins {
		g.foreign.hasCode = true
	}
	n := g.neuronAt(home, path)
	if !n.library {
		n.library = true
		g.note(n)
	}
	g.require(L, n)
	if n.export == nil {
		return push(L, lua.LNil)
	}
	return push(L, n.export)
}

// require loads or wakes a neuron within the running activation. In a cycle of
// loads it returns at once, with what the file has exported so far.
func (g *Group) require(L *lua.LState, n *neuron) {
	switch {
	case n.state == unloaded:
		g.loadWithin(L, n)
	case n.state == asleep && !g.wake(n), n.state == suspended:
		L.RaiseError("cannot load %s: %s", n.name, errSuspended.Error())
	case n.broken:
		L.RaiseError("cannot load %s: it failed when it was first loaded", n.name)
	}
}

func (g *Group) loadWithin(L *lua.LState, n *neuron) {
	g.checkNesting(L)
	ok, returned := false, lua.LNil
	defer func() { g.loaded(n, ok, returned) }()
	top, err := g.beginTopLevel(n, func(instructions int64) { g.vm.Charge(L, instructions, 0) })
	if err != nil {
		L.Error(lua.LString(asFault(err, n.name).Error()), 0)
	}
	returned = g.callWithin(L, activation{neuron: n}, top)
	ok = true
}

func (g *Group) checkNesting(L *lua.LState) {
	if g.nesting >= maxNesting {
		g.overrun(L, "limit of %d nested NPL.load and NPL.call reached", maxNesting)
	}
}

// callWithin runs fn as another neuron, on the running activation's budget.
func (g *Group) callWithin(L *lua.LState, a activation, fn lua.LValue, args ...lua.LValue) lua.LValue {
	outer := g.running
	g.nesting++
	g.begin(a)
	defer func() {
		a.neuron.active = false
		g.running = outer
		g.nesting--
	}()
	L.Push(fn)
	L.Call(push(L, args...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

func (g *Group) nplExport(L *lua.LState) int {
	n := g.running.neuron
	if v := L.Get(1); v != lua.LNil {
		n.export = v
	} else if n.export == nil {
		n.export = g.tracker.NewTable(0)
	}
	g.note(n)
	return push(L, n.export)
}
