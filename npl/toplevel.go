package npl

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

// topLevel is one that is running.
type topLevel struct {
	neuron  *neuron
	tracked keep.TopLevel
	// callbacks are the values that it has given the runtime.
	callbacks  []lua.LValue
	migrations []migration
	// timers counts those that it has set of each signature.
	timers map[uint64]uint64
	// declared says that it has called NPL.declare.
	declared bool
}

func (g *Group) innermost() *topLevel {
	if len(g.topLevels) == 0 {
		return nil
	}
	return g.topLevels[len(g.topLevels)-1]
}

// registers says whether it is a top level that gives the runtime these values.
func (g *Group) registers(values ...lua.LValue) bool {
	top := g.innermost()
	if top != nil {
		g.vm.Allocated(fieldBytes * int64(len(values)))
		top.callbacks = append(top.callbacks, values...)
	}
	return top != nil
}

// ranGuest notes a guest's file, an edit of which is one of the top level.
func (top *topLevel) ranGuest(path string, source []byte) {
	n := top.neuron
	if n.guestFiles == nil {
		n.guestFiles = map[string]uint64{}
	}
	n.guestFiles[path] = digestOf(source)
}

func digestOf(source []byte) uint64 {
	sum := sha256.Sum256(source)
	return binary.LittleEndian.Uint64(sum[:])
}

// newRoot gives a library the same in every group if it can, so that a neuron which moves
// between them finds the functions and classes that its state refers to.
func (g *Group) newRoot(n *neuron) uint64 {
	usual := keep.Root(n.name, 0)
	has := func(other *neuron) bool { return other.root == usual }
	if n.library && g.generation > 0 && !slices.ContainsFunc(g.all, has) && !slices.ContainsFunc(g.dormant, has) {
		return usual
	}
	return keep.Root(n.name, g.generation)
}

// beginTopLevel gives the neuron its globals and returns its file as a function.
// pay is told what compiling will cost. loaded must follow.
func (g *Group) beginTopLevel(n *neuron, pay func(instructions int64)) (*lua.LFunction, error) {
	if n.root == 0 {
		n.root, n.random = g.newRoot(n), *g.vm.Random()
		n.late = g.lastRun != nil
	} else {
		*g.vm.Random() = n.random
	}
	g.loads++
	n.state, n.order = loading, g.loads
	g.tracker.Open(n.inputTable(), keep.Part(n.root, "input"))
	g.topLevels = append(g.topLevels, &topLevel{neuron: n, tracked: g.tracker.BeginTopLevel()})
	n.env = g.tracker.NewGlobals(n.root)
	setField(n.env, "input", n.input)
	g.sleep.awake++
	source, err := n.home.files.ReadFile(g.ctx, n.path, maxScript)
	if err != nil {
		return nil, err
	}
	n.digest = digestOf(source)
	pay(compileCost * int64(len(source)))
	program, err := sandbox.Compile(n.name, source)
	if err != nil {
		return nil, err
	}
	n.compiled = program.Digest
	if n.declared, err = readDeclaration(n.name, source); err != nil {
		return nil, err
	}
	g.vm.Allocated(n.declared.Weight())
	return g.vm.Load(program, n.env), nil
}

// loaded records how the neuron's top level ended.
func (g *Group) loaded(n *neuron, ok bool, returned lua.LValue) {
	top := g.innermost()
	g.topLevels = g.topLevels[:len(g.topLevels)-1]
	if n.state == loading {
		n.state, n.broken = awake, !ok
		if n.export == nil && returned != lua.LNil {
			n.export = returned
		}
	}
	top.tracked.End(n.root, n.export, top.callbacks)
	g.planMigrations(n, top.migrations)
	g.note(n)
}

// load runs the neuron's top level as an activation of its own.
func (g *Group) load(n *neuron) bool {
	top, err := g.beginTopLevel(n, func(instructions int64) { g.spend(n, instructions) })
	if err != nil {
		err = loadError{err}
		if g.loaded(n, false, lua.LNil); g.rerun != nil {
			g.rerun.ended(n, err)
		} else {
			g.blame(n, asFault(err, n.name))
		}
		return false
	}
	g.begin(activation{neuron: n})
	results, err := g.vm.Eval(top)
	returned := lua.LNil
	if err != nil {
		err = loadError{err}
	} else if len(results) > 0 {
		returned = results[0]
	}
	g.loaded(n, err == nil, returned)
	g.end(err)
	return err == nil && n.state != suspended
}
