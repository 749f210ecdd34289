package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
)

// Coroutine is a value of type thread. It has one of gopher-lua's threads only
// from its first resume until it ends.
type Coroutine struct {
	body   *lua.LFunction // until it starts
	thread *Thread
	wanted int // how many values its yield returns
}

func (*Coroutine) String() string { return "thread" }

// Type makes a Coroutine a lua.LValue.
func (*Coroutine) Type() lua.LValueType { return lua.LTThread }

// NewCoroutine makes a coroutine that has not started.
func (t *Thread) NewCoroutine(body *lua.LFunction) *Coroutine {
	t.Create(coroutineBytes)
	return &Coroutine{body: body}
}

// Coroutine returns the coroutine that t runs, or nil.
func (t *Thread) Coroutine() *Coroutine { return t.coroutine }

// Status is coroutine.status.
func (t *Thread) Status(co *Coroutine) string {
	switch {
	case co.thread == nil && co.body == nil:
		return "dead"
	case co.thread == t:
		return "running"
	case co.thread != nil && co.thread.L.Parent != nil:
		return "normal"
	}
	return "suspended"
}

// driver is the outermost function of every coroutine's thread. It calls park,
// and is resumed with park, a body and arguments; then it calls the body and
// passes the results to park again. So a thread is used many times, and its stack
// never empties, which gopher-lua mishandles when a body ends by yielding.
var driver = &lua.LFunction{Proto: &lua.FunctionProto{
	NumParameters: 1, NumUsedRegisters: 4, DbgSourcePositions: make([]int, 4),
	Code: code.Assemble([]code.Word{
		code.Make(lua.OP_CALL, 0, 1, 0),
		code.Make(lua.OP_CALL, 1, 0, 0),
		code.Make(lua.OP_CALL, 0, 0, 0),
		code.Make(lua.OP_JMP, 0, code.MaxJump-3, 0),
	}, nil, make([]int, 4)),
}}

var park = Function(func(t *Thread) int {
	yield := t.handOver()
	if t.coroutine != nil {
		t.coroutine.thread, t.coroutine = nil, nil
	}
	return yield
})

// handOver yields the arguments of the running Go function.
func (t *Thread) handOver() int {
	Of(t.L.Parent).Reserve(t.Args())
	return -1
}

// stockResume is gopher-lua's coroutine.resume. Unlike LState.Resume it allocates
// nothing, and tells no results from one that is nil.
var stockResume = func() lua.LGFunction {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	state.Push(state.NewFunction(lua.OpenCoroutine))
	state.Call(0, 1)
	return state.GetField(state.Get(-1), "resume").(*lua.LFunction).GFunction
}()

// Yield is coroutine.yield.
func (t *Thread) Yield() int {
	t.Spend(switchCost + int64(t.depth()/2))
	for f := t.state.CurrentFrame; f.Fn != driver; f = f.Parent {
		if !calledDirectly(f) {
			t.fault("attempt to yield across metamethod/C-call boundary")
		}
	}
	t.coroutine.wanted = t.state.CurrentFrame.NRet
	return t.handOver()
}

func (t *Thread) newThread() *Thread {
	m := t.m
	if n := len(m.idle); n > 0 {
		thread := m.idle[n-1]
		m.idle[n-1], m.idle = nil, m.idle[:n-1]
		t.Allocate(threadBytes)
		return thread
	}
	t.Spend(threadCost)
	t.Reserve(0)
	t.Allocate(threadBytes + firstStack*slotBytes)
	// NewThread copies the options, and would derive a context from ours.
	m.main.L.RemoveContext()
	m.main.L.Options = threadOptions(MaxCoroutineDepth, firstStack)
	state, _ := m.main.L.NewThread()
	m.main.L.SetContext(m.main)
	thread := m.adopt(state)
	thread.maxDepth = MaxCoroutineDepth
	left := m.left
	m.left = threadCost // which is paid, so that it cannot fail on its way to park
	_, _, _ = t.L.Resume(state, driver, park)
	m.left = left
	state.Panic = raised // Resume has replaced it
	return thread
}

// Resume runs a suspended coroutine with the running Go function's arguments from
// the second on. If it yields or returns, the stack ends with true and its
// results; after an error, Caught has the value. An exhausted budget passes through.
func (t *Thread) Resume(co *Coroutine) (results int, ok bool) {
	t.Spend(switchCost)
	depth := min(t.maxDepth-t.depth(), MaxCoroutineDepth)
	if depth <= 1 {
		t.overflow()
	}
	thread := co.thread
	if thread == nil {
		thread = t.newThread()
	} else if co.wanted != lua.MultRet && t.Args() != 1+co.wanted {
		t.L.SetTop(1 + co.wanted) // gopher-lua does not adjust what a yield returns
	}
	if thread.Reserve(t.Args()); co.body != nil {
		thread.Return(park, co.body)
		co.body, co.thread, thread.coroutine = nil, thread, co
	}
	thread.maxDepth = depth
	if !t.switchTo(thread) {
		co.thread = nil
		t.payError()
		return 0, false
	}
	if co.thread == nil && len(t.m.idle) < idleThreads && len(thread.stack.Array) < 4*firstStack {
		t.m.idle = append(t.m.idle, thread)
	}
	return t.Args() - 2, true
}

func (t *Thread) switchTo(thread *Thread) (ok bool) {
	pinned, entries := t.m.run.pinned, t.m.run.entries
	t.m.current, t.m.failure.Value = thread, nil
	t.stack.Array[t.state.CurrentFrame.LocalBase] = thread.L
	stockResume(t.L)
	t.m.current, t.m.run.pinned, t.m.run.entries = t, pinned, entries
	if ok = !thread.L.Dead; !ok && t.m.failure.Value == nil {
		t.blame(t.Arg(3))
	}
	return ok
}

// Prefix puts the position of the running Go function's caller before the
// latest error, if that is text, as coroutine.wrap does when it passes one on.
func (t *Thread) Prefix() {
	if text, ok := t.ToText(t.m.failure.Value); ok {
		t.PayString(int64(len(text)))
		t.m.failure.Value = lua.LString(t.Where(1) + text)
	}
}
