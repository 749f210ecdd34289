package npl

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

type neuronState uint8

const (
	unloaded neuronState = iota
	loading
	awake
	asleep
	suspended
)

// neuron is one file in one group, whether it takes mail or is a library.
type neuron struct {
	// name is the file's path, and "@namespace" after that of another's library.
	name string
	path string
	home *Namespace

	state neuronState
	// fixed is the memory of a sleeper that the census can take on trust, or 0.
	fixed int64
	// broken says that its top level failed.
	broken bool
	// again says that its top level has run in an earlier release or start.
	again bool
	// member says that it belongs to this group, and so can take mail here.
	member bool
	public bool
	// active says that it is on the stack, so NPL.call must not enter it.
	active bool
	// evicted says that it was suspended for its memory, and its mail dropped.
	evicted bool
	// restless says that it could not sleep, and has not run since.
	restless bool

	env, input *lua.LTable
	handler    lua.LValue
	export     lua.LValue
	conditions []*condition
	frozen     *sandbox.Frozen

	// What is waiting for it, or that it is waiting for.
	queued, outside, timers, asks, handlers int32
	// outsideWeight is the memory of the mail from other groups that has come
	// since it last had none.
	outsideWeight int64

	// slice numbers the slice to which spent and refused belong.
	slice   uint64
	spent   int64
	refused int32

	lastRun time.Duration
	// gap is a moving average of the time between the slices in which it ran.
	gap time.Duration

	// guest is set if the neuron only stands for one, in the queue and the timers.
	guest *Guest

	inputs   *inputLedger
	overruns []time.Duration
}

// nameOf is what errors and logs call a file.
func (g *Group) nameOf(home *Namespace, path string) string {
	if home == g.cfg.Namespace {
		return path
	}
	return path + "@" + home.ID
}

// neuronAt gives the neuron of a stored path, which need not be loaded yet.
func (g *Group) neuronAt(home *Namespace, path string) *neuron {
	name := g.nameOf(home, path)
	n := g.neurons[name]
	if n == nil {
		n = &neuron{name: name, path: path, home: home}
		n.member = home == g.cfg.Namespace && home.Manifest.GroupOf(path) == g.cfg.Group
		n.public = n.member && home.Manifest.IsPublic(path)
		g.neurons[name] = n
		g.all = append(g.all, n)
		g.vm.Allocated(neuronBytes)
	}
	return n
}

func (n *neuron) inputTable() *lua.LTable {
	if n.input == nil {
		n.input = sandbox.NewTable(0, 0)
	}
	return n.input
}

// topLevel gives the neuron its globals and returns its file as a function.
// pay is told what compiling will cost.
func (g *Group) topLevel(n *neuron, pay func(instructions int64)) (*lua.LFunction, error) {
	n.state = loading
	n.env = g.vm.NewEnv()
	setField(n.env, "input", n.inputTable())
	g.sleep.awake++
	source, err := n.home.files.ReadFile(g.ctx, n.path, maxScript)
	if err != nil {
		return nil, err
	}
	pay(compileCost * int64(len(source)))
	program, err := sandbox.Compile(n.name, source)
	if err != nil {
		return nil, err
	}
	return g.vm.Load(program, n.env), nil
}

// loaded records how the neuron's top level ended.
func (n *neuron) loaded(ok bool, returned lua.LValue) {
	if n.state != loading {
		return
	}
	n.state, n.broken = awake, !ok
	if n.export == nil && returned != lua.LNil {
		n.export = returned
	}
}

// load runs the neuron's top level as an activation of its own.
func (g *Group) load(n *neuron) bool {
	top, err := g.topLevel(n, func(instructions int64) { g.spend(n, instructions) })
	if err != nil {
		g.fault(asFault(err, n.name))
		n.loaded(false, lua.LNil)
		return false
	}
	g.begin(activation{neuron: n})
	results, err := g.vm.Eval(top)
	returned := lua.LNil
	if len(results) > 0 {
		returned = results[0]
	}
	n.loaded(err == nil, returned)
	g.end(err)
	return err == nil && n.state != suspended
}

// activationFunction gives what takes the neuron's messages, or nil.
func (n *neuron) activationFunction() lua.LValue {
	if n.handler != nil {
		return n.handler
	}
	if fn, ok := n.env.RawGetString("activate").(*lua.LFunction); ok {
		return fn
	}
	return nil
}

// setMsg shows msg to the neuron, and to the file that fn was written in.
func (n *neuron) setMsg(fn lua.LValue, msg lua.LValue) {
	sandbox.Set(n.env, msgGlobal, msg)
	if fn, ok := fn.(*lua.LFunction); ok && !fn.IsG && fn.Env != n.env {
		sandbox.Set(fn.Env, msgGlobal, msg)
	}
}

func (g *Group) nplThis(L *lua.LState) int {
	g.running.neuron.handler = L.CheckFunction(1)
	return 0
}
