package npl

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

// Config describes a Group. Namespace and Router are required.
type Config struct {
	// Node is this node's peer ID.
	Node      string
	Namespace *Namespace
	// Group is a hosted group's name, or PlayerGroup.
	Group  string
	Router Router
	Notary Notary
	Limits Limits
	// Seed starts math.random.
	Seed uint64
	// Start is the date at which the group's clock reads zero.
	Start time.Time

	// Find starts a search of the mesh, whose channel gets one outcome, and calls for a slice
	// then. If it is nil, NPL.find gives only the namespace's own neurons.
	Find func(iri string) <-chan Findings

	// Stopwatch is real time, for stopping an activation that takes far longer
	// than its instructions should. It may be nil.
	Stopwatch func() time.Time
	// CPUTime, unless nil, is how much the process has had. The limit must then have passed
	// by that too, so that a script is not stopped because the machine is busy.
	CPUTime func() time.Duration

	// Print takes each line of print, and Log those of log and the runtime's
	// notices. Fault takes each failed activation. Any may be nil.
	Print, Log func(line string)
	Fault      func(*Fault)
	// Evicting, unless nil, is called before state is first given up for want of memory, and
	// the first time after each reload. The last checkpoint still has that state.
	Evicting func()
	// Observer may be nil.
	Observer Observer
}

// Group runs the neurons of one group of a namespace on one node. It belongs
// to one goroutine at a time.
type Group struct {
	cfg Config
	// ctx ends the reading of files, and the running slice.
	ctx context.Context
	vm  *sandbox.VM
	now time.Duration
	// self is how this group's own messages name their sender.
	self origin

	neurons map[string]*neuron
	// all lists neurons in the order of first use, which is repeatable.
	all []*neuron
	// dormant are those whose state waits for their file to come back.
	dormant  []*neuron
	shared   *lua.LTable // the root of commonlib.gettable
	handlers map[*Handler]struct{}

	scheduler
	running activation
	lastRun *neuron
	// rearm is the top level's timer that the running activation may set again.
	rearm   rearm
	timing  stopwatch
	nesting int
	// guests are those that are running, outermost first.
	guests  []*guest
	lodging lodging
	hall    hall
	// evicted says that Evicting has been called since the last reload.
	evicted bool
	// fired is the weight of the events that have been queued since the last slice.
	fired int64

	targets targets
	foreign foreignNamespaces
	asks    map[uint64]*ask
	lastAsk uint64
	finder  finder
	timers  timerQueue
	// numbered are the timers of NPL.SetTimer.
	numbered map[int64]*timer

	tracker *keep.Tracker
	// topLevels are those that are running, outermost first, and loads counts all.
	topLevels []*topLevel
	loads     uint64
	// generation counts the reloads and restarts, and rerun is the one under way.
	generation uint64
	rerun      *rerun
	// saver is nil until the first checkpoint or Restore.
	saver   *saver
	transit transit

	scene Scene
	types scriptTypes
	sleep sleepPolicy
	out   output
	work  int64

	traffic traffic
	weighed weighing
	// trace is the hop that is running, and blamed the neuron whose fault is being reported.
	trace  *Trace
	blamed string
}

// scriptTypes are the values behind the objects that the API hands out.
type scriptTypes struct {
	timer, guest, class *lua.LTable
	// pristine has the built-ins as they were before any file changed its own.
	pristine *lua.LTable
}

// NewGroup makes a group with nothing loaded. When ctx ends, the running
// activation and its slice stop.
func NewGroup(ctx context.Context, cfg Config) *Group {
	cfg.Limits.Instructions = cmp.Or(cfg.Limits.Instructions, DefaultInstructions)
	cfg.Limits.Memory = cmp.Or(cfg.Limits.Memory, DefaultMemory)
	if hosted := int64(len(cfg.Namespace.Manifest.Groups)); cfg.Group != PlayerGroup && hosted > HostedShares {
		cfg.Limits.Memory = cfg.Limits.Memory / hosted * HostedShares
	}
	g := &Group{
		cfg:      cfg,
		ctx:      ctx,
		self:     newOrigin(Endpoint{Node: cfg.Node, Namespace: cfg.Namespace.ID}),
		neurons:  map[string]*neuron{},
		handlers: map[*Handler]struct{}{},
		targets:  targets{all: map[targetKey]*target{}},
		asks:     map[uint64]*ask{},
		// A late answer to an earlier run of this group must match no ask.
		lastAsk:  rand.Uint64() >> 1,
		numbered: map[int64]*timer{},
		sleep:    sleepPolicy{crowd: maxAwake},
		out:      newOutput(),
		lodging:  newLodging(),
	}
	g.vm = sandbox.New(sandbox.Config{
		Limits:    sandbox.Limits(cfg.Limits),
		Seed:      cfg.Seed,
		Now:       g.date,
		Print:     g.print,
		Roots:     g.roots,
		Current:   g.isCurrent,
		Interrupt: g.interrupt,
	})
	g.tracker = g.vm.NewTracker()
	g.shared = g.newShared()
	g.installAPI()
	g.startTransit()
	return g
}

