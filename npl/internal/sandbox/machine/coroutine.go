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
	Code: []uint32{
		uint32(code.Make(lua.OP_CALL, 0, 1, 0)),
		uint32(code.Make(lua.OP_CALL, 1, 0, 0)),
		uint32(code.Make(lua.OP_CALL, 0, 0, 0)),
		uint32(code.Make(lua.OP_JMP, 0, code.MaxJump-3, 0)),
	},
}}

var park = Function(func(t *Thread) int {
	if t.coroutine != nil {
		t.coroutine.thread, t.coroutine = nil, nil
	}
	return t.handOver()
})

// handOver yields the arguments of the running Go function.
func (t *Thread) handOver() int {
	t.m.transfer = append(t.m.transfer[:0], t.stack.Array[t.stack.Top-t.Args():t.stack.Top]...)
	return t.L.Yield()
}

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
	t.Allocate(threadBytes + firstStack*slotBytes)
	// NewThread copies the options, and would derive a context from ours.
	m.main.L.RemoveContext()
	m.main.L.Options = threadOptions(MaxCoroutineDepth, firstStack)
	state, _ := m.main.L.NewThread()
	m.main.L.SetContext(m.main)
	thread := m.adopt(state)
	thread.maxDepth = MaxCoroutineDepth
	t.Spend(0)
	m.left += 2 * callCost // so that it cannot fail on its way to park
	_, _, _ = t.L.Resume(state, driver, park)
	state.Panic = raised // Resume has replaced it
	return thread
}

// Resume runs a suspended coroutine with the top args values of the stack, and
// replaces them with what it yields or returns. After an error, Caught has the
// value. An exhausted budget passes through.
func (t *Thread) Resume(co *Coroutine, args int) (results int, ok bool) {
	t.Spend(switchCost)
	depth := min(t.maxDepth-t.depth(), MaxCoroutineDepth)
	if depth <= 1 {
		t.overflow()
	}
	thread := co.thread
	if thread == nil {
		thread = t.newThread()
	}
	thread.Reserve(args + max(co.wanted, 0))
	if co.body != nil {
		thread.Return(park, co.body)
		co.body, co.thread, co.wanted, thread.coroutine = nil, thread, lua.MultRet, co
	}
	top := thread.L.GetTop()
	t.L.XMoveTo(thread.L, args)
	if co.wanted != lua.MultRet {
		thread.L.SetTop(top + co.wanted)
	}
	thread.maxDepth = depth
	if !t.switchTo(thread) {
		co.thread = nil
		t.Spend(errorCost)
		return 0, false
	}
	if co.thread == nil && len(t.m.idle) < idleThreads && len(thread.stack.Array) < 4*firstStack {
		t.m.idle = append(t.m.idle, thread)
	}
	values := t.m.transfer
	t.Reserve(len(values))
	t.Return(values...)
	clear(values)
	return len(values), true
}

func (t *Thread) switchTo(thread *Thread) (ok bool) {
	pinned := t.m.run.pinned
	t.m.current, t.m.failure.Value = thread, nil
	state, err, _ := t.L.Resume(thread.L, driver)
	t.m.current, t.m.run.pinned = t, pinned
	if state == lua.ResumeError && t.m.failure.Value == nil {
		t.blame(err.Error())
	}
	return state != lua.ResumeError
}

// Prefix puts the position of the running Go function's caller before the
// latest error, if that is text, as coroutine.wrap does when it passes one on.
func (t *Thread) Prefix() {
	if text, ok := t.ToText(t.m.failure.Value); ok {
		t.PayString(int64(len(text)))
		t.m.failure.Value = lua.LString(t.Where(1) + text)
	}
}
