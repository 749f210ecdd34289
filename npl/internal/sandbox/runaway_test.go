package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

type runaway struct{ name, source string }

// Scripts have SIZE, a sixteenth of the memory limit, to scale their data by.
func (r runaway) start(t testing.TB, limits sandbox.Limits) (*world, *sandbox.Error) {
	w := newWorld(t, limits)
	w.Global("refuse", func(state *lua.LState) int { state.RaiseError("refused"); return 0 })
	return w, w.try("runaway.lua", fmt.Sprintf("local SIZE = %d; %s", limits.Memory/16, r.source))
}

var spinners = []runaway{
	{"loop", `while true do end`},
	{"invalid long key", `local k, t = ("x"):rep(SIZE), {[true] = 1} for i = 1, 20 do t[i .. ""] = 1 end while true do pcall(next, t, k) end`},
	{"counting", `for i = 1, math.huge do end`},
	{"arithmetic", `local x = 1 for i = 1, math.huge do x = x * 1.5 % 7 ^ 0.3 end`},
	{"tail calls", `local function f() return f() end f()`},
	{"pcall", `while true do pcall(function() while true do end end) end`},
	{"caught errors", `while true do pcall(function() return nil + 1 end) end`},
	{"xpcall handler", `while true do xpcall(error, function() while true do end end) end`},
	{"error object", `error(setmetatable({}, {__tostring = function() while true do end end}))`},
	{"caught overflows", `local function f() pcall(f) pcall(f) end f()`},
	{"new coroutines", `while true do coroutine.wrap(function() end)() end`},
	{"failing coroutines", `while true do coroutine.resume(coroutine.create(function() error() end)) end`},
	{"abandoned coroutines", `while true do coroutine.wrap(function() coroutine.yield() end)() end`},
	{"yields", `local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end`},
	{"garbage tables", `while true do local t = {x = 1, y = 2, 3} end`},
	{"garbage closures", `while true do local a = 1 local f = function() a = 2 end end`},
	{"garbage strings", `for i = 1, math.huge do local s = "n" .. i .. i / 3 end`},
	{"tostring", `while true do tostring({}) end`},
	{"churn", `local t = {} for i = 1, math.huge do t["k" .. i] = i t["k" .. i - 100] = nil end`},
	{"cold table", `local t, n = {}, SIZE / 32 for i = 1, n do t[i + 0.5] = i end
		for i = 1, math.huge do local v = t[i * 7919 % n + 0.5] end`},
	{"garbage beside a hoard", `local t = {} for i = 1, SIZE / 10 do t[i] = {} end while true do local s = ("x"):rep(SIZE) end`},
	{"counting memory", `while true do collectgarbage("count") end`},
	{"backtracking", `("a"):rep(2000):find("a-a-a-a-a-a-b")`},
	{"optional items", `("a"):rep(40):match(("a?"):rep(40) .. ("a"):rep(40) .. "b")`},
	{"balanced", `local s = ("("):rep(SIZE) s:find("%b()")`},
	{"fresh patterns", `for i = 1, math.huge do ("x"):match("[%w_]+%s*[^,]" .. i) end`},
	{"gsub callback", `while true do ("ab"):rep(500):gsub(".", function(c) return c end) end`},
	{"sort", `local t = {} while true do for i = 1, 1000 do t[i] = i * 7919 % 1009 end table.sort(t) end`},
	{"insert far below", `table.insert({}, -2 ^ 50, 1)`},
	{"reader", `while true do load(function() return " " end) end`},
	{"compiling", `local s = ("x=function()end;"):rep(1000) while true do loadstring(s) end`},
	{"dates", `while true do os.date("%c %U") end`},
	{"iterating built-ins", `while true do for _ in pairs(_G) do end end`},
}

