package machine

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Try is Call that catches errors. After one, the function and its arguments are
// gone from the stack and Caught has the value. An exhausted budget passes through.
func (t *Thread) Try(args, wanted int) bool {
	if t.try(args, wanted) {
		return true
	}
	t.payError()
	return false
}

// payError pays for an error that a script has caught, and may keep.
func (t *Thread) payError() {
	t.Spend(errorCost)
	if message, ok := t.m.failure.Value.(lua.LString); ok {
		t.Allocate(StringBytes + int64(len(message)))
	}
}

// Caught returns the value of the latest error, and lets go of it.
func (t *Thread) Caught() lua.LValue {
	v := t.m.failure.Value
	t.m.failure.Value = nil
	return v
}

// Protect calls fn for Go code. It catches everything, and fails as well if the
// run has been stopped in the meantime.
func (t *Thread) Protect(fn lua.LValue, args []lua.LValue, wanted int) *Failure {
	top := t.L.GetTop()
	if fn == nil {
		fn = lua.LNil
	}
	t.L.Push(fn)
	t.Return(args...)
	if t.try(len(args), wanted) && !t.m.run.stopped {
		return nil
	}
	t.L.SetTop(top)
	t.m.left -= errorCost
	failure := t.m.failure
	if t.m.run.stopped {
		failure = t.m.stop
	}
	failure.Value = lua.LString(t.describe(failure.Value))
	if t.m.failure.Value = nil; t.m.run.stopped {
		failure = t.m.stop
	}
	return &failure
}

// describe words the value of an error.
func (t *Thread) describe(v lua.LValue) string {
	if handler := t.Metamethod(v, "__tostring"); !isText(v) && !isNil(handler) {
		t.Return(handler, v)
		if t.try(1, 1) {
			v = t.L.Get(-1)
			t.L.Pop(1)
		}
	}
	if text, ok := t.ToText(v); ok {
		t.m.left -= int64(len(text) / BytesPerInstruction)
		return text
	}
	return "(error object is a " + v.Type().String() + " value)"
}

// try does not use LState.PCall, which takes quadratic time to write a traceback.
func (t *Thread) try(args, wanted int) (ok bool) {
	depth, top, pinned, entries := t.depth(), t.L.GetTop()-args-1, t.m.run.pinned, t.m.run.entries
	defer func() {
		if ok {
			return
		}
		if cause := recover(); cause != nil {
			t.blame(cause)
			t.unwind(depth)
			t.L.SetTop(top)
			t.m.left -= int64(t.m.run.entries-entries) * unwindCost
			t.m.run.pinned, t.m.run.entries = pinned, entries
		}
	}()
	t.Call(args, wanted)
	return true
}

// blame records a panic that did not come from Throw: a bug in Go code.
func (t *Thread) blame(cause any) {
	if _, thrown := cause.(*lua.ApiError); !thrown || t.m.failure.Value == nil {
		t.record(lua.LString(t.here()+"internal error: "+fmt.Sprint(cause)), NoLimit)
	}
}

// unwind drops calls until depth are left. gopher-lua can only drop the caller
// of the innermost, so the last is dropped from beneath a call that then returns.
func (t *Thread) unwind(depth int) {
	extra := t.depth() - depth
	if extra == 0 {
		return
	}
	for range extra - 1 {
		t.L.RemoveCallerFrame()
	}
	t.L.Push(unwinder)
	t.L.Call(0, 0)
}

var unwinder = &lua.LFunction{IsG: true, GFunction: func(state *lua.LState) int {
	state.RemoveCallerFrame()
	return 0
}}
