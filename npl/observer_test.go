package npl

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// listener is an Observer that follows no trace.
type listener struct {
	lines []string
	steps int
}

func (l *listener) Wrote(o Output) {
	l.lines = append(l.lines, fmt.Sprintf("%s %s %s:%d %s", o.Kind, o.Neuron, o.Path, o.Line, o.Text))
}
func (l *listener) Follows(*Trace, Sender) bool { return false }
func (l *listener) Branch(*Trace, Hop) *Trace   { l.steps++; return nil }
func (l *listener) Settle(*Trace, Outcome)      { l.steps++ }

func TestAnObserverIsToldWhereEachLineCameFrom(t *testing.T) {
	heard, source := &listener{}, parseFiles(`local lib = NPL.load("lib.npl")
NPL.this(function()
  pcall(print, "one")
  lib.say()
  NPL.activate("gone.npl", {})
  lib.fail()
end)
-- lib.npl --
return {say = function() log("two") end,
  fail = function() error("three") end}`)
	r := newRig(t, source, func(c *Config) { c.Observer = heard }).start()
	if r.Reload(parseFiles("x = 1\nerror('four')\n-- lib.npl --").open(t, thisName)) == nil {
		t.Fatal("it loaded")
	}
	want := []string{"print main.npl main.npl:3 one", "log main.npl lib.npl:1 two",
		`log main.npl main.npl:0 the message to gone.npl failed: there is no file "gone.npl"`, "error main.npl lib.npl:2 three", "error  main.npl:2 four"}
	if !slices.Equal(heard.lines, want) {
		t.Errorf("got %q", heard.lines)
	}
	if all := r.Survey(10).Neurons; all[0].Errors != 1 || all[0].Library || all[1].Errors != 0 || !all[1].Library {
		t.Errorf("%+v", all)
	}
}

func TestAMarkThatIsNotFollowedGoesNoFurther(t *testing.T) {
	heard := &listener{}
	r := newRig(t, parseFiles(`NPL.this(function() NPL.activate("far.npl", {}) end)
-- far.npl --
-- paranode.toml --
public = ["*"]
groups.server = {files = ["far.npl"]}`), func(c *Config) { c.Observer = heard })
	r.deliver(Sender{Endpoint: Endpoint{Node: "other"}}, Letter{To: "main.npl", From: "x.npl", Body: body(t, "{}"), Trace: &Trace{ID: 1, Hop: 2}})
	if r.lastSent().Trace != nil || heard.steps != 0 {
		t.Errorf("%+v, after %d steps", r.lastSent(), heard.steps)
	}
}

// sleepers has count neurons with that source asleep, after two messages each.
func sleepers(t testing.TB, source string, count int) (*rig, files) {
	all := crowd(fmt.Sprintf(`NPL.this(function() for i = 1, %d do NPL.activate("c" .. i .. ".npl", {i = i}) end end)`, count), source, count)
	r := newRig(t, all).start().start().pass(time.Minute).expectFaults()
	if r.neurons["c1.npl"].state != asleep {
		t.Fatal("it is awake")
	}
	return r, all
}

func TestCountsOutlastSleepAndReload(t *testing.T) {
	r, all := sleepers(t, "n = 0 NPL.this(function() n = n + 1 end)", 20)
	before := r.Survey(100)
	if f := before.Neurons[1]; !f.Asleep || f.Received != 2 || f.Instructions == 0 || before.Memory == 0 {
		t.Fatalf("%+v", f)
	}
	all["c1.npl"] += " -- edited"
	if err := r.Reload(all.open(t, thisName)); err != nil {
		t.Fatal(err)
	}
	after := r.start().Survey(100)
	if main, f := after.Neurons[0], after.Neurons[1]; main.Sent != 60 || f.Received != 3 || f.Instructions <= before.Neurons[1].Instructions {
		t.Errorf("%+v, %+v", main, f)
	}
	if len(after.Edges) != 20 || !slices.Contains(after.Edges, Edge{From: "main.npl", To: "c1.npl", Messages: 3}) || len(r.Survey(5).Neurons) != 5 {
		t.Errorf("%+v", after.Edges)
	}
}

