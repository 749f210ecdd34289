package npl

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func (f files) Paths(context.Context) ([]string, error) { return slices.Sorted(maps.Keys(f)), nil }

const till = `
-- till.npl --
NPL.declare{implements = "urn:example:Till", about = "Counts\n\27.", inputs = {count = {type = "integer", required = true}}, outputs = {total = "integer"}}
print("loads with", input.count)
NPL.this(function() print("got", msg.count, input.count) NPL.reply({total = msg.total or 1}) end)
NPL.when({"note"}, function() print("noted") end)
-- paranode.toml --
name = "bank"
public = ["till.npl"]
`

const notAnInteger = "count: wanted an integer, got a string"

func TestDeclaredInputsAreCheckedWithinAGroup(t *testing.T) {
	runScripts(t, []script{
		{name: "an ask is told the field, and the neuron does not even load",
			source: `NPL.ask("till.npl", {count = "2", note = 1}, print)` + till,
			want:   "nil denied " + notAnInteger, log: []string{"main.npl: the message to till.npl failed: " + notAnInteger}},
		{name: "a refused message leaves input to the one before",
			source: `NPL.activate("till.npl", {count = 1}) NPL.activate("till.npl", {count = "2"})` + till,
			want:   "loads with 1 | got 1 1", log: []string{notAnInteger}},
		{name: "a timer's message",
			source: `NPL.after(1, "till.npl", {})` + till, log: []string{"count: wanted an integer, got nothing"}},
		{name: "NPL.call",
			source: `print(NPL.call("till.npl", {count = "2"}), NPL.call("till.npl", {count = 2}))` + till,
			want:   "loads with nil | got 2 2 | 1 0", log: []string{notAnInteger}},
		{name: "the start of a group is not a message",
			source: `NPL.declare{inputs = {a = {required = true}}} NPL.this(function() print("started") end)`, want: "started"},
		{name: "a reply that breaks the outputs is the author's error",
			source: `NPL.ask("till.npl", {count = 1, total = 0.5}, print)` + till, want: "loads with 1 | got 1 1 | nil failed",
			faults: []string{"till.npl:3: the reply breaks the declared outputs: total: wanted an integer, got 0.5"}},
		{name: "so is a late one",
			source: `NPL.declare{by = "op", requests = {a = {}, b = {outputs = {n = "number"}}}}
				NPL.this(function()
				  if msg.op then NPL.after(1, function() NPL.reply({n = "x"}) end) return end
				  NPL.ask("main.npl", {op = "a"}, function(r) print(r.n) NPL.ask("main.npl", {op = "b"}, print) end)
				end)`,
			want: "x | nil failed", faults: []string{"main.npl:3: the reply breaks the declared outputs: n: wanted a number"}},
		{name: "a mistake fails the load", source: "print(1)\nNPL.declare{input = {}}", faults: []string{`main.npl:2: NPL.declare: there is no key "input"`}},
		{name: "a call that the reader cannot see", source: "do NPL.declare{} end", faults: []string{"main.npl:1: NPL.declare must be a statement"}},
		{name: "or a second", source: "NPL.declare{}\nlocal again = NPL.declare{}", faults: []string{"main.npl:2: NPL.declare must be a statement"}},
	})
}

var visitor = Sender{Endpoint: Endpoint{Node: otherNode, Namespace: otherName}}

func TestAnotherNodeIsToldTheFieldAndWakesNobody(t *testing.T) {
	r := newRig(t, parseFiles(till)).start()
	refused := func(state neuronState) {
		t.Helper()
		for ask := range uint64(2) {
			got := r.deliver(visitor, Letter{To: "till.npl", From: "a.npl", Ask: ask, Body: body(t, `{"count": "2", "note": 1}`)}).expect().lastSent()
			if got.Kind != Refusal || got.Ask != ask || got.To != "a.npl" || got.Failure() != Denied || got.Objection() != notAnInteger {
				t.Errorf("it sent %+v", got)
			}
		}
		if n := r.neurons["till.npl"]; n.state != state || n.outside != 0 || n.queued != 0 {
			t.Errorf("the neuron is in state %d, with %d and %d queued", n.state, n.outside, n.queued)
		}
	}
	refused(unloaded)
	r.deliver(visitor, Letter{To: "till.npl", From: "a.npl", Body: body(t, `{"count": 2}`)}).expect("loads with 2", "got 2 2")
	refused(awake)
	r.freeze(r.idleNeurons())
	refused(asleep)
}

