package sandbox_test

import (
	"fmt"
	"runtime"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties sync.Pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// workHard has the VM take its other stack of calls, whose fixed size is charged to no script.
func (w *world) workHard() {
	for range 10 {
		w.run("a.lua", `for i = 1, 1e5 do end`)
	}
}

func TestHonestWorkFitsTheDefaultLimits(t *testing.T) {
	for name, source := range map[string]string{
		"16 MB line by line":      `local s = "" for i = 1, 2 ^ 24 / 512 do local line = ("x"):rep(500) .. i .. "\n" s = s .. line end`,
		"two growing strings":     `local a, b = "", "" for i = 1, 1e5 do a = a .. "12345678" b = b .. "87654321" end assert(a:sub(-8) .. b:sub(1, 8) == "1234567887654321")`,
		"counting in a big table": `local t = {} for i = 1, 4e4 do t[i * 1000] = 0 end for _ = 1, 40 do for k = 1000, 4e7, 1000 do t[k] = t[k] + 1 end end`,
		"twenty million rounds":   `local n = 0 for i = 1, 2e7 do n = n + i end`,
		"a 16 MB string":          `local t = {} for i = 1, 16 do t[i] = ("x"):rep(2 ^ 20) end assert(#(table.concat(t) .. "!"):upper() > 2 ^ 24)`,
		"appending":               `local s = "" for i = 1, 1e6 do s = s .. "0123456789abcdef" end assert(#s == 16e6)`,
		"a big array":             `local t = {} for i = 1, 3e6 do t[#t + 1] = i end`,
		"an array from 2":         `local t = {} for i = 2, 3e6 do t[i] = true end`,
		"a set that drains": `local t = {} for i = 1, 5e4 do t["k" .. i] = i end
			while next(t) do local k, v = next(t) t[k] = nil if v % 3 == 0 then t[-v] = 1 end end`,
		"a stack": `local t = {} for i = 1, 3e5 do t[i] = i end while #t > 0 do t[#t] = nil end`,
	} {
		t.Run(name, func(t *testing.T) { newWorld(t, sandbox.Limits{}).run("a.lua", source) })
	}
}

func TestQueuesAndGarbageNeedNoRoom(t *testing.T) {
	for name, source := range map[string]string{
		"queue":      `for i = 1, 2e5 do t[i], t[i - 20] = i, nil end`,
		"names":      `for i = 1, 1e5 do t["k" .. i], t["k" .. i - 20] = i, nil end`,
		"objects":    `for i = 1, 1e5 do local k = {} t[k] = tostring(k) t[k] = nil end`,
		"substrings": `for i = 1, 1000 do t[i] = ("x"):rep(1e5):sub(1, 100) end`,
		"copies":     `local s = ("x"):rep(1e5) for i = 1, 1000 do t[i] = s end for i = 1, 100 do local _ = s .. i end`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Limits{Memory: 1 << 20})
			w.run("a.lua", "t = {} "+source)
			expect(t, "crowded", w.Crowded(), false)
		})
	}
}

