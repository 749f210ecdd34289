package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/compile"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/syntax"
)

// The functions here are bound: Thread.Home is the file whose globals they were
// read from, and they reach nothing of any other.

func loadstring(t *thread) int {
	source := t.CheckString(1)
	return loadText(t, source, t.OptString(2, source))
}

func load(t *thread) int {
	name, reader := t.OptString(2, "=(load)"), t.CheckFunction(1)
	source := buffer{t: t}
	for len(source.data) <= syntax.MaxSource {
		t.L.Push(reader)
		if !t.Try(0, 1) {
			source.finish()
			return t.Return(lua.LNil, t.Caught())
		}
		piece := t.L.Get(-1)
		t.L.Pop(1)
		text, ok := t.ToText(piece)
		if !ok && piece != lua.LNil {
			source.finish()
			return t.Return(lua.LNil, t.NewString(t.Where(1)+"reader function must return a string"))
		}
		if text == "" {
			break
		}
		source.add(text)
	}
	return loadText(t, string(source.finish()), name)
}

func loadText(t *thread, source, name string) int {
	if strings.HasPrefix(source, "\x1b") {
		return t.Return(lua.LNil, lua.LString("attempt to load a binary chunk"))
	}
	if size := int64(len(source)); size <= syntax.MaxSource {
		t.Spend(loadCost + size*sourceCost)
		t.Allocate(size * sourceBytes)
	}
	program, err := compile.Chunk(chunkName(name, maxChunkName), source, true)
	if err != nil {
		return t.Return(lua.LNil, t.NewString(chunkName(name, maxSyntaxName)+":"+err.Error()))
	}
	t.Create(program.Bytes)
	return t.Return(layout.NewClosure(program.Protos[0], t.Home()))
}

// chunkName is how errors refer to a loaded string.
func chunkName(name string, most int) string {
	if tail := most - len(" '...' ") - 1; strings.HasPrefix(name, "@") && len(name)-1 > tail {
		return "..." + name[len(name)-tail:]
	}
	if name != "" && (name[0] == '=' || name[0] == '@') {
		return strings.Clone(name[1:min(len(name), most)])
	}
	shown := name[:min(len(name), most-len(` [string "..."] `)-1)]
	if end := strings.IndexAny(shown, "\r\n"); end >= 0 {
		shown = shown[:end]
	}
	if len(shown) < len(name) {
		shown += "..."
	}
	return `[string "` + shown + `"]`
}

// subject returns the function that argument 1 is, or is the level of.
func subject(t *thread, level int) *lua.LFunction {
	if level < 0 {
		t.BadArgument(1, "level must be non-negative")
	}
	fn, exists := t.Caller(level)
	if !exists {
		t.BadArgument(1, "invalid level")
	}
	if fn == nil {
		t.Fail("no function environment for tail call at level " + t.OptString(1, "1"))
	}
	return fn
}

func isOwn(t *thread, fn *lua.LFunction) bool { return !fn.IsG && machine.Home(fn) == t.Home() }

func getfenv(t *thread) int {
	fn, ok := t.Arg(1).(*lua.LFunction)
	if !ok {
		fn = subject(t, t.OptInt(1, 1))
	}
	if isOwn(t, fn) {
		return t.Return(fn.Env)
	}
	return t.Return(t.Home())
}

func setfenv(t *thread) int {
	env := t.CheckTable(2)
	fn, ok := t.Arg(1).(*lua.LFunction)
	if !ok {
		fn = subject(t, t.CheckInt(1))
	}
	if !isOwn(t, fn) {
		t.Fail("'setfenv' cannot change environment of given object")
	}
	t.SetEnv(fn, env)
	return t.Return(fn)
}