func TestStrangersCannotGrowOrCrowdOutTheEdges(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.this(function() if not msg.nid then NPL.activate("a.npl", {}) end end)
-- a.npl --
-- paranode.toml --
public = ["main.npl"]`))
	from, empty := Sender{Endpoint: Endpoint{Node: "other", Namespace: thisName}}, body(t, "{}")
	for i := range 3 * maxEdges {
		r.deliver(from, Letter{To: "main.npl", From: fmt.Sprint(i, ".npl"), Body: empty})
	}
	r.start().pass(edgeSweep).deliver(from, Letter{To: "main.npl", From: "late.npl", Body: empty})
	edges := r.Survey(10).Edges
	if len(edges) > maxEdges || !slices.Contains(edges, Edge{From: "main.npl", To: "a.npl", Messages: 1}) ||
		!slices.Contains(edges, Edge{From: "late.npl", To: "main.npl", Other: from.Endpoint, Incoming: true, Messages: 1}) {
		t.Errorf("%d edges", len(edges))
	}
}

func TestLookingAtASleeperChangesNothing(t *testing.T) {
	r, _ := sleepers(t, `n = 0
list = {1, "\255", {deep = true}}
list[4] = list
trap = setmetatable({}, {__index = function() print("ran") end, __tostring = function() print("ran") end})
local step = 1
function helper() return step end
NPL.this(function() n = n + helper() end)`, 20)
	const want = `{"input":{"i":1},"n":2,"list":[1,{"$bytes":"/w=="},{"deep":true},{"$ref":"list"}],"trap":{}}`
	work := r.Work()
	for range 2 {
		if got, cut := r.Globals("c1.npl", 4096); string(got) != want || cut || r.neurons["c1.npl"].state != asleep || r.Work() != work {
			t.Fatalf("%s, %v", got, cut)
		}
	}
	r.start().expect().expectFaults()
	if got, _ := r.Globals("c1.npl", 4096); string(got) != strings.Replace(want, `"n":2`, `"n":3`, 1) {
		t.Errorf("awake: %s", got)
	}
	if got, _ := r.Globals("none.npl", 4096); got != nil {
		t.Errorf("%s", got)
	}
}

func TestAHugeStateIsCut(t *testing.T) {
	const limit = 4096
	for _, huge := range []string{
		`("é"):rep(50000)`, `("\0"):rep(50000)`, `{[("k"):rep(50000)] = 1}`,
		`{} for i = 1, 5000 do huge[i] = i end`, `{} for i = 1, 5000 do huge["k" .. i] = {i} end`,
	} {
		r, _ := sleepers(t, "huge = "+huge+"\nafter = true", 16)
		for _, when := range []string{"asleep", "awake"} {
			got, cut := r.Globals("c1.npl", limit)
			if !cut || !json.Valid(got) || len(got) > 2*limit || !strings.Contains(huge, `\0`) && !strings.HasSuffix(string(got), `"after":true}`) {
				t.Errorf("%s, %s: %v, %d bytes: %.200s", huge, when, cut, len(got), got)
			}
			r.start()
		}
	}
}

// BenchmarkSurvey is how long a group of 10,000 neurons waits for the console, and with
// weighing once in five seconds. Either should be under a tick.
func BenchmarkSurvey(b *testing.B) {
	r, _ := sleepers(b, "total = 0 NPL.this(function() total = total + msg.i end)", 10_000)
	r.start()
	for _, weighing := range []bool{false, true} {
		b.Run(fmt.Sprint("weighing=", weighing), func(b *testing.B) {
			for b.Loop() {
				if r.Survey(1 << 15); weighing {
					r.weighed.due = 0
				}
			}
		})
	}
}
