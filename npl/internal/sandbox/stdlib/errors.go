package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

func assert(t *thread) int {
	if lua.LVIsFalse(t.CheckAny(1)) {
		t.Fail(t.OptString(2, "assertion failed!"))
	}
	return t.Args()
}

func raise(t *thread) int {
	v := t.Arg(1)
	if level := t.OptInt(2, 1); level > 0 {
		if text, ok := t.ToText(v); ok {
			t.PayString(int64(len(text)))
			v = lua.LString(t.Where(level) + text)
		}
	}
	t.Throw(v)
	return 0
}

// withStatus puts true before the results on the stack, and counts them all.
func withStatus(t *thread) int {
	t.Spend(int64(t.Args()))
	t.L.Insert(lua.LTrue, 1)
	return t.Args()
}

func pcall(t *thread) int {
	t.CheckAny(1)
	if t.Try(t.Args()-1, lua.MultRet) {
		return withStatus(t)
	}
	return t.Return(lua.LFalse, t.Caught())
}

// xpcall runs its handler after the stack has unwound. Without the debug
// library only the levels of error and getfenv could tell.
func xpcall(t *thread) int {
	handler := t.CheckAny(2)
	t.L.SetTop(2)
	t.Return(lua.LTrue, t.Arg(1))
	if t.Try(0, lua.MultRet) {
		t.Spend(int64(t.Args()))
		return t.Args() - 2
	}
	t.Return(lua.LFalse, handler, t.Caught())
	if !t.Try(1, 1) {
		t.Caught()
		t.Return(lua.LString("error in error handling"))
	}
	return 2
}
