package sandbox_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func TestErrorsCarryTheAuthorsLine(t *testing.T) {
	for source, want := range map[string]string{
		"\nerror('plain', 0)": "a.lua:2: plain",
		"\nerror({})":         "a.lua:2: (error object is a table value)",
		"error()":             "a.lua:1: (error object is a nil value)",
		"error(setmetatable({}, {__tostring = function() return 'worded' end}))": "a.lua:1: worded",
		"local function f() error('yours', 2) end\n\nf()":                        "a.lua:3: yours",
		"coroutine.wrap(function()\nlocal x\nx()\nend)()":                        "a.lua:3: attempt to call local 'x' (a nil value)",
		"local _, e = pcall(function() error('first') end)\nerror(e, 0)":         "a.lua:1: first",
		"\nloadstring('x.y = 1')()":                                              `a.lua:2: [string "x.y = 1"]:1: attempt to index global 'x' (a nil value)`,
		"\nhost(1)":                                                              "a.lua:2: bad argument #1 to 'host' (table expected, got number)",
		"\nhost({})":                                                             "a.lua:2: internal error: a bug",
		"\ncoroutine.wrap(function() host({}) end)()":                            "a.lua:2: internal error: a bug",
		"\n\nif x then":                                                          "a.lua:3: 'end' expected near '<eof>'",
		"error(('x'):rep(1e6))":                                                  "a.lua:1: " + strings.Repeat("x", 4087) + "...",
	} {
		w := newWorld(t, sandbox.Limits{})
		w.Global("host", func(state *lua.LState) int { state.CheckTable(1); panic("a bug") })
		expect(t, source, fmt.Sprint(w.try("a.lua", source)), want)
		expect(t, "the next run", w.run("a.lua", "print(1)"), "1\n")
	}
}

func TestTracebackShowsOnlyTheAuthorsCalls(t *testing.T) {
	failure := newWorld(t, sandbox.Limits{}).try("a.lua", `local t = {}
		function t:inner() error("here") end
		local function outer() local a, b = 1, t:inner() end
		coroutine.wrap(function()
			outer()
		end)()`)
	sameLines(t, failure.Traceback, `stack traceback:
	[built-in]: in function 'error'
	a.lua:2: in function 'inner'
	a.lua:3: in function 'outer'
	a.lua:5: in function <a.lua:4>
	[built-in]: ?
	a.lua:6: in main chunk`)
}