func TestTheRunningReleaseSaysWhatIsAdmitted(t *testing.T) {
	w := newLasting(t, till)
	w.post("till.npl", `{"count": 1}`).run(0).expect("loads with 1", "got 1 1")
	admits := func(good, bad string) {
		t.Helper()
		w.printed = nil
		w.post("till.npl", `{"count": `+good+`}`).post("till.npl", `{"count": `+bad+`}`).run(0)
		if w.expect(strings.ReplaceAll("got "+good+" "+good, `"`, "")); w.lastSent().Objection() == "" {
			t.Errorf("%s was not refused", bad)
		}
	}
	if err := w.tryReload(strings.Replace(till, `"integer", r`, `"text", r`, 1)); err == nil || !strings.Contains(err.Error(), `till.npl:1: NPL.declare`) {
		t.Errorf("the reload gave %v", err)
	}
	admits("2", `"x"`)

	// One that waits through the reload, even if it has reached input, meets the new declaration.
	w.post("till.npl", `{"count": 3}`)
	w.relay(&w.queue[0], false)
	w.reload(strings.Replace(till, `"integer", r`, `"string", r`, 1)).run(0)
	if got := w.lastSent().Objection(); got != "count: wanted a string, got a number" {
		t.Errorf("the objection is %q", got)
	}
	admits(`"x"`, "4")
	w.restart()
	admits(`"y"`, "5")
}

func TestADeclarationIsShownAsJSON(t *testing.T) {
	ns, err := OpenNamespace(t.Context(), thisName, files{"till.npl": `NPL.declare{inputs = {n = "integer"}}`, "blank.npl": ""})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"till.npl": `{"line":1,"inputs":{"fields":[{"name":"n","line":1,"type":"integer"}]},"outputs":{}}`, "blank.npl": "",
	} {
		if got, err := ns.Declaration(t.Context(), path); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", path, got, err)
		}
	}
}

func TestAPeersObjectionIsShortPlainText(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.ask("$OTHER:till.npl", {}, function(_, err, why) print(err, #why, why:sub(1, 12)) end)`+till)).start()
	refusal := r.lastSent().Refuse(Denied)
	refusal.Body = []byte("denied: a\x1b[2J\n\u202e\xff" + strings.Repeat("x", 1<<20))
	r.deliver(Sender{Endpoint: Endpoint{Node: otherNode, Namespace: thisName}}, refusal).expect("denied 1022 a?[2J ??xxxx").expectLog("failed: a?[2J ??x")
}

func FuzzObjection(f *testing.F) {
	f.Add([]byte("denied: é\x00\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		if text := (Letter{Body: body}).Objection(); len(text) > maxObjection || !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\n\x1b") {
			t.Errorf("%q", text)
		}
	})
}

const seeker = `
function seek() NPL.find("urn:example:Till", function(found, err, details) print(#found, err, found[#found] and details[found[#found]].about) end) end
` + obey + till

func TestWithNoMeshASearchFindsTheWorldsOwn(t *testing.T) {
	runScripts(t, []script{
		{name: "whose address can be asked", want: "1 nil bank | loads with 1 | got 1 1 | 1", source: `
			NPL.find("urn:example:Till", function(found, err, details)
			  print(#found, err, details[found[1]].world)
			  NPL.ask(found[1], {count = 1}, function(reply) print(reply.total) end)
			end)` + till + "-- private.npl --\nNPL.declare{implements = 'urn:example:Till'}"},
		{name: "or nothing", source: `NPL.find("urn:example:till", function(found, err) print(#found, err) end)` + till, want: "0 nil"},
		{name: "by an IRI", source: `NPL.find("Till", print)`, faults: []string{`"Till" is no IRI`}},
	})
}

func TestASearchEndsExactlyOnce(t *testing.T) {
	var searches []chan Findings
	w := newLasting(t, seeker, func(c *Config) {
		c.Find = func(string) <-chan Findings {
			searches = append(searches, make(chan Findings, 1))
			return searches[len(searches)-1]
		}
	})
	w.do("seek() seek()").expect()
	w.reload("-- edited" + seeker)
	searches[0] <- Findings{Offers: []Offer{{Namespace: otherName, Address: "far", About: "Far."}, {Namespace: thisName, Address: "again"}}}
	w.wait(time.Second).expect("2 nil Far.")
	w.wait(searchPatience).expect("1 unreachable Counts ?.")
	searches[1] <- Findings{}
	w.wait(time.Minute).expect()

	w.do("for i = 1, 10 do seek() end").expect("0 full nil", "0 full nil")
	w.wait(searchInterval).do("seek() seek()").expect("0 full nil")
	if len(searches) != 2+searchBurst+1 {
		t.Errorf("the node made %d searches", len(searches))
	}
}

// BenchmarkDeclaredInputs compares a neuron that declares the message's two fields with one that does not.
func BenchmarkDeclaredInputs(b *testing.B) {
	plain := newRig(b, parseFiles(sending(sendLiteral)))
	declared := newRig(b, parseFiles(sending(sendLiteral)+`
NPL.declare{inputs = {n = {type = "integer", required = true, min = 1}, text = "string"}}`))
	race(b, declared.sendBurst, plain.sendBurst, "undeclared")
	declared.checkReceived(b)
}
