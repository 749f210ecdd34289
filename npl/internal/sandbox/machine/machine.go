package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// Config describes a Machine.
type Config struct {
	Instructions int64 // for each run
	Memory       int64
	// Roots visits what Go code holds, and returns the bytes it holds besides.
	Roots func(visit func(lua.LValue)) (bytes int64)
	// Interrupt is asked after each stretch of a run for a reason to end it, or "".
	Interrupt func() string
}

// Machine is one Lua world. It belongs to one goroutine at a time.
type Machine struct {
	left    int64 // instructions in this stretch
	reserve int64 // and after it
	room    int64 // bytes until the next census
	numbers layout.Numbers

	// Log has what is written to the tables that are marked.
	Log table.Log

	config Config
	// Globals are the built-ins that each file sees as its own.
	Globals   *Library
	libraries []*Library
	marker    *lua.LTable // the template of an Overlay's metatable

	main, current *Thread
	idle          []*Thread
	longRuns      int

	run     runState
	failure Failure
	stop    Failure // why the run must end, once it must

	live      int64               // at the latest census
	over      bool                // the latest census was over the limit
	extending [roomyStrings]roomy // the latest long concatenations, latest first

	names     map[lua.LValue]uint64 // the numbers that tostring has shown
	namesMade uint64
}

// runState starts from zero with each run.
type runState struct {
	active    bool
	stopped   bool
	counted   bool  // it has had a census
	used      int64 // instructions, once it has stopped or ended
	allocated int64
	pinned    int64 // held by Go functions that are calling back into Lua
	printed   int64
	entries   int // calls from Go that have not returned
	drain     table.Drain
}

// New makes a machine with no built-ins.
func New(config Config) *Machine {
	if config.Interrupt == nil {
		config.Interrupt = func() string { return "" }
	}
	m := &Machine{config: config, left: config.Instructions, room: config.Memory, names: map[lua.LValue]uint64{}}
	m.Log = table.NewLog(&m.room)
	m.main = m.adopt(lua.NewState(threadOptions(MaxDepth, 2*firstStack)))
	m.main.maxDepth, m.current = MaxDepth, m.main
	m.Globals = m.newLibrary()
	m.Globals.define("_G", member{kind: itself})

	// Go code that calls LState.GetField sees what a script would.
	m.marker = m.main.L.CreateTable(0, 1)
	m.marker.RawSetString("__index", Function(func(t *Thread) int { return t.Return(t.Index(t.Arg(1), t.Arg(2))) }))
	m.main.L.SetMetatable(lua.LString(""), m.marker)
	return m
}

// Main is the thread on which runs start.
func (m *Machine) Main() *Thread { return m.main }

// Current is the thread that is running, or Main.
func (m *Machine) Current() *Thread { return m.current }

// Run calls fn with a fresh budget and leaves its results, if wanted is
// lua.MultRet, on the stack of Current. Within a run it is a protected call.
func (m *Machine) Run(fn lua.LValue, args []lua.LValue, wanted int) *Failure {
	if m.run.active {
		return m.current.Protect(fn, args, wanted)
	}
	m.run, m.left = runState{active: true}, min(stretch, m.config.Instructions)
	m.reserve = m.config.Instructions - m.left
	failure := m.main.Protect(fn, args, wanted)
	// Go code that converts a value between runs must not meet a spent budget.
	m.run, m.left, m.reserve = runState{used: m.Used()}, m.config.Instructions, 0
	if m.extending[0].text != nil {
		clear(m.extending[:])
	}
	if m.run.used >= longRun && m.config.Memory >= flatMemory && m.main.depth() == 0 {
		if m.longRuns++; m.longRuns == flatAfter {
			m.main.flat = layout.Flatten(m.main.L, MaxDepth+spareFrames)
		}
	}
	return failure
}

// Used is how many instructions the current or latest run has spent.
func (m *Machine) Used() int64 {
	if m.run.stopped || !m.run.active {
		return m.run.used
	}
	return m.config.Instructions - m.left - m.reserve
}

// Release lets go of what the machine keeps only to be faster.
func (m *Machine) Release() {
	m.idle, m.run.drain = nil, table.Drain{}
	clear(m.extending[:])
}

// Function makes a Lua function of f.
func Function(f func(*Thread) int) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(state *lua.LState) int { return f(Of(state)) }}
}