func TestFilesLoadInAnyCommonEncoding(t *testing.T) {
	const clean = "\nprint('é', #[[\na\nb]])\nerror('end')"
	wide := func(mark string, high int) string {
		for _, r := range clean {
			unit := []byte{byte(r), byte(r)}
			unit[high] = 0
			mark += string(unit)
		}
		return mark
	}
	for _, source := range []string{
		clean, "\xef\xbb\xbf" + clean, "#!/usr/bin/lua" + clean, strings.ReplaceAll("\xef\xbb\xbf#!lua"+clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"), wide("\xff\xfe", 1), wide("\xfe\xff", 0),
	} {
		w := newWorld(t, sandbox.Limits{})
		expect(t, fmt.Sprintf("%q", source), fmt.Sprint(w.try("a.lua", source))+" "+w.printed(), "a.lua:5: end é\t3\n")
	}
	_, err := sandbox.Compile("a.lua", []byte(wide("", 1)))
	expect(t, "without a mark", strings.Contains(fmt.Sprint(err), "save it as UTF-8"), true)
}

func TestHostileSourceIsRefused(t *testing.T) {
	const n = 200_000
	for want, source := range map[string]string{
		"too many syntax levels": "return " + strings.Repeat("({", n),
		"expression is too long": "return a" + strings.Repeat(".b()+a", n),
		"too complex":            "f(" + strings.Repeat("a,", n) + "a)",
		"structure too long":     "while x do " + strings.Repeat("f()", n) + " end",
		"limit of 4 MiB":         strings.Repeat(" ", 4<<20+1),
	} {
		if _, err := sandbox.Compile("a.lua", []byte(source)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestProtectSharesTheBudgetOfItsRun(t *testing.T) {
	w := newWorld(t, sandbox.Limits{Instructions: 10_000})
	var caught []string
	w.Global("guard", func(state *lua.LState) int {
		results, err := w.Protect(state, state.Get(1), lua.LNumber(2))
		caught = append(caught, fmt.Sprint(results, err))
		return 0
	})
	failure := w.try("a.lua", `guard(function(n) return n, n * 2 end)
		guard(function() error("caught") end)
		return guard(function() while true do end end)`)
	expect(t, "caught", strings.Join(caught, "; "), "[2 4] <nil>; [] a.lua:2: caught; [] a.lua:3: instruction limit of 10000 exceeded")
	expect(t, "limit", failure.Limit, sandbox.InstructionLimit)
	expect(t, "used", w.Used(), 10_000)
}

func TestGoFunctionsMayCallBackAndCharge(t *testing.T) {
	w := newWorld(t, sandbox.Limits{Memory: 1 << 20})
	w.Global("call", func(state *lua.LState) int { state.Call(state.GetTop()-1, 1); return 1 })
	w.Global("take", func(state *lua.LState) int { w.Charge(state, 1, int64(sandbox.CheckNumber(state, 1))); return 0 })
	w.Global("words", func(state *lua.LState) int {
		state.Push(lua.LString(sandbox.CheckString(state, 1) + w.ToString(state, state.GetField(state.Get(2), "pi"))))
		return 1
	})
	expect(t, "conversions", w.run("a.lua", `print(call(words, 1e15, math), pcall(call, error, "x", 0))`), "1e+153.1415926535898\tfalse\tx\n")
	expect(t, "a large charge", w.try("a.lua", `take("1000") pcall(take, 2 ^ 21)`).Limit, sandbox.MemoryLimit)
	deep := newWorld(t, sandbox.Limits{})
	deep.Global("call", func(state *lua.LState) int { state.Call(0, 0); return 0 })
	expect(t, "recursion", deep.try("a.lua", `local function f() call(f) end f()`).Limit, sandbox.DepthLimit)
}

func TestEvalKeepsResultsAndRunRefusesWhatIsNoFunction(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.run("a.lua", "function swap(a, b) return b, a, nil end")
	results, err := w.Eval(w.env("a.lua").RawGetString("swap"), lua.LTrue, lua.LString("b"))
	expect(t, "results", fmt.Sprint(results, err), "[b true nil] <nil>")
	failure, _ := errors.AsType[*sandbox.Error](w.Run(nil))
	expect(t, "error", failure.Error(), "attempt to call a nil value")
}

func TestRunAllocatesNothing(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.run("a.lua", "function activate(msg) return msg.n end")
	fn, msg := w.env("a.lua").RawGetString("activate"), sandbox.NewTable(0, 0)
	expect(t, "allocations", testing.AllocsPerRun(100, func() { expect(t, "error", w.Run(fn, msg), nil) }), 0)
}

func TestFreshIsTrueOnlyForAConstructorInTheCall(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.Global("send", func(state *lua.LState) int { state.Push(lua.LBool(w.Fresh(state, 2))); return 1 })
	got := w.run("a.lua", `
		local held, object = {}, {send = send}
		local function tail() return send(1, {}) end
		local function wrapper(a, b) return send(a, b) end
		print(send(1, {n = 1}), send(1, {}, tail()), tail(), object:send{})
		print(send(1, held), send({}, held), wrapper(1, {}), send(1, held or {}), select(2, pcall(send, 1, {})))
		print(setmetatable({}, {__call = send})(held, {}), setmetatable({}, {__index = send})[{}])`)
	sameLines(t, got, "true\ttrue\ttrue\ttrue\nfalse\tfalse\tfalse\tfalse\tfalse\nfalse\tfalse\n")
}

func TestGoSeesTablesAsScriptsDo(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	list := func(table *lua.LTable) (text string) {
		sandbox.Entries(table, func(k, v lua.LValue) { text += fmt.Sprintf("%v\t%v\n", k, v.Type()) })
		return text
	}
	for _, value := range []string{`{1, nil, 3, z = 1, a = {}, [6e7] = true, [false] = 0}`, `os`} {
		want := w.run("a.lua", "t = "+value+" t.extra = 1 for k, v in pairs(t) do print(k, type(v)) end")
		expect(t, "entries", list(w.env("a.lua").RawGetString("t").(*lua.LTable)), want)
	}
	expect(t, "globals", list(w.env("a.lua")), "t\ttable\n")

	original := sandbox.NewTable(0, 0)
	if bytes := sandbox.Set(original, lua.LNumber(6e7), lua.LTrue); bytes > 1<<10 {
		t.Errorf("one far key took %d bytes", bytes)
	}
	twin := sandbox.Copy(original)
	sandbox.Set(original, lua.LNumber(6e7), lua.LNil)
	expect(t, "the copy", sandbox.Get(twin, lua.LNumber(6e7)), lua.LValue(lua.LTrue))
	expect(t, "the original", list(original), "")
}
