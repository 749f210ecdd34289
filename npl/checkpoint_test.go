package npl

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestACheckpointOfNoChangePutsNothing(t *testing.T) {
	w := newLasting(t, `t = {1, {}} NPL.every(1, function() local x = t[1] end)`+obey).do(`u = {n = 1}`)
	if w.save() == 0 {
		t.Fatal("the first checkpoint is empty")
	}
	if bytes := w.wait(time.Minute).save(); bytes > 0 {
		t.Errorf("put %d bytes", bytes)
	}
	w.restart().save()
	if allocs := testing.AllocsPerRun(10, func() { w.Checkpoint(func(string, []byte) {}) }); w.save() > 0 || allocs > 4 {
		t.Errorf("after a restart it puts something, or allocates %v times", allocs)
	}
}

// largeStates are each about n entries, and a small change to them.
var largeStates = []struct{ name, fill, change string }{
	{"array", `big = big or {} for i = #big + 1, #big + $N do big[i] = i + 0.5 end`, `big[math.random(#big)] = 0 big[#big + 1] = 1`},
	{"hash", `big, n = big or {}, n or 0 for i = n + 1, n + $N do big["key" .. i] = i end n = n + $N`,
		`big["key" .. math.random(n)] = nil big[math.random()] = 1`},
	{"tables", `big = big or {} for i = #big + 1, #big + $N / 4 do big[i] = {x = i, name = "thing"} end`, `big[math.random(#big)].x = 0`},
	{"strings", `big = big or {} for i = #big + 1, #big + $N / 1000 do big[i] = string.rep(i .. "x", 25000) end`,
		`big[math.random(#big)] = string.rep("y", 300)`},
}

func TestASmallChangeCostsLittle(t *testing.T) {
	for _, c := range largeStates {
		w := newLasting(t, obey).do(strings.ReplaceAll(c.fill, "$N", "20000"))
		whole := w.save()
		for _, when := range []string{"at first", "after a restart", "after a reload"} {
			if bytes := w.do(c.change).save(); bytes > 8<<10 || bytes == 0 {
				t.Errorf("%s, %s: put %d bytes of %d", c.name, when, bytes, whole)
			}
			if w.restart(); when != "at first" {
				w.reload("x = 1" + obey)
			}
			if bytes := w.save(); bytes > 8<<10 {
				t.Errorf("%s, %s: starting again put %d bytes of %d", c.name, when, bytes, whole)
			}
		}
	}
}

func TestALongStringThatGrowsIsNotWrittenAgain(t *testing.T) {
	w := newLasting(t, obey).do(`local t = {} for i = 1, 1000 do t[i] = string.rep(i, 600) end text = table.concat(t)`)
	whole := w.save()
	if bytes := w.do(`text = text .. "more"`).save(); bytes > 70<<10 {
		t.Errorf("put %d bytes of %d", bytes, whole)
	}
	w.restart().do(`print(#text, text:sub(-8))`).expect("1735804 1000more")
}

func TestRecordsOfGarbageAreDeleted(t *testing.T) {
	w := newLasting(t, obey).do(`n = 0`)
	w.save()
	few := len(w.saved)
	w.do(`tree, ring = {string.rep("x", 200000)}, {} for i = 1, 2000 do tree[i + 1], ring[i] = {{}}, {ring} end`).save()
	if w.do(`tree = nil`).save(); len(w.saved) > few+2100 {
		t.Errorf("%d records are left of a tree", len(w.saved))
	}
	w.do(`ring = nil`)
	for range 5 {
		w.do(`n = n + 1`).save()
	}
	if len(w.saved) > few+1 {
		t.Errorf("%d records are left of cycles, from %d", len(w.saved), few)
	}
}

