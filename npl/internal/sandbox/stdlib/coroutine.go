package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
)

var coroutines = functions{
	"create":  func(t *thread) int { return t.Return(newCoroutine(t)) },
	"resume":  resume,
	"running": running,
	"status":  func(t *thread) int { return t.Return(t.NewString(t.Status(checkCoroutine(t)))) },
	"wrap":    func(t *thread) int { return t.Return(t.NewClosure(wrapped, newCoroutine(t))) },
	"yield":   (*thread).Yield,
}

func newCoroutine(t *thread) *machine.Coroutine {
	body, ok := t.Arg(1).(*lua.LFunction)
	if !ok || body.IsG {
		t.BadArgument(1, "Lua function expected")
	}
	return t.NewCoroutine(body)
}

func checkCoroutine(t *thread) *machine.Coroutine {
	co, ok := t.Arg(1).(*machine.Coroutine)
	if !ok {
		t.BadArgument(1, "coroutine expected")
	}
	return co
}

func running(t *thread) int {
	if co := t.Coroutine(); co != nil {
		return t.Return(co)
	}
	return t.Return(lua.LNil)
}

// whyNot says why co cannot be resumed, if it cannot.
func whyNot(t *thread, co *machine.Coroutine) string {
	if status := t.Status(co); status != "suspended" {
		return "cannot resume " + status + " coroutine"
	}
	return ""
}

func resume(t *thread) int {
	co := checkCoroutine(t)
	if reason := whyNot(t, co); reason != "" {
		return t.Return(lua.LFalse, t.NewString(reason))
	}
	results, ok := t.Resume(co)
	if !ok {
		return t.Return(lua.LFalse, t.Caught())
	}
	return results + 1
}

var wrapped = machine.Function(func(t *thread) int {
	co := t.Self().Upvalues[0].Value().(*machine.Coroutine)
	if reason := whyNot(t, co); reason != "" {
		t.Fail(reason)
	}
	t.L.Insert(co, 1)
	results, ok := t.Resume(co)
	if !ok {
		t.Prefix()
		t.Rethrow()
	}
	return results
})
