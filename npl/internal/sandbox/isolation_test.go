package sandbox_test

import (
	"sync"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func TestNothingOutsideIsWithinReach(t *testing.T) {
	got := newWorld(t, sandbox.Limits{}).run("a.lua", `
		print(io, debug, package, require, module, dofile, loadfile, newproxy, string.dump)
		print(os.execute, os.exit, os.getenv, os.remove, os.rename, os.tmpname, os.setlocale)
		print(loadstring("\27Lua"))`)
	sameLines(t, got, "nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\nnil\tnil\tnil\tnil\tnil\tnil\tnil\nnil\tattempt to load a binary chunk\n")
}

func TestAFileCannotChangeAnothersBuiltIns(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.Library("Host", map[string]lua.LGFunction{"call": func(*lua.LState) int { return 0 }})
	w.SetLibraryField("Host", "settings", sandbox.NewTable(0, 0))
	const look = `print(("a"):upper(), string.rep("b", 2), math.pi, type(print), type(Host.call), Host.settings.x, ("").evil, shared, #table)`
	before := w.run("early.lua", look)
	w.run("vandal.lua", `
		shared, Host.call, Host.settings.x, table[1] = 1, nil, 2, 3
		getmetatable("").__index.upper, string.evil = error, true
		getmetatable("").__index = error
		rawset(string, "rep", error)
		setmetatable(math, {__index = error})
		getfenv(print).shared, getfenv(0).shared = 1, 1
		for k in pairs(math) do math[k] = nil end
		assert(next(math) == nil and not pcall(setfenv, print, {}))
		local G, pairs = _G, pairs
		for k in pairs(G) do G[k] = nil end`)
	expect(t, "a file that ran before", w.run("early.lua", look), before)
	expect(t, "a file that runs after", w.run("late.lua", look), before)
}

func TestAFunctionGivesNoAccessToItsFile(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.run("library.lua", `
		secret = "kept"
		function string.mark(s) return s .. "!" end
		exports = {
			apply = function(f, ...) return (f(...)) end,
			mark = function(s) return s:mark() end,
			boxed = setfenv(function() return function() end end, {secret = "boxed"}),
		}`)
	got := w.run("thief.lua", `
		local lib = ...
		print(getfenv(lib.apply).secret, getfenv(lib.boxed).secret, getfenv(lib.boxed()).secret)
		print(lib.apply(getfenv, 1).secret, lib.apply(function() return getfenv(2) end).secret)
		print(lib.apply(loadstring, "return secret")(), lib.apply(getmetatable, "").__index.mark)
		print((pcall(setfenv, lib.apply, {})), (pcall(lib.apply, setfenv, 1, {})))
		print(lib.mark("a"), ("a").mark)`, w.env("library.lua").RawGetString("exports"))
	sameLines(t, got, "nil\tnil\tnil\nnil\tnil\nnil\tnil\nfalse\tfalse\na!\tnil\n")
}

func TestLoadedCodeCannotPassForAFile(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	failure := w.try("a.lua", `f = loadstring("error('forged')", "@b.lua")`+"\nf()")
	expect(t, "error", failure.Error(), "a.lua:2: b.lua:1: forged")
	expect(t, "source", w.env("a.lua").RawGetString("f").(*lua.LFunction).Proto.SourceName, "[b.lua]")
}

func TestObjectsHideTheirMetatable(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	constant := func(v lua.LValue) lua.LGFunction {
		return func(state *lua.LState) int { state.Push(v); return 1 }
	}
	meta := w.NewObject(
		map[string]lua.LGFunction{"method": constant(lua.LString("called"))},
		map[string]lua.LGFunction{"__index": constant(lua.LString("fallback")), "__len": constant(lua.LNumber(3))})
	got := w.run("a.lua", `local o = ...
		print(o:method(), o.other, #o, getmetatable(o), (pcall(setmetatable, o, {})), (pcall(function() o.x = 1 end)))`,
		&lua.LUserData{Metatable: meta})
	expect(t, "output", got, "called\tfallback\t3\tfalse\tfalse\tfalse\n")
}

func TestRunsAreRepeatable(t *testing.T) {
	transcript := func(seed uint64) (output string) {
		clock := time.Unix(86400, 0)
		vm := sandbox.New(sandbox.Config{
			Seed:  seed,
			Now:   func() time.Time { clock = clock.Add(time.Second); return clock },
			Print: func(line string) { output += line + "\n" },
		})
		program, err := sandbox.Compile("a.lua", []byte(`
			local t = {}
			for i = 1, 200 do t[{}], t["k" .. i], t[math.random(1000)] = i, i, i end
			for k, v in pairs(t) do print(k, v) end
			for k, v in pairs(_G) do print(k, v) end
			print(os.time(), os.clock(), os.date(), collectgarbage("count"))`))
		if err != nil {
			t.Fatal(err)
		}
		if err := vm.Run(vm.Load(program, vm.NewEnv())); err != nil {
			t.Fatal(err)
		}
		return output + sandbox.FormatNumber(float64(vm.Used()))
	}
	sameLines(t, transcript(1), transcript(1))
	if transcript(1) == transcript(2) {
		t.Error("the seed makes no difference")
	}
}

func TestVMsShareAProgramAcrossGoroutines(t *testing.T) {
	program, err := sandbox.Compile("a.lua", []byte(readFile(t, "testdata/coroutines.lua")+readFile(t, "testdata/errors.lua")))
	if err != nil {
		t.Fatal(err)
	}
	var wait sync.WaitGroup
	outputs := make([]string, 3)
	for i := range outputs {
		w := newWorld(t, sandbox.Limits{})
		wait.Go(func() {
			expect(t, "error", w.Run(w.Load(program, w.env("a.lua"))), nil)
			outputs[i] = w.printed()
		})
	}
	wait.Wait()
	sameLines(t, outputs[1]+outputs[2], outputs[0]+outputs[0])
}