func TestDataTimersGoOnWhereTheyWere(t *testing.T) {
	w := newLasting(t, `
top = NPL.after(10, "main.npl", {code = "print('top')"})
beat = NPL.every(7, "main.npl", {code = "print('beat')"})`+obey)
	w.do(`NPL.after(9, "main.npl", {code = "print('mine')"}) off = NPL.after(9, "main.npl", {code = "print('off')"})
		timers = {[off] = "off", [beat] = "beat"} NPL.SetTimer(4, 11, ";print('numbered') NPL.KillTimer(4)")`)
	w.wait(6 * time.Second).restart().do(`for t, name in pairs(timers) do print(name, t == off, t == beat) end off:cancel()`)
	w.expect("off true false", "beat false true")
	w.wait(999 * time.Millisecond).expect()
	w.wait(2001*time.Millisecond).expect("beat", "mine")
	w.restart().wait(2*time.Second).expect("top", "numbered")
	w.restart().restart().wait(11*time.Second).expect("beat", "beat")
	w.do(`beat:cancel() off:cancel() top:cancel()`).restart().wait(time.Minute).expect().expectFaults()
}

func TestACrashRepeatsAtMostABeatOfATimersWait(t *testing.T) {
	w := newLasting(t, obey).do(`NPL.after(60, "main.npl", {})`)
	w.save()
	if at, _ := w.Next(); at != clockBeat {
		t.Errorf("the next slice is at %v", at)
	}
	if bytes := w.wait(clockBeat).save(); bytes == 0 || bytes > 64 {
		t.Errorf("the time took %d bytes", bytes)
	}
}

func TestARestartKeepsWhatWasLoadedAndTheGenerator(t *testing.T) {
	const source = `seed = math.random(1e9)` + obey + "-- a.npl --\nprint('a')\n-- b.npl --\nprint('b')"
	w, steady := newLasting(t, source).tell("a.npl", ""), newLasting(t, source)
	steady.do(`math.random() print(seed, math.random())`)
	w.do(`math.random()`).restart().do(`print(seed, math.random())`).expect("a", strings.ReplaceAll(steady.printed[0], "\t", " "))
}

func TestAMoveLosesRepeatsAndReordersNoMail(t *testing.T) {
	const source = obey + `
-- paranode.toml --
public = ["sink.npl"]
-- sink.npl --
NPL.when({"n", "late"}, function() print("both") end)
NPL.this(function() print(msg.n, msg.nid == NPL.nid(), msg.namespace == NPL.namespace()) NPL.reply({n = msg.n}) end)`
	stranger, newcomer := Sender{Endpoint: Endpoint{Node: otherNode}}, Sender{Endpoint: Endpoint{otherNode, otherName, ""}}
	w := newLasting(t, source).post("sink.npl", `{"n": 0}`)
	w.run(0)
	w.post("main.npl", `{"code": "for n = 1, 2 do NPL.activate('sink.npl', {n = n}) end"}`).Slice(0)
	w.save()
	w.Receive(stranger, []Letter{{To: "sink.npl", From: "asker.npl", Ask: 77, Body: body(t, `{"n": 3}`)}})
	w.Detain(func(from Sender) bool { return from == newcomer })
	w.Receive(newcomer, []Letter{{To: "sink.npl", Body: body(t, `{"n": 4, "late": true}`)}})
	w.restart().restart().run(0).expect("1 true true", "2 true true", "3 false false", "4 false false", "both")
	if got := w.lastSent(); got.to != stranger.Endpoint || got.Kind != Reply || got.Ask != 77 || got.To != "asker.npl" {
		t.Errorf("the reply is %+v", got)
	}
	w.restart().run(0).expect()
}

func TestParkedMailSurvivesAMove(t *testing.T) {
	w := newLasting(t, obey)
	w.others[otherName], w.resolving = parseFiles("-- paranode.toml --\npublic = ['main.npl']").open(t, otherName), true
	w.do(`NPL.activate("main.npl@` + otherName + `", {n = 1})`).restart()
	if len(w.sent) != 1 || w.sent[0].to.Namespace != otherName {
		t.Errorf("sent %+v", w.sent)
	}
}

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	w := newLasting(t, `fine = {function() end, coroutine.create(function() end)} NPL.every(1, function() end)`+obey+"-- mute.npl --")
	w.do(`a = {list = {1, function() end}} commonlib.gettable("s")["my job"] = coroutine.create(function() end)
		NPL.after(5, function() end) NPL.ask("mute.npl", {}, print)`).save()
	names := []string{"main.npl: timer at [", "main.npl: NPL.ask", `s["my job"]`, "main.npl: a.list[2]"}
	w.expectLog(names...)
	w.do(`a.list[1] = 2 s.x = 1`).save()
	w.expectLog()
	w.restart().expectLog(names...)
	w.do(`print(a.list[1], a.list[2], s["my job"], #fine)`).expect("2 nil nil 2")
	w.restart().expectLog()
}

