package npl

import (
	"fmt"
	"testing"
	"time"
)

// crowd has main.npl and n copies of one neuron, named c1.npl and so on.
func crowd(main, neuron string, n int) files {
	all := parseFiles(main)
	for i := 1; i <= n; i++ {
		all[fmt.Sprintf("c%d.npl", i)] = neuron
	}
	return all
}

func (r *rig) asleep(path string) bool { return r.neurons[path].state == asleep }

const wakeAll = `
local function wake() for i = 1, 20 do NPL.activate("c" .. i .. ".npl", {i = i, ["at" .. os.clock()] = true}) end end
wake()
NPL.after(100, wake)
`

// pass lets time go by with the slices that a node gives an idle group.
func (r *rig) pass(d time.Duration) *rig {
	for ; d > 0; d -= sleepInterval {
		r.run(sleepInterval)
	}
	return r
}

func TestAScriptCannotTellThatItSlept(t *testing.T) {
	r := newRig(t, crowd(wakeAll, `
loads = (loads or 0) + 1
spent = NPL.after(0, function() end)
local calls, shared = 0, commonlib.gettable("Shared")
local ring = {}
ring.next, shared.ring = ring, shared.ring or {}
local mine, name = shared.ring, tostring(ring)
function string.shout(s) return s .. "!" end
NPL.when({"at0", "at100"}, function() if input.i == 7 then print("condition") end end)
NPL.this(function()
  calls = calls + 1
  if msg.i == 7 then print(loads, calls, ring.next == ring, mine == shared.ring, name == tostring(ring), input.at0, ("hi"):shout()) end
end)`, 20)).start().expect("1 1 true true true true hi!")
	if r.pass(90 * time.Second); !r.asleep("c7.npl") {
		t.Fatal("an idle neuron is still awake")
	}
	r.pass(20*time.Second).expect("1 2 true true true true hi!", "condition").expectFaults()
}

func TestANeuronThatCannotBeSavedStaysAwake(t *testing.T) {
	for name, source := range map[string]string{
		"a coroutine": `local step = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)`,
		"a function that another holds": `local n = 0
local function step() n = n + 1; total = n; return n end
commonlib.gettable("Hooks")[input.i] = step`,
		"a timer": `local n = 0
local function step() n = n + 1; return n end
NPL.after(1000, step)`,
	} {
		t.Run(name, func(t *testing.T) {
			source += "\nNPL.this(function() local n = step(); if msg.i == 7 then print(n) end end)"
			r := newRig(t, crowd(wakeAll, source, 20)).start()
			if r.pass(90 * time.Second); r.asleep("c7.npl") {
				t.Error("it was put to sleep")
			}
			r.pass(20*time.Second).expect("1", "2").expectFaults()
		})
	}
}

func TestASleepingLibraryWakesWhenItIsLoaded(t *testing.T) {
	r := newRig(t, crowd(`
for i = 1, 20 do NPL.load("c" .. i .. ".npl").n = i end
NPL.after(100, function() print(NPL.load("c7.npl").n) end)`, `NPL.export({})`, 20)).start()
	if r.pass(90 * time.Second); !r.asleep("c7.npl") {
		t.Fatal("an idle library is still awake")
	}
	r.pass(20 * time.Second).expect("7")
}

func TestInACrowdTheLeastLikelyToGetMailSleepFirst(t *testing.T) {
	r := newRig(t, crowd(fmt.Sprintf(`
local n = 1
NPL.every(0.01, function()
  NPL.activate("c1.npl")
  for i = 1, 100 do n = math.min(n + 1, %d); NPL.activate("c" .. n .. ".npl") end
end)`, maxAwake+500), `NPL.this(function() end)`, maxAwake+500)).start().run(time.Second)
	if r.asleep("c1.npl") || !r.asleep("c2.npl") || r.asleep(fmt.Sprintf("c%d.npl", maxAwake)) || r.sleep.awake > maxAwake {
		t.Errorf("%d awake; busy one asleep: %v; longest idle asleep: %v", r.sleep.awake, r.asleep("c1.npl"), r.asleep("c2.npl"))
	}
	r.expectFaults()
}

func TestSleepersCountTowardsTheGroupsMemory(t *testing.T) {
	r := newRig(t, crowd(`
for i = 1, 20 do NPL.activate("c" .. i .. ".npl") end
NPL.after(100, function()
  local asleep = collectgarbage("count")
  for i = 1, 20 do NPL.activate("c" .. i .. ".npl", {forget = true}) end
  NPL.after(1, function() print(asleep > 20 * 50, collectgarbage("count") < 20 * 20) end)
end)`, `
words = {}
for i = 1, 1000 do words[i] = ("x"):rep(50) .. i end
NPL.this(function() if msg.forget then words = nil end end)`, 20)).start()
	if r.pass(90 * time.Second); r.sleep.fixed == 0 {
		t.Fatal("no sleeper is taken on trust")
	}
	r.pass(20 * time.Second).expect("true true")
}
