package sandbox_test

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the scripts of calls, tables and strings")

var workloads = []struct{ name, source string }{
	{"calls", `
		local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
		fib(22 + math.floor(math.log(scale) / math.log(1.618) + 0.5))`},
	{"loops", `
		local sum = 0
		for i = 1, 100000 do
			if i % 3 == 0 then sum = sum + i * 2 else sum = sum - 1 end
		end`},
	{"bare-loop", `
		local sum = 0
		for i = 1, 200000 do sum = sum + i end`},
	{"globals", `
		count = 0
		for i = 1, 50000 do count = count + math.floor(i / 2) end`},
	{"tables", `
		local list, byName, sum = {}, {}, 0
		for i = 1, 20000 * scale do list[i] = i * 2 end
		for _, v in ipairs(list) do sum = sum + v end
		for i = 1, #list do list[i] = list[i] + 1 end
		for i = 1, 2000 * scale do byName["k" .. i] = {x = i, y = -i} end
		for _, p in pairs(byName) do p.x = p.x + p.y end
		for i = 1, 5000 * scale do table.insert(list, i) table.remove(list) end`},
	{"methods", `
		local Point = {}
		Point.__index = Point
		function Point:move(dx) self.x = self.x + dx return self end
		local p = setmetatable({x = 0}, Point)
		for i = 1, 40000 do p:move(1) end`},
	{"strings", `
		local parts = {}
		for i = 1, 2000 * scale do parts[#parts + 1] = string.format("%d:%s", i, "item" .. i):upper() end
		local text, n = table.concat(parts, " "), 0
		for word in text:gmatch("%a+") do n = n + #word end
		for i = 1, 10000 * scale do n = n + text:byte(i) + #text:sub(i, i + 3) end
		text:gsub("%d+", "#")`},
	{"sort", `
		local list = {}
		for i = 1, 3000 do list[i] = i * 7919 % 3001 end
		table.sort(list, function(a, b) return a > b end)`},
	{"closures", `
		for i = 1, 10000 do
			local n = i
			local function bump() n = n + 1 return n end
			pcall(bump)
		end`},
	{"coroutines", `
		local step = coroutine.wrap(function() for i = 1, 20000 do coroutine.yield(i) end end)
		for i = 1, 20000 do step() end`},
}

// race times two functions in turn and reports medians, of each and of their
// ratio, which other work on the machine disturbs least.
func race(b *testing.B, ours, bare func()) {
	timed := func(side func()) float64 {
		start := time.Now()
		side()
		return float64(time.Since(start))
	}
	rounds := map[string][]float64{}
	for b.Loop() {
		mine, theirs := timed(ours), timed(bare)
		for unit, value := range map[string]float64{"ns/op": mine, "bare-ns/op": theirs, "x-bare": mine / theirs} {
			rounds[unit] = append(rounds[unit], value)
		}
	}
	for unit, values := range rounds {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

// sides returns a script as functions that run it with budgets on and on bare
// gopher-lua, the given number of times.
func sides(b *testing.B, source string, times int) (ours, bare func()) {
	// Its table.concat pushes every item, which at a large -scale needs room to grow.
	w, state := newWorld(b, sandbox.Limits{}), lua.NewState(lua.Options{RegistryMaxSize: sandbox.DefaultMemory})
	b.Cleanup(state.Close)
	program, err := sandbox.Compile("bench.lua", []byte(source))
	if err != nil {
		b.Fatal(err)
	}
	stock, err := state.LoadString(source)
	if err != nil {
		b.Fatal(err)
	}
	fn := w.Load(program, w.env("bench.lua"))
	ours = func() {
		for range times {
			if err := w.Run(fn); err != nil {
				b.Fatal(err)
			}
		}
	}
	bare = func() {
		for range times {
			state.Push(stock)
			state.Call(0, 0)
		}
	}
	return ours, bare
}

func BenchmarkScripts(b *testing.B) {
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			source := fmt.Sprintf("local scale = %g %s", *scale, workload.source)
			ours, bare := sides(b, source, 1)
			race(b, ours, bare)
			reportReference(b, source)
		})
	}
}

// reportReference adds the median time of the C implementation, if it is installed.
func reportReference(b *testing.B, source string) {
	if _, err := exec.LookPath("lua5.1"); err != nil {
		return
	}
	out, err := exec.Command("lua5.1", "-e", `
		local function work() `+source+` end
		local times = {}
		for i = 1, 51 do
			local began = os.clock()
			work()
			times[i] = os.clock() - began
		end
		table.sort(times)
		print(times[26] * 1e9)`).CombinedOutput()
	var nanoseconds float64
	if err == nil {
		_, err = fmt.Sscan(string(out), &nanoseconds)
	}
	if err != nil {
		b.Fatalf("lua5.1: %v: %s", err, out)
	}
	b.ReportMetric(nanoseconds, "lua5.1-ns/op")
}

func BenchmarkThousandEmptyRuns(b *testing.B) {
	ours, bare := sides(b, "local _ = ...", 1000) // or gopher-lua would build "arg"
	race(b, ours, bare)
}

func BenchmarkCopyOfAMessage(b *testing.B) {
	message := sandbox.NewTable(0, 2)
	message.RawSetString("n", lua.LNumber(1))
	message.RawSetString("text", lua.LString(fmt.Sprintf("%80s", "")))
	b.ReportAllocs()
	for b.Loop() {
		sandbox.Copy(message)
	}
}
