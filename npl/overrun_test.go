package npl

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// bystander shows that the rest of a group goes on.
const bystander = `
NPL.activate("bad.npl")
NPL.activate("good.npl")
-- good.npl --
kept = {"state"}
NPL.after(50, function() print(kept[1]) end)
-- bad.npl --
`

func TestARunawayIsStoppedAndTheRestGoOn(t *testing.T) {
	for name, c := range map[string]struct{ source, limit string }{
		"loop, again and again": {`NPL.every(0.1, function() while true do end end)`, "instruction"},
		"loop in a library":     {"NPL.every(0.1, NPL.load('lib.lua'))\n-- lib.lua --\nreturn function() while true do end end", "instruction"},
		"recursion":             {`local function f() return 1 + f() end NPL.every(0.1, f)`, "stack overflow"},
		"slow growth of a global": {
			`hoard = {} NPL.every(0.01, function() hoard[#hoard + 1] = ("x"):rep(1e5) .. #hoard end)`, "memory limit"},
		"slow growth of a local": {
			`local list; NPL.every(0.01, function() for i = 1, 500 do list = {list} end end)`, "memory limit"},
		"growth through timers' closures": {
			`NPL.every(0.01, function() local s = ("x"):rep(1e5); NPL.after(1e6, function() return s end) end)`, "memory limit"},
		"growth through asks": {
			"NPL.every(0.01, function() local s = ('x'):rep(1e5); NPL.ask('main.npl', {}, function() return s end, 1e6) end)", "memory limit"},
		"growth through paused timers": {
			`local id = 0; NPL.every(0.001, function() for i = 1, 100 do id = id + 1; NPL.SetTimer(id, 1, "good.npl"); NPL.ChangeTimer(id, -1) end end)`, "limit"},
		"timer storm":   {`local function f() NPL.after(0, f) NPL.after(0, f) end f()`, "limit"},
		"message storm": {`NPL.this(function() NPL.activate("bad.npl") NPL.activate("bad.npl") end)`, "limit"},
		"ask storm":     {`local function f() NPL.ask("main.npl", {}, f, 0) NPL.ask("main.npl", {}, f, 0) end f()`, "limit"},
		"failed asks":   {`local function f() NPL.ask("no.npl", {}, f) NPL.ask("no.npl", {}, f) end f()`, "limit"},
		"conditions":    {`NPL.every(0.001, function() for i = 1, 100 do NPL.when("x", print) end end)`, "limit"},
		"log flood":     {`local s = ("x"):rep(1e5) NPL.every(0.001, function() for i = 1, 10 do log(s) end end)`, "output limit"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, parseFiles(bystander+c.source), tight, func(c *Config) { c.Log = nil })
			r.start().run(time.Minute).expect("state")
			if _, busy := r.Next(); busy {
				t.Error("the runaway is still going")
			}
			all := strings.Join(r.faults, "\n")
			innocent := slices.ContainsFunc(r.faults, func(fault string) bool { return !strings.Contains(fault, "bad.npl") })
			if innocent || !strings.Contains(all, c.limit) || !strings.Contains(all, "bad.npl:1: neuron suspended") {
				t.Errorf("want faults of bad.npl alone, with %q and a suspension; got:\n%.2000s", c.limit, all)
			}
		})
	}
}

func TestAHoardInASharedTableIsEmptied(t *testing.T) {
	r := newRig(t, parseFiles(bystander+`
local hoard = commonlib.gettable("Big.hoard")
local t
t = NPL.every(0.01, function() hoard[#hoard + 1] = ("x"):rep(1e5) .. #hoard end)`), tight)
	r.start().run(time.Minute).expect("state")
	if all := strings.Join(r.faults, "\n"); !strings.Contains(all, "bad.npl:1: shared table Big was emptied") || !strings.Contains(all, "suspended") {
		t.Errorf("faults:\n%.2000s", all)
	}
}

func TestOverruns(t *testing.T) {
	runScripts(t, []script{
		{name: "a neuron is suspended at its third, and then takes no mail", source: `
for i = 1, 4 do NPL.ask("bad.npl", {}, print) end
NPL.after(1, function() print(NPL.activate("bad.npl")) end)
-- bad.npl --
NPL.this(function() while true do end end)`,
			want:   "nil failed | nil failed | nil failed | nil failed | 1",
			faults: []string{"bad.npl:1: instruction", "bad.npl:1: instruction", "bad.npl:1: instruction", "suspended"},
			log:    []string{"suspended"}},

		{name: "ordinary errors never suspend", source: `
for i = 1, 4 do NPL.activate("a.npl") end
-- a.npl --
NPL.this(function() error("x") end)`,
			faults: []string{"x", "x", "x", "x"}},

		{name: "a busy neuron waits its turn, in order", source: `
for i = 1, 4 do NPL.activate("busy.npl", {i = i}) end
NPL.activate("quick.npl")
-- busy.npl --
NPL.this(function() for i = 1, 1.2e6 do end print("busy", msg.i) end)
-- quick.npl --
print("quick")`,
			want: "busy 1 | busy 2 | quick | busy 3 | busy 4"},

		{name: "a sender that waits when told to is no storm", source: `
sent = 0
NPL.this(function()
  while sent < 3e5 and NPL.activate("sink.npl") == 0 do sent = sent + 1; if sent % 1e4 == 0 then break end end
  if sent < 3e5 then NPL.activate("main.npl") end
end)
-- sink.npl --
got = 0
NPL.this(function() got = got + 1; if got == 3e5 then print(got) end end)`,
			want: "300000"},
	}, tight)
}

func TestOverrunsFarApartAreForgiven(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.every(61, function() while true do end end)`), tight)
	r.start().run(250*time.Second).expectFaults("instruction", "instruction", "instruction", "instruction")
}

func TestAFloodOfErrorsIsCountedNotShown(t *testing.T) {
	r := newRig(t, parseFiles(`
for i = 1, 1000 do NPL.activate("a.npl") end
-- a.npl --
NPL.this(function() error("x") end)`)).start()
	if r.expectLog("800 more errors"); len(r.faults) != noticeBurst {
		t.Errorf("%d faults were shown, want %d", len(r.faults), noticeBurst)
	}
}

func TestAFileCannotChangeAnothersBuiltIns(t *testing.T) {
	runScripts(t, []script{{name: "the runtime's libraries", source: `
NPL.activate("a.npl")
NPL.nid, commonlib.inherit, commonlib.Timer.new, LOG.std, log = nil, nil, nil, nil, nil
local handle = NPL.after(1, print)
handle:cancel()
print(getmetatable(handle), (pcall(function() handle.cancel = print end)))
pcall(setfenv, NPL.after, {})
-- a.npl --
print(type(NPL.nid), type(commonlib.inherit), type(commonlib.Timer.new), type(LOG.std), type(log))`,
		want: "false false | function function function function function"}})
}
