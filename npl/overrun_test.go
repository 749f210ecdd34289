package npl

import (
	"context"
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

var bigFiles = func() (text string) {
	for _, name := range []string{"big1", "big2", "big3"} {
		text += "\n-- " + name + ".lua --\n" + strings.Repeat("x = 1\n", 30_000)
	}
	return text
}()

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
		"timer storm":         {`local function f() NPL.after(0, f) NPL.after(0, f) end f()`, "limit"},
		"message storm":       {`NPL.this(function() NPL.activate("bad.npl") NPL.activate("bad.npl") end)`, "limit"},
		"ask storm":           {`local function f() NPL.ask("main.npl", {}, f, 0) NPL.ask("main.npl", {}, f, 0) end f()`, "limit"},
		"failed asks":         {`local function f() NPL.ask("no.npl", {}, f) NPL.ask("no.npl", {}, f) end f()`, "limit"},
		"conditions":          {`NPL.every(0.001, function() for i = 1, 100 do NPL.when("x", print) end end)`, "limit"},
		"measuring a message": {`local t = {print} for i = 2, 1e5 do t[i] = true end NPL.every(1, function() while true do NPL.activate("main.npl", t) end end)`, "instruction"},
		"walking holes":       {`local t = {} for i = 1, 2e4 do t[i] = 1 end for i = 1, 2e4 - 1 do t[i] = nil end NPL.every(1, function() while true do echo(t) end end)`, "instruction"},
		"compiling":           {"NPL.every(1, function() n = (n or 0) + 1; NPL.load('big' .. n .. '.lua') end)" + bigFiles, "instruction"},
		"log flood":           {`local s = ("x"):rep(1e5) NPL.every(0.001, function() for i = 1, 10 do log(s) end end)`, "output limit"},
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
commonlib.gettable("Big.config").kept = "config"
NPL.after(0, "late.npl")
NPL.every(0.01, function() hoard[#hoard + 1] = ("x"):rep(1e5) .. #hoard end)
-- late.npl --
NPL.after(55, function() print(commonlib.gettable("Big.config").kept) end)`), tight)
	r.start().run(time.Minute).expect("state", "config")
	if all := strings.Join(r.faults, "\n"); !strings.Contains(all, "bad.npl:1: shared table Big.hoard was emptied") || !strings.Contains(all, "suspended") {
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

		{name: "mail that was waiting for it is reported", source: `
for i = 1, 4 do NPL.activate("bad.npl") end
-- bad.npl --
NPL.this(function() while true do end end)`,
			faults: []string{"instruction", "instruction", "instruction", "suspended"},
			log:    []string{"main.npl: the message to bad.npl failed: the neuron is suspended"}},

		{name: "a receiver is not blamed for what it is sent", source: `
local n, t = 0
t = NPL.every(0.01, function()
  n = n + 1
  NPL.activate("sink.npl", {["f" .. n] = ("x"):rep(1e6) .. n})
  if n == 50 then t:cancel() end
end)
-- sink.npl --`,
			log: []string{"sink.npl: input is at its limit"}},

		{name: "ordinary errors never suspend", source: `
for i = 1, 4 do NPL.activate("a.npl") end
-- a.npl --
NPL.this(function() error("x") end)`,
			faults: []string{"x", "x", "x", "x"}},

		{name: "a busy neuron waits its turn, in order", source: `
for i = 1, 4 do NPL.activate("busy.npl", {i = i}) end
NPL.activate("quick.npl")
-- busy.npl --
NPL.this(function() for i = 1, 4e5 do end print("busy", msg.i) end)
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

func TestAFloodOfOutputIsItsWritersFaultAlone(t *testing.T) {
	r := newRig(t, parseFiles(`
for i = 1, 8 do NPL.activate("bad.npl") end
for i = 1, 5 do NPL.activate("good.npl") end
-- bad.npl --
NPL.this(function() print(("x"):rep(7e6)) end)
-- good.npl --
NPL.this(function() print(("g"):rep(2000)) end)`)).start()
	r.expectFaults("bad.npl:1: output limit", "output limit", "output limit", "bad.npl:1: neuron suspended")
	if len(r.printed) != 4+5 {
		t.Errorf("%d lines were printed, want 4 long and 5 short", len(r.printed))
	}
}

func TestALogLineIsCut(t *testing.T) {
	r := newRig(t, parseFiles(`local s = ("\0"):rep(2 ^ 24); log(s, s, s); echo({s, s, s})`)).start().expectFaults()
	for _, line := range r.logged {
		if len(line) != len("main.npl: ")+maxLogLine {
			t.Errorf("a line of %d bytes", len(line))
		}
	}
	r.expectLog("main.npl: \x00", `main.npl: {"\x00`)
}

func TestManySmallHoardersAreEvictedTogether(t *testing.T) {
	r := newRig(t, crowd(`for i = 1, 200 do NPL.activate("c" .. i .. ".npl") end`,
		`hoard = {} NPL.every(1, function() hoard[#hoard + 1] = ("x"):rep(1e4) .. #hoard end)`, 200), tight).start()
	for len(r.faults) == 0 {
		r.run(time.Second)
	}
	if evicted := len(r.faults); evicted < 200/reliefShare || evicted > 100 {
		t.Errorf("%d of 200 neurons were evicted at once", evicted)
	}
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

func TestTimersThatSendMessagesHaveABudgetToo(t *testing.T) {
	r := newRig(t, parseFiles(`
big = {("x"):rep(4e6)}
for i = 1, 100 do NPL.after(i / 100, function() NPL.after(2 - os.clock(), "s.npl", big) end) end
-- s.npl --
-- paranode.toml --
public = ["s.npl"]
groups.s.files = ["s.npl"]`), tight).start().run(2 * time.Second)
	inOneSlice := len(r.sent)
	if r.run(time.Second).expectFaults(); inOneSlice > 50 || len(r.sent) != 100 {
		t.Errorf("%d messages left in one slice, and %d in all", inOneSlice, len(r.sent))
	}
}

func TestAManifestCannotMultiplyTheMemoryLimit(t *testing.T) {
	source := parseFiles("-- paranode.toml --\ngroups = {server.files = ['s'], b.files = ['b'], c.files = ['c'], d.files = ['d']}")
	if hosted, player := newRig(t, source, onServer).Memory(), newRig(t, source).Memory(); hosted != DefaultMemory/2 || player != DefaultMemory {
		t.Errorf("one of four hosted groups has %d bytes, and the player's %d", hosted, player)
	}
}

func TestAnActivationThatIsSlowerThanItsInstructionsIsStopped(t *testing.T) {
	for name, c := range map[string]struct {
		lap    time.Duration
		cpu    time.Duration // for each lap
		faults []string
	}{
		"each stretch is slow": {maxLap, maxLap, []string{"main.npl:1: time limit of 6s"}},
		"one wait is long":     {0, maxLap, nil},
		"the machine is busy":  {maxLap, time.Millisecond, nil},
	} {
		t.Run(name, func(t *testing.T) {
			now, laps := time.Unix(0, 0), 0
			r := newRig(t, parseFiles(`pcall(function() for i = 1, 1e6 do end end) NPL.after(1, function() for i = 1, 1e5 do end end)`), func(cfg *Config) {
				cfg.CPUTime = func() time.Duration { return time.Hour + time.Duration(laps)*c.cpu }
				cfg.Stopwatch = func() time.Time {
					if now, laps = now.Add(c.lap), laps+1; laps == 2 {
						now = now.Add(time.Hour)
					}
					return now
				}
			})
			r.start().run(time.Minute).expectFaults(c.faults...)
		})
	}
}

func TestStoppingAGroupEndsItsActivationQuietly(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	r := newRig(t, parseFiles(`print("running") while true do end`))
	r.ctx, r.cfg.Print = ctx, func(string) { stop() }
	if r.start().expectFaults(); r.Work() > DefaultInstructions/100 {
		t.Errorf("it ran on for %d instructions", r.Work())
	}
}