func (g *Group) installAPI() {
	g.vm.Library("NPL", map[string]lua.LGFunction{
		"this":        g.nplThis,
		"when":        g.nplWhen,
		"declare":     g.nplDeclare,
		"find":        g.nplFind,
		"resolve":     g.nplResolve,
		"nid":         func(L *lua.LState) int { return push(L, g.self.nid) },
		"namespace":   func(L *lua.LState) int { return push(L, g.self.namespace) },
		"activate":    g.nplActivate,
		"ask":         g.nplAsk,
		"reply":       g.nplReply,
		"asked":       func(L *lua.LState) int { return push(L, lua.LBool(g.running.asker.waiting())) },
		"after":       func(L *lua.LState) int { return g.nplTimer(L, false) },
		"every":       func(L *lua.LState) int { return g.nplTimer(L, true) },
		"load":        g.nplLoad,
		"export":      g.nplExport,
		"migrate":     g.nplMigrate,
		"guest":       g.nplGuest,
		"sign":        g.nplSign,
		"verify":      g.nplVerify,
		"call":        g.nplCall,
		"SetTimer":    g.nplSetTimer,
		"ChangeTimer": g.nplChangeTimer,
		"KillTimer":   g.nplKillTimer,
	})
	g.types.timer = g.vm.NewObject(map[string]lua.LGFunction{"cancel": g.timerCancel}, nil)
	g.types.guest = g.vm.NewObject(map[string]lua.LGFunction{"call": g.guestCall, "close": guestClose}, nil)
	g.installCommonlib()
	g.installLogging()
}

// Start loads a main neuron in the next slice and then activates it, with
// msg.reason unless that is empty.
func (g *Group) Start(path, reason string) error {
	path, err := g.cfg.Namespace.Script(g.ctx, path)
	if err != nil {
		return err
	}
	msg := sandbox.NewTable(0, 1)
	if reason != "" {
		setField(msg, "reason", lua.LString(reason))
	}
	g.enqueue(job{to: g.neuronAt(g.cfg.Namespace, path), msg: msg})
	return nil
}

// Work is how many instructions the group's scripts have run in all, and
// something for each activation.
func (g *Group) Work() int64 { return g.work }

// Abandon drops the messages that have not run, and says so: asks are refused,
// and the rest are counted in the log. It is for a group that is stopping.
func (g *Group) Abandon() {
	dropped := g.turnAway()
	for _, waiting := range g.dropQueue() {
		if waiting.call == nil {
			g.refuse(waiting.asker, Unreachable)
			dropped++
		}
	}
	// Refusing an ask of this group has queued its callback.
	g.dropQueue()
	if dropped > 0 {
		g.notice("%s stopped before %d queued messages had run", describeGroup(g.cfg.Group), dropped)
	}
}

// Close frees the group.
func (g *Group) Close() {
	g.dropQueue()
	g.flushNotices()
	g.vm.Close()
}

func (g *Group) date() time.Time { return g.cfg.Start.Add(g.now) }

// walk visits a script's table until visit returns false, and charges for that.
func (g *Group) walk(L *lua.LState, t *lua.LTable, visit func(key, value lua.LValue) bool) {
	g.vm.Charge(L, valueCost*sandbox.Walk(t, visit), 0)
}

func setField(t *lua.LTable, name string, v lua.LValue) { sandbox.Set(t, lua.LString(name), v) }

func push(L *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}
