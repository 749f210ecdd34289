package npl

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// The calls in this file are kept for ParaEngine's scripts.

// nplCall activates a neuron of this group before it returns.
func (g *Group) nplCall(L *lua.LState) int {
	text := g.Text(L, 1)
	m := g.checkMessage(L, 2)
	fail := func(result code, cause string) int {
		g.notDelivered(g.running.neuron.name, text, cause)
		return push(L, lua.LNumber(result))
	}
	to, err := g.resolve(L, text)
	switch {
	case err != nil:
		return fail(err.code, err.String())
	case to.local == nil:
		return fail(codeError, "NPL.call reaches only its own group: use NPL.ask")
	case to.local.active:
		return fail(codeError, "it is running already: use NPL.activate")
	}
	n := to.local
	g.require(L, n)
	j := job{to: n, msg: m.take(), from: &g.self}
	if n.declared != nil {
		if err := g.objection(&j); err != nil {
			return fail(codeError, err.Error())
		}
	}
	g.countWithin(g.running.neuron, n)
	g.relay(&j, false)
	g.queue = g.markConditions(&j, g.queue)
	if fn := n.activationFunction(); fn != nil {
		g.checkNesting(L)
		// The function's file may be the caller's, whose msg must stay.
		if written, ok := fn.(*lua.LFunction); ok && !written.IsG && written.Env != n.env {
			if own, ok := written.Env.RawGetString("msg").(*lua.LTable); ok {
				defer sandbox.SetUnseen(written.Env, msgGlobal, own)
			} else {
				defer setField(written.Env, "msg", written.Env.RawGetString("msg"))
			}
		}
		n.setMsg(fn, j.msg)
		g.callWithin(L, activation{neuron: n, msg: j.msg}, fn, j.msg)
	}
	return push(L, lua.LNumber(codeOK))
}

// nplSetTimer is NPL.SetTimer(id, seconds, "file;code"). Each period it runs
// the code with the caller's globals, and activates the file.
func (g *Group) nplSetTimer(L *lua.LState) int {
	id := checkTimerID(L)
	t := &timer{activation: activation{neuron: g.running.neuron}, period: max(checkSeconds(L, 2, 1), minPeriod), numbered: true, number: id}
	file, source, _ := strings.Cut(g.Text(L, 3), ";")
	if file = strings.TrimSpace(file); file != "" {
		t.to = g.checkTarget(L, 3, file)
		t.message.table = sandbox.NewTable(0, 0)
		t.message.size, _ = codec.Measure(t.message.table)
	}
	if strings.TrimSpace(source) != "" {
		t.fn, t.source = g.compileSnippet(L, source), source
	}
	g.setUp(t, t.period)
	g.start(L, t, t.period)
	if old := g.numbered[id]; old != nil {
		g.discard(old)
	}
	g.numbered[id] = t
	return push(L, lua.LTrue)
}

// compileSnippet compiles argument 3's code as the calling file's loadstring would.
func (g *Group) compileSnippet(L *lua.LState, source string) lua.LValue {
	caller := g.caller(L)
	results, err := g.vm.Protect(L, g.builtin(L, "loadstring"), lua.LString(source), lua.LString("=timer of "+caller.name))
	if err != nil {
		L.ArgError(3, err.Error())
	}
	fn, ok := results[0].(*lua.LFunction)
	if !ok {
		L.ArgError(3, results[len(results)-1].String())
	}
	if fn.Env = caller.env; fn.Env == nil {
		fn.Env = g.running.neuron.env
	}
	return fn
}

// nplChangeTimer is NPL.ChangeTimer(id, dueMilliseconds, periodMilliseconds).
// A negative due time pauses the timer, and with no period it fires once.
func (g *Group) nplChangeTimer(L *lua.LState) int {
	t := g.numbered[checkTimerID(L)]
	if t != nil {
		g.change(L, t, 2)
	}
	return push(L, lua.LBool(t != nil))
}

// change reads a due time and a period, in milliseconds, from argument n on.
func (g *Group) change(L *lua.LState, t *timer, n int) {
	if L.Get(n) == lua.LNil || sandbox.CheckNumber(L, n) < 0 {
		g.stop(t)
		return
	}
	t.period = 0
	if L.Get(n+1) != lua.LNil && sandbox.CheckNumber(L, n+1) > 0 {
		t.period = max(checkSeconds(L, n+1, 1000), minPeriod)
	}
	g.start(L, t, checkSeconds(L, n, 1000))
}

func (g *Group) nplKillTimer(L *lua.LState) int {
	id := checkTimerID(L)
	t := g.numbered[id]
	if t != nil {
		g.discard(t)
		delete(g.numbered, id)
	}
	return push(L, lua.LBool(t != nil))
}

func checkTimerID(L *lua.LState) int64 { return sandbox.Truncate(sandbox.CheckNumber(L, 1)) }