func TestAReplyCountsFromTheGroupsNewHostOnly(t *testing.T) {
	for _, address := range []string{"server/a.npl", thisNode + ":server/a.npl"} {
		w := newLasting(t, `NPL.ask("`+address+`", {}, function(reply) print(reply.from) end)
-- paranode.toml --
public = ["server/a.npl"]
[groups.server]
files = ["server/**"]
-- server/a.npl --`)
		ask := w.lastSent().Ask
		for i, from := range []Sender{
			{Endpoint{otherNode, thisName, "server"}, false},
			{Endpoint{otherNode, thisName, "another"}, true},
			{Endpoint{otherNode, otherName, "server"}, true},
			{Endpoint{otherNode, thisName, "server"}, true},
		} {
			w.deliver(from, Letter{Kind: Reply, Ask: ask, Body: body(t, fmt.Sprintf(`{"from": %d}`, i))})
		}
		w.expect("3")
	}
}

func TestSleepersAreSaved(t *testing.T) {
	w := newLasting(t, obey+"-- a.npl --"+obey).tell("a.npl", `t = {{n = 1}}`)
	nap := func() {
		if w.freeze(w.idleNeurons()); w.neurons["a.npl"].state != asleep {
			t.Fatal("it is awake")
		}
	}
	nap()
	w.save()
	w.tell("a.npl", `t[1].n = 2 t[2] = {n = 3}`)
	nap()
	w.tell("a.npl", `t[2].n = 4`)
	nap()
	w.restart().tell("a.npl", `print(t[1].n, t[2].n)`).expect("2 4")
}

func TestCheckpointsCountAsTheGroupsMemory(t *testing.T) {
	w := newLasting(t, obey).do(`t = {} for i = 1, 10000 do t[i] = {} end function kb() return collectgarbage("count") end before = kb()`)
	w.save()
	w.do(`print(kb() - before > 1500) t = nil`).save()
	w.do(`print(kb() < before - 900)`).expect("true", "true")
}

func TestStatefulAndStateToJSON(t *testing.T) {
	w := newLasting(t, `limit = 3 function f() end`+obey+"-- calm.npl --\nx = {1}"+obey+"-- blank.npl --\n-- timer.npl --"+obey)
	w.do(`t = {1, 2} t[3] = t odd = {[true] = 0/0, [1.5] = "\255", ["\255"] = -1/0, [t] = function() end} commonlib.gettable("s").n = 1 input.code = nil`)
	w.post("calm.npl", `{}`).post("blank.npl", `{"a": 1}`).tell("timer.npl", `NPL.after(9, "calm.npl", {}) input.code = nil`).save()
	if paths, err := Stateful(w.saved.all()); err != nil || !slices.Equal(paths, []string{"blank.npl", "main.npl", "timer.npl"}) {
		t.Errorf("stateful: %q, %v", paths, err)
	}
	const want = `{"gettable":{"s":{"n":1}},"blank.npl":{"input":{"a":1}},"calm.npl":{"x":[1]},"main.npl":{"limit":3,` +
		`"t":[1,2,{"$ref":"main.npl: t"}],"odd":{"[true]":"<nan>","[1.5]":{"$bytes":"/w=="},"[\"\\xff\"]":"<-inf>",` +
		`"[table 4]":"<a function made at run time>"},"s":{"$ref":"gettable: s"}},"timer.npl":{}}`
	if text, err := StateToJSON(w.saved.all()); err != nil || string(text) != want || !json.Valid(text) {
		t.Errorf("got %s, %v\nwant %s", text, err, want)
	}
}