// Each of these repeats one step that takes microseconds or more.
var heavySteps = []runaway{
	{"equality", `local a, b = ("x"):rep(SIZE), ("x"):rep(SIZE) STEP(local _ = a == b)`},
	{"rawequal", `local a, b = ("x"):rep(SIZE), ("x"):rep(SIZE) STEP(rawequal(a, b))`},
	{"order", `local a, b = ("x"):rep(SIZE), ("x"):rep(SIZE) STEP(local _ = a < b)`},
	{"long constant", `local a = ("x"):rep(40000) local f = loadstring("return ... <= '" .. a .. "'") STEP(f(a))`},
	{"hashing", `local t, k = {}, ("x"):rep(SIZE) for i = 1, 20 do t["k" .. i] = 1 end STEP(local _ = t[k])`},
	{"storing", `local t, k = {}, ("x"):rep(SIZE) STEP(t[k] = 1)`},
	{"rehashing", `local t = {[("x"):rep(SIZE)] = 1} STEP(for i = 1, 16 do t[-n - i / 32] = 1 t[-n - i / 32] = nil end)`},
	{"long keys in pairs", `local t = {[("x"):rep(SIZE)] = 1} STEP(for _ in pairs(t) do end)`},
	{"coercion", `local s = (" "):rep(SIZE) .. "1" STEP(local _ = s + 1)`},
	{"hard numerals", `STEP(tonumber("4.9e-324"))`},
	{"long floats", `STEP(string.format("%.99f", 1e308))`},
	{"fmod", `STEP(math.fmod(1e308, 3e-308))`},
	{"concatenation", `local s = ("x"):rep(SIZE) STEP(local _ = "y" .. s)`},
	{"upper", `local s = ("x"):rep(SIZE / 4) STEP(s:upper())`},
	{"plain search", `local s = ("x"):rep(SIZE / 4) STEP(s:find("xxxxy", 1, true))`},
	{"long needle", `local s, p = ("x"):rep(3000), ("x"):rep(1000) .. "y" STEP(s:find(p, 1, true))`},
	{"long errors", `local s = ("x"):rep(SIZE) STEP(pcall(assert, false, s))`},
	{"holes", `local t = {} for i = 1, 30000 do t[i] = 1 end for i = 1, 29999 do t[i] = nil end STEP(next(t))`},
	{"deleted keys", `local t = {} for i = 1, 3000 do t[-i] = 1 end for i = 2, 2999 do t[-i] = nil end STEP(next(t, -1))`},
	{"shifting", `local t = {} for i = 1, 30000 do t[i] = 1 end STEP(table.insert(t, 1, table.remove(t, 1)))`},
	{"unpack", `STEP(unpack({}, 1, 5000))`},
	{"varargs", `(function(...) STEP(select("#", ...)) end)(unpack({}, 1, 5000))`},
	{"results", `local function f(d) if d == 0 then return unpack({}, 1, 500) end return 1, f(d - 1) end STEP(f(20))`},
	{"results passed on", `STEP(assert(assert(assert(assert(assert(assert(assert(assert(true, unpack({}, 1, 300))))))))))`},
	{"results under xpcall", `local d local function f() d = d - 1 if d == 0 then return unpack({}, 1, 300) end return xpcall(f, f) end
		STEP(d = 9 f())`},
	{"index chain", `local t = {} for i = 1, 99 do t = setmetatable({}, {__index = t}) end STEP(local _ = t.x, t.y, t.z, t.w)`},
	{"census of a grown stack", `unpack({}, 1, 200000) STEP(collectgarbage("count"))`},
	{"errors behind Go functions", `local t = {} for i = 1, 300 do t[i] = pcall end t[301] = refuse STEP(pcall(unpack(t)))`},
	{"deep errors", `local function f(d) if d == 0 then STEP(pcall(error)) end f(d - 1) end f(5000)`},
	{"deep yields", `local function f(d) while d == 0 do coroutine.yield() end f(d - 1) end local g = coroutine.wrap(f) STEP(g(3000))`},
}

var divers = []runaway{
	{"calls", `local function f() return 1 + f() end f()`},
	{"index", `local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) return t.x`},
	{"equality", `local m = {__eq = function(a, b) return (a == b) end} return setmetatable({}, m) == setmetatable({}, m)`},
	{"order", `local a = setmetatable({}, {__lt = function(a) return (a <= a) end}) return a < a`},
	{"tostring alone", `tostring(setmetatable({}, {__tostring = tostring}))`},
	{"gsub", `local function f() ("x"):gsub(".", f) end f()`},
	{"sort", `local function f() table.sort({1, 2}, f) end f()`},
	{"iterator", `local function f() for _ in f do end end f()`},
	{"in a coroutine", `local function f() return 1 + f() end coroutine.wrap(f)()`},
	{"nested coroutines", `local function f(d) if d > 0 then return (f(d - 1)) end coroutine.wrap(f)(100) end f(0)`},
	{"growing varargs", `local function f(...) return 1 + f(1, 2, 3, 4, 5, 6, 7, 8, ...) end f()`},
}