// The census is a model of Go's heap. Whatever a script keeps must show in it.
func TestCensusIsCloseToTheHeap(t *testing.T) {
	for name, item := range map[string]string{
		"numbers":          `(function() for _ = 1, 32 do i = i * 1.01 end return i end)()`,
		"captured numbers": `(function() local x = i for _ = 1, 32 do x = x * 1.01 end return function() return x end end)()`,
		"strings":          `"n" .. i`,
		"substrings":       `("x"):rep(5000):match("^" .. ("."):rep(70))`,
		"empty tables":     `{}`,
		"one field":        `(function() local t = {} t.x = i return t end)()`,
		"mixed":            `{i, x = 1, [true] = 2}`,
		"twenty fields":    `(function() local t = {} for k = 1, 20 do t[-k] = k end return t end)()`,
		"removed items":    `(function() local t = {1, ("x"):rep(5000)} table.remove(t) return t end)()`,
		"code":             `loadstring("local a = b.c return function() return a + " .. i .. " end --" .. (" "):rep(500))`,
		"coroutines": `(function() local f = coroutine.wrap(function()
			do local big = ("x"):rep(5e4) pcall(pcall, pcall, function() return #big end) end coroutine.yield() end) f() return f end)()`,
	} {
		t.Run(name, func(t *testing.T) {
			// What an earlier test leaves may be freed between two readings, but only once.
			var counted, actual int64
			for range 3 {
				w, before := newWorld(t, sandbox.Limits{}), heap()
				w.run("a.lua", "kept = {} for i = 1, 4000 do kept[i] = "+item+" end")
				counted, actual = w.Measure([][]lua.LValue{{w.env("a.lua")}})[0], heap()-before
				if runtime.KeepAlive(w); counted >= actual*2/3 && counted <= actual*2 {
					return
				}
			}
			t.Errorf("counted %d bytes of %d", counted, actual)
		})
	}
}

func TestCallsThatHaveReturnedKeepNothing(t *testing.T) {
	for name, first := range map[string]func(*world){"at first": func(*world) {}, "after hard work": (*world).workHard} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Limits{})
			first(w)
			before := heap()
			w.run("a.lua", `
				local function dive(n)
					local big = ("x"):rep(1e5)
					local function deeper() return #big + dive(n - 1) end
					return n > 0 and 0 + deeper() or 0
				end
				dive(200)`)
			w.run("a.lua", `collectgarbage("count")`)
			if kept := heap() - before; kept > 1<<20 {
				t.Errorf("%d bytes of 20 MB are still there", kept)
			}
			expect(t, "endless recursion", w.try("a.lua", `local function f() return 1 + f() end f()`).Limit, sandbox.DepthLimit)
			expect(t, "afterwards", w.run("a.lua", `print(pcall(error, "caught"))`), "false\tcaught\n")
		})
	}
}

func TestSlowGrowthCrowdsTheVMAndBlamesNoOne(t *testing.T) {
	const limit = 4 << 20
	w := newWorld(t, sandbox.Limits{Memory: limit})
	for runs := 0; !w.Crowded(); runs++ {
		if runs > 2*limit/20_000 {
			t.Fatal("the hoard went unnoticed")
		}
		w.run("hog.lua", `hoard = {hoard, ("x"):rep(20000)}`)
	}
	for range 100 {
		w.run("innocent.lua", `local s = ("x"):rep(20000)`)
	}
	sizes := w.Measure([][]lua.LValue{{w.env("innocent.lua")}, {w.env("hog.lua")}, {w.env("hog.lua")}})
	expect(t, "sizes", fmt.Sprint(sizes[0] < 1000, sizes[1] > limit*9/10, sizes[2]), "true true 0")
	delete(w.envs, "hog.lua")
	expect(t, "crowded without the hog", w.Crowded(), false)
}

func TestGrowthStopsEvenIfNoOneIsEvicted(t *testing.T) {
	w := newWorld(t, sandbox.Limits{Memory: 1 << 20})
	for range 200 {
		if failure := w.try("hog.lua", `hoard = {hoard, ("x"):rep(10000)}`); failure != nil {
			expect(t, "limit", failure.Limit, sandbox.MemoryLimit)
			return
		}
	}
	t.Error("it reached twice the limit")
}

type box struct{ v lua.LValue }

func (b box) Held(visit func(lua.LValue)) int64 { visit(b.v); return 1 << 20 }

func TestCensusSeesWhatUserdataHolds(t *testing.T) {
	w := newWorld(t, sandbox.Limits{Memory: 2 << 20})
	w.held = []lua.LValue{nil, (*lua.LTable)(nil), &lua.LUserData{Value: box{lua.LString(make([]byte, 1<<20))}}}
	expect(t, "crowded before it is told", w.Crowded(), false)
	w.Allocated(3 << 20)
	expect(t, "crowded", w.Crowded(), true)
}
