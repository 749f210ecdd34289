package npl

import (
	"math/rand/v2"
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
	// dormant has state and no file.
	dormant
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

	// noted says that the next checkpoint must look at it.
	noted bool

	incarnation
	history
	frozen *sandbox.Frozen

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
	tally    tally
}

// incarnation is what one run of a neuron's top level starts.
type incarnation struct {
	env, input *lua.LTable
	handler    lua.LValue
	export     lua.LValue
	conditions []*condition
	// setups are the timers that the top level set.
	setups []*setup
	// guestFiles has the digest of each file of this namespace that the top level ran as a guest.
	guestFiles map[string]uint64
	// compiled is the Digest of its program.
	compiled uint64
	// ownHandler says that an activation set the handler.
	ownHandler bool
	// previewed says that declared was read before the top level ran.
	previewed bool
	// declared is nil if the file declares nothing.
	declared *declaration
}

// history is what a neuron keeps when its top level runs again.
type history struct {
	// root starts the lasting names of all that is its own. It is 0 until it loads.
	root uint64
	// digest is that of its source, and order the place of its load among the group's.
	digest, order uint64
	// random is the generator as its top level first found it.
	random rand.PCG
	// version is the highest that NPL.migrate has been given.
	version uint64
	// former are the paths that it had before, the latest last.
	former []string
	// rested is the generation in which it became dormant, or 0.
	rested uint64
	// library says that NPL.load has asked for it.
	library bool
	// late says that it first loaded when something else had run.
	late bool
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
		g.place(n)
		g.neurons[name] = n
		g.all = append(g.all, n)
		g.vm.Allocated(neuronBytes)
	}
	return n
}

// place reads from the manifest who may send the neuron mail.
func (g *Group) place(n *neuron) {
	n.member = n.home == g.cfg.Namespace && n.home.Manifest.GroupOf(n.path) == g.cfg.Group
	n.public = n.member && n.home.Manifest.IsPublic(n.path)
}

func (n *neuron) inputTable() *lua.LTable {
	if n.input == nil {
		n.input = sandbox.NewTable(0, 0)
	}
	return n.input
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
func (n *neuron) setMsg(fn lua.LValue, msg *lua.LTable) {
	sandbox.SetUnseen(n.env, msgGlobal, msg)
	if fn, ok := fn.(*lua.LFunction); ok && !fn.IsG && fn.Env != n.env {
		sandbox.SetUnseen(fn.Env, msgGlobal, msg)
	}
}

func (g *Group) nplThis(L *lua.LState) int {
	n := g.running.neuron
	n.handler = L.CheckFunction(1)
	n.ownHandler = !g.registers(n.handler)
	g.note(n)
	return 0
}