var hoarders = []runaway{
	{"doubling", `local s = "x" while true do s = s .. s end`},
	{"appending", `local s, x = "", ("x"):rep(SIZE / 64) while true do s = s .. x end`},
	{"rep", `("x"):rep(1e300)`},
	{"table.concat", `local t = {} for i = 1, 100 do t[i] = 1 end table.concat(t, ("x"):rep(SIZE))`},
	{"gsub", `("x"):rep(100):gsub(".", ("y"):rep(SIZE))`},
	{"nested buffers", `local big = ("y"):rep(SIZE) local function f(c) return c == "a" and big or ("ab"):gsub(".", f) end f()`},
	{"array", `local t = {} for i = 1, math.huge do t[i] = true end`},
	{"numbers", `local t = {} for i = 1, math.huge do t[i] = i / 3 end`},
	{"sparse keys", `local t = {} for i = 1, math.huge do t[i * 1000] = true end`},
	{"string keys", `local t = {} for i = 1, math.huge do t[("k"):rep(1000) .. i] = true end`},
	{"empty tables", `local t = {} for i = 1, math.huge do t[i] = {} end`},
	{"list", `local t while true do t = {next = t} end`},
	{"metatables", `local t while true do t = setmetatable({}, t) end`},
	{"closures", `local f while true do local g = f f = function() return g end end`},
	{"environments", `local f while true do f = setfenv(function() end, {f}) end`},
	{"coroutines", `local t = {} for i = 1, math.huge do t[i] = coroutine.wrap(function() coroutine.yield() end) t[i]() end`},
	{"coroutine stacks", `local t = {} for i = 1, math.huge do
		t[i] = coroutine.create(function(...) coroutine.yield() end) coroutine.resume(t[i], ("x"):rep(SIZE / 8)) end`},
	{"iterators", `local t = {} for i = 1, math.huge do t[i] = ("x"):rep(SIZE / 8):gmatch(".") end`},
	{"code", `local t = {} for i = 1, math.huge do t[i] = loadstring("return '" .. ("x"):rep(SIZE / 100) .. "'") end`},
	{"caught errors", `local t, s, _ = {unpack({}, 1, 100)}, ("x"):rep(SIZE) for i = 1, 100 do _, t[i] = pcall(function() assert(false, s) end) end`},
	{"one long key", `local t, k = {}, ("x"):rep(SIZE) for i = 1, 100 do t[i] = {[k] = 1} end`},
	{"under pcall", `local t = {} while true do pcall(function() t[#t + 1] = ("x"):rep(SIZE) end) end`},
}

// looped turns STEP(x) into a loop that counts its rounds in the global n.
func (r runaway) looped() runaway {
	before, rest, _ := strings.Cut(r.source, "STEP(")
	end := 0
	for depth := 1; depth > 0; end++ {
		depth += strings.Count(rest[end:end+1], "(") - strings.Count(rest[end:end+1], ")")
	}
	return runaway{r.name, "n = 0; " + before + " while true do n = n + 1; " + rest[:end-1] + " end " + rest[end:]}
}

func expectStop(t *testing.T, runaways []runaway, limits sandbox.Limits, limit sandbox.Limit, message string) {
	for _, r := range runaways {
		t.Run(r.name, func(t *testing.T) {
			w, failure := r.start(t, limits)
			if failure == nil || failure.Limit != limit || !strings.Contains(failure.Message, message) {
				t.Fatalf("want %q, got %v", message, failure)
			}
			expect(t, "path", failure.Path, "runaway.lua")
			expect(t, "what runs next", w.run("next.lua", `print(pcall(coroutine.wrap(function() return 1 end)))`), "true\t1\n")
		})
	}
}

func TestInstructionBudgetCannotBeEscaped(t *testing.T) {
	expectStop(t, spinners, sandbox.Limits{Instructions: 1e6, Memory: 8 << 20}, sandbox.InstructionLimit, "instruction limit of 1000000 exceeded")
}

func TestSlowStepsPayForTheirTime(t *testing.T) {
	for _, r := range heavySteps {
		t.Run(r.name, func(t *testing.T) {
			w, failure := r.looped().start(t, sandbox.Limits{Instructions: 2e6, Memory: 8 << 20})
			if failure == nil || failure.Limit != sandbox.InstructionLimit {
				t.Fatalf("got %v", failure)
			}
			expect(t, "each round cost over 500", w.run("runaway.lua", "print(n > 0 and n < 4000 or n)"), "true\n")
		})
	}
}

func TestRecursionEndsAtTheDepthLimit(t *testing.T) {
	expectStop(t, divers, sandbox.Limits{Memory: sandbox.DefaultMemory}, sandbox.DepthLimit, "stack overflow: the ")
}

func TestGrowthEndsAtTheMemoryLimit(t *testing.T) {
	expectStop(t, hoarders, sandbox.Limits{Instructions: 1e9, Memory: 4 << 20}, sandbox.MemoryLimit, "memory limit of 4 MiB exceeded")
}

func TestFloodsEndAtTheOutputLimit(t *testing.T) {
	w, failure := runaway{source: `while true do pcall(print, ("x"):rep(1000)) end`}.start(t, sandbox.Limits{})
	if failure == nil || failure.Limit != sandbox.OutputLimit || len(w.printed()) > 8<<20 {
		t.Fatalf("got %v", failure)
	}
	expect(t, "the next run's output", w.run("next.lua", "print(1)"), "1\n")
}

// BenchmarkRunaways times each kind of runaway under the default limits, which is
// how the prices are checked. Run it with -benchtime 1x.
func BenchmarkRunaways(b *testing.B) {
	for kind, runaways := range [][]runaway{spinners, heavySteps, divers, hoarders} {
		for _, r := range runaways {
			b.Run([]string{"spin", "step", "dive", "hoard"}[kind]+"/"+r.name, func(b *testing.B) {
				if strings.Contains(r.source, "STEP(") {
					r = r.looped()
				}
				for b.Loop() {
					if _, failure := r.start(b, sandbox.Limits{Memory: sandbox.DefaultMemory}); failure == nil || failure.Limit == sandbox.NoLimit {
						b.Fatalf("got %v", failure)
					}
				}
			})
		}
	}
}
