package sandbox_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func (w *world) recompile(path string) (*sandbox.Program, error) {
	return sandbox.Compile(path, []byte(w.sources[path]))
}

// freeze puts files to sleep. Those that cannot stay as they are.
func (w *world) freeze(paths ...string) []*sandbox.Frozen {
	candidates := make([][]lua.LValue, len(paths))
	for i, path := range paths {
		candidates[i] = []lua.LValue{w.envs[path]}
		delete(w.envs, path)
	}
	frozen := w.Freeze(candidates)
	for i, f := range frozen {
		if f == nil {
			w.envs[paths[i]] = candidates[i][0].(*lua.LTable)
		} else {
			w.frozen = append(w.frozen, f)
		}
	}
	return frozen
}

func (w *world) thaw(path string, f *sandbox.Frozen) {
	w.t.Helper()
	if f == nil {
		w.t.Fatalf("%s stayed awake", path)
	}
	values, err := w.Thaw(f, w.recompile)
	if err != nil {
		w.t.Fatal(err)
	}
	w.envs[path] = values[0].(*lua.LTable)
}

// activations returns what a file's function activate prints when it is called
// several times, with or without a sleep before each call.
func activations(t *testing.T, source string, sleep bool) string {
	w := newWorld(t, sandbox.Limits{})
	w.run("a.lua", source)
	for range 4 {
		if sleep {
			w.thaw("a.lua", w.freeze("a.lua")[0])
		}
		if err := w.Run(w.env("a.lua").RawGetString("activate")); err != nil {
			t.Fatal(err)
		}
	}
	return w.printed()
}

func TestAScriptCannotTellThatItSlept(t *testing.T) {
	const source = `
		local count, holes = 0, {1, nil, 3, nil}
		local function bump() count = count + 1 return count end
		local function peek() return count end
		ring = setmetatable({}, {__index = function(_, k) return k end})
		ring.next, ring[ring], ring[bump] = ring, "self", "function"
		local order, name = {a = 1, b = 2, c = 3, [1e9] = 4}, tostring(ring) .. tostring(bump)
		order.a = nil
		local values = {0.1, -1 / math.huge, 2 ^ 40, -5, 1 / 0, "", ("long"):rep(50), true, false}
		function string.shout(s) return s:upper() .. "!" end
		getmetatable("").__unm, math.pi, os, gcinfo = string.reverse, 3, nil, nil
		local maths, load, words, boxed = math, loadstring, ("a b c d e"):gmatch("%a"), setfenv(function() return ("x"):shout(), y end, {y = 1})
		setmetatable(_G, {__index = function(_, k) return "no " .. k end})
		local queue = {}
		function activate()
			print(bump(), peek(), #holes, ring.next == ring, ring[ring], ring[bump], ring.missing, name == tostring(ring) .. tostring(bump))
			print(("a"):shout(), -"ab", maths == math, math.pi, os, gcinfo, load == loadstring, load("return ring")() == ring, words(), boxed())
			print(tostring({}), next(order, "a"), unpack(values))
			order.a, order["k" .. count] = count % 2 == 0 or nil, count
			for k, v in pairs(order) do print(k, v) end
			for i = count * 70 - 69, count * 70 do queue[i], queue[i - 3] = i, nil end
			print(#queue, next(queue))
		end`
	sameLines(t, activations(t, source, true), activations(t, source, false))
}

func TestGeneratedProgramsCannotTellThatTheySlept(t *testing.T) {
	for i := range uint64(*rounds) * 40 {
		setup, steps, _ := strings.Cut(dice{rand.New(rand.NewPCG(*seed, i))}.program(), "local a, b, c = 1, 2, 3\n")
		source := "function note(...) print(...) return ... end " + setup + "local a, b, c = 1, 2, 3 function activate() fuel = 50 " + steps + " end"
		if activations(t, source, true) != activations(t, source, false) {
			t.Fatal(source)
		}
	}
}

func TestWhatOthersReachStaysShared(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.run("library.lua", `local n = 0 function counter() local own = 0 return function() n, own = n + 1, own + 1 return n, own end end`)
	pair := sandbox.NewTable(0, 0)
	for _, path := range []string{"a.lua", "b.lua"} {
		w.run(path, `local counter, pair = ... inner = pair[1] or {} pair[1] = inner step = counter()
			function activate() inner.n = (inner.n or 0) + 1 print(inner.n, step()) end`, w.env("library.lua").RawGetString("counter"), pair)
	}
	frozen := w.freeze("a.lua", "b.lua")
	w.sources["library.lua"] = "it must not be compiled again"
	for i, path := range []string{"a.lua", "b.lua"} {
		w.thaw(path, frozen[i])
		expect(t, path, w.run(path, "activate()"), fmt.Sprintf("%d\t%[1]d\t1\n", i+1))
	}
}

func TestAFileWhoseGlobalsOthersReachStaysAwake(t *testing.T) {
	for name, source := range map[string]string{
		"an exported function": `(...).f = function() end`,
		"its own loadstring":   `(...).f = loadstring`,
		"a live coroutine":     `co = coroutine.wrap(function() coroutine.yield() end) co()`,
	} {
		w := newWorld(t, sandbox.Limits{})
		w.held = []lua.LValue{sandbox.NewTable(0, 0)}
		w.run("a.lua", source, w.held[0])
		w.run("b.lua", "done = coroutine.create(function() end) coroutine.resume(done)")
		frozen := w.freeze("a.lua", "b.lua")
		expect(t, name, fmt.Sprint(frozen[0] == nil, frozen[1] == nil), "true false")
	}
}

func TestThawCanFailAndBeTriedAgain(t *testing.T) {
	w := newWorld(t, sandbox.Limits{})
	w.run("a.lua", "n = 5 function activate() print(n) end")
	f, gone := w.freeze("a.lua")[0], errors.New("gone")
	_, err := w.Thaw(f, func(string) (*sandbox.Program, error) { return nil, gone })
	expect(t, "a missing file", errors.Is(err, gone), true)
	_, err = w.Thaw(f, func(path string) (*sandbox.Program, error) { return sandbox.Compile(path, nil) })
	expect(t, "a changed file", fmt.Sprint(err), "a.lua has changed since it was put to sleep")
	w.thaw("a.lua", f)
	expect(t, "output", w.run("a.lua", "activate()"), "5\n")
}

func TestASleepingNeuronIsSmall(t *testing.T) {
	const neurons = 5000
	w, paths := newWorld(t, sandbox.Limits{}), make([]string, neurons)
	for i := range paths {
		paths[i] = fmt.Sprintf("crowd/%d.npl", i)
	}
	before := heap()
	for _, path := range paths {
		w.run(path, `count, input = 0, {} local seen = {}
			function activate() count = math.max(count + 1, 0) seen[#seen + 1] = string.format("%d", count) end activate()`)
	}
	awake := (heap() - before) / neurons
	w.freeze(paths...)
	w.envs, w.sources = nil, nil
	asleep := (heap() - before) / neurons
	t.Logf("a neuron takes %d bytes awake and %d asleep", awake, asleep)
	if len(w.frozen) != neurons || asleep > 500 {
		t.Errorf("%d sleep, in %d bytes each", len(w.frozen), asleep)
	}
	runtime.KeepAlive(paths)
}
