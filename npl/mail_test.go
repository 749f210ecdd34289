package npl

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const clientAndServer = `
NPL.this(function() if msg.nid then print("main", msg.nid == "$OTHER") end end)
-- ask.npl --
NPL.this(function() NPL.ask(msg.to, {}, function(reply, err) print(reply and reply.n, err) end) end)
-- server/open.npl --
NPL.this(function() print(msg.nid == "$OTHER", msg.namespace); NPL.reply({n = 1}) end)
-- server/private.npl --
NPL.this(function() NPL.reply({n = 2}) end)
-- paranode.toml --
public = ["server/open.npl", "ask.npl"]
imports.shop = "para://$SHOP"
groups.server.files = ["server/**"]
groups.other.files = ["other/**"]`

func sender(node, namespace, group string, hosted bool) Sender {
	return Sender{Endpoint{node, namespace, group}, hosted}
}

var (
	stranger = sender(otherNode, "", "send", false)
	host     = sender(otherNode, thisName, "server", true)
)

// ask has the group ask a neuron.
func (r *rig) ask(to string) {
	r.deliver(stranger, Letter{To: "ask.npl", From: "send", Body: body(r.t, fmt.Sprintf(`{"to": %q}`, to))})
}

func TestWhoMayActivateANeuron(t *testing.T) {
	for _, c := range []struct {
		name string
		from Sender
		to   string
		want Failure
	}{
		{"anyone, if it is public", stranger, "server/open.npl", ""},
		{"another hosted group of its namespace", sender(otherNode, thisName, "other", true), "server/private.npl", ""},
		{"not the command line", stranger, "server/private.npl", Denied},
		{"not a player", sender(otherNode, thisName, PlayerGroup, false), "server/private.npl", Denied},
		{"not a player on the same node", sender(thisNode, thisName, PlayerGroup, false), "server/private.npl", Denied},
		{"not a node that only says it is a host", sender(otherNode, thisName, "other", false), "server/private.npl", Denied},
		{"not a node that only says it is this group", sender(otherNode, thisName, "server", false), "server/private.npl", Denied},
		{"not the host of another world on this node", sender(thisNode, otherName, "server", true), "server/private.npl", Denied},
		{"not by another spelling", stranger, "SERVER/PRIVATE.NPL", Denied},
		{"nobody, in a group that it is not in", host, "ask.npl", Missing},
		{"nobody, if it does not exist", host, "server/nope.npl", Missing},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, parseFiles(clientAndServer), onServer)
			answer := r.deliver(c.from, Letter{To: c.to, From: "x.npl", Ask: 7, Body: body(t, `{}`)}).lastSent()
			got := Failure("")
			if answer.Kind == Refusal {
				got = answer.Failure()
			}
			if got != c.want || answer.to != c.from.Endpoint || answer.Ask != 7 || answer.To != "x.npl" {
				t.Errorf("answer %+v, want failure %q to the sender", answer, c.want)
			}
		})
	}
}

func TestAPeerCannotForgeTheSender(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer), onServer)
	forged := body(t, `{"nid": "`+thisNode+`", "namespace": "`+thisName+`"}`)
	r.deliver(stranger, Letter{To: "server/open.npl", From: "send", Body: forged}).expect("true nil")
}

func TestAHostReachesAPlayersPrivateNeuron(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer))
	r.deliver(host, Letter{To: "main.npl", From: "server/open.npl", Body: body(t, `{}`)}).expect("main true")
}

func TestAReplyCountsOnlyFromWhoWasAsked(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer))
	r.ask("server/open.npl")
	asked := r.lastSent()
	if want := (Endpoint{Namespace: thisName, Group: "server"}); asked.to != want {
		t.Fatalf("the ask went to %+v, want %+v", asked.to, want)
	}
	reply := func(n string) Letter {
		return Letter{Kind: Reply, To: asked.From, From: asked.To, Ask: asked.Ask, Body: body(t, `{"n": `+n+`}`)}
	}
	r.deliver(sender(otherNode, thisName, "server", false), reply("1"))
	r.deliver(sender(otherNode, thisName, "other", true), reply("2"))
	r.deliver(sender(otherNode, otherName, "server", true), reply("3"))
	r.deliver(stranger, asked.Refuse(Denied))
	r.deliver(host, reply("4"))
	r.deliver(host, reply("5"))
	r.run(time.Minute).expect("4 nil")
}

func TestWhatBecomesOfAnAskToAnotherNode(t *testing.T) {
	for want, fate := range map[Failure]func(*rig, posted){
		Timeout:     func(*rig, posted) {},
		Unreachable: func(r *rig, _ posted) { r.unsent = true },
		Failed:      func(r *rig, p posted) { r.Bounce(p.Letter, Failed, "lost") },
		Denied:      func(r *rig, p posted) { r.deliver(host, p.Refuse(Denied)) },
	} {
		r := newRig(t, parseFiles(clientAndServer))
		r.ask("server/open.npl")
		fate(r, r.lastSent())
		r.run(time.Minute).expect("nil " + string(want))
	}
	r := newRig(t, parseFiles(clientAndServer))
	r.full = true
	r.ask("server/open.npl")
	r.expect("nil full")
}

func TestALaterFailureReachesTheSendersLog(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.activate("server/open.npl")`+clientAndServer)).start()
	sent := r.lastSent()
	r.Bounce(sent.Letter, Unreachable, "nobody home")
	r.deliver(host, sent.Refuse(Missing))
	r.expectLog("main.npl: the message to server/open.npl failed: nobody home", "no such neuron")
}

const shop = `
-- buy.npl --
-- till.npl --
-- client.lua --
local price = NPL.load("lib/price.lua")
NPL.export({buy = function() return NPL.activate("buy.npl", {price = price}) end})
-- lib/price.lua --
return 5
-- paranode.toml --
public = ["buy.npl"]
groups.shop.files = ["buy.npl", "till.npl"]`

func TestMailWaitsInOrderForAnImportToResolve(t *testing.T) {
	r := newRig(t, parseFiles(`
print(NPL.activate("buy.npl@shop", {n = 1}), NPL.activate("till.npl@shop"))
NPL.ask("buy.npl@shop", {n = 0}, print, 1)
NPL.after(3, function() print(NPL.activate("para://$SHOP/buy.npl", {n = 2}), NPL.activate("till.npl@shop"), NPL.activate("no.npl@shop")) end)
`+clientAndServer))
	r.others[otherName], r.resolving = parseFiles(shop).open(t, otherName), true
	r.start().run(2*time.Second).expect("0 0", "nil unreachable")
	r.resolving = false
	r.run(2*time.Second).expect("0 8 6").expectLog("till.npl@shop failed: the neuron is not public", "not public", "no file")
	var got []string
	for _, p := range r.sent {
		text, _ := BodyToJSON(p.Body)
		got = append(got, fmt.Sprint(p.to.Namespace == otherName, p.to.Group, p.To, string(text)))
	}
	if want := `trueshopbuy.npl{"n":1} trueshopbuy.npl{"n":2}`; strings.Join(got, " ") != want {
		t.Errorf("sent %q, want %q", got, want)
	}
}

func TestAnImportedLibraryNamesItsOwnFiles(t *testing.T) {
	r := newRig(t, parseFiles(`print(NPL.load("client.lua@shop").buy(), NPL.activate("buy.npl"))`+clientAndServer))
	r.others[otherName] = parseFiles(shop).open(t, otherName)
	sent := r.start().expect("0 6").lastSent()
	if text, _ := BodyToJSON(sent.Body); sent.to.Namespace != otherName || string(text) != `{"price":5}` {
		t.Errorf("sent %s to %+v", text, sent.to)
	}
}

func TestAMalformedBodyFailsOnlyItself(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer), onServer)
	r.deliver(stranger, Letter{To: "server/open.npl", From: "send", Ask: 1, Body: []byte{0x9b, 0xff}})
	if answer := r.lastSent(); answer.Kind != Refusal {
		t.Errorf("answer %+v, want a refusal", answer)
	}
	r.expectLog("from " + otherNode)
	r.deliver(stranger, Letter{To: "server/open.npl", From: "send", Body: body(t, `{}`)}).expect("true nil")
}

func TestAFloodIsLeftWithItsSender(t *testing.T) {
	r := newRig(t, parseFiles("\n-- paranode.toml --\npublic = ['main.npl']"))
	flood := make([]Letter, 2*maxOutsideMail)
	for i := range flood {
		flood[i] = Letter{To: "main.npl", From: "send", Body: body(t, `{}`)}
	}
	if taken := r.Receive(stranger, flood); taken != maxOutsideMail {
		t.Errorf("took %d letters, want %d", taken, maxOutsideMail)
	}
	if taken := r.run(0).Receive(stranger, flood); taken != maxOutsideMail {
		t.Errorf("took %d letters after a slice, want %d", taken, maxOutsideMail)
	}
}

func TestStrangersCannotFillAGroupThroughInput(t *testing.T) {
	r := newRig(t, parseFiles(`
got = 0
NPL.this(function() got = got + 1; if msg.last then print(got, input.f1 ~= nil, input.f5999) end end)
-- paranode.toml --
public = ["main.npl"]`), tight)
	large := strings.Repeat("x", 20_000)
	for i := range 6000 {
		r.deliver(stranger, Letter{To: "main.npl", From: "send", Body: body(t, fmt.Sprintf(`{"f%d": %q, "g%d": 1}`, i, large, i))})
	}
	r.deliver(stranger, Letter{To: "main.npl", From: "send", Body: body(t, `{"last": true}`)})
	r.expect("6001 true nil").expectFaults().expectLog("input is at its limit")
}

func TestAStoppingGroupRefusesWhatItHadNotRun(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer), onServer)
	r.Receive(stranger, []Letter{{To: "server/open.npl", From: "send", Ask: 1, Body: body(t, `{}`)}})
	r.Abandon()
	if answer := r.expectLog("stopped before 1 queued").lastSent(); answer.Failure() != Unreachable {
		t.Errorf("answer %+v, want unreachable", answer)
	}
}

func TestAHostIsToldThatAPlayersFileNeedsANid(t *testing.T) {
	r := newRig(t, parseFiles(clientAndServer+"\n-- server/tell.npl --\nNPL.activate('main.npl') NPL.activate('main.npl')"), onServer)
	r.deliver(sender(otherNode, thisName, "other", true), Letter{To: "server/tell.npl", From: "x.npl", Body: body(t, `{}`)})
	r.expectLog(`write msg.nid .. ":main.npl"`)
}

func TestMailForABrokenNeuronIsRefused(t *testing.T) {
	r := newRig(t, parseFiles("x = = 1\n-- paranode.toml --\npublic = ['main.npl']"))
	for range 2 {
		answer := r.deliver(stranger, Letter{To: "main.npl", From: "a.npl", Body: body(t, `{}`)}).lastSent()
		if answer.Kind != Refusal || answer.To != "a.npl" || answer.to != stranger.Endpoint {
			t.Errorf("answer %+v, want a refusal", answer)
		}
	}
}

func TestAMemoryBlockRefusesMoreThanItShouldHold(t *testing.T) {
	r := newRig(t, parseFiles("NPL.load('builtin:patterns').memory()\n-- paranode.toml --\npublic = ['main.npl']"))
	var answer posted
	for i := range 3 {
		set := fmt.Sprintf(`{"set": "k%d", "value": %q}`, i, strings.Repeat("x", 4e6))
		answer = r.deliver(stranger, Letter{To: "main.npl", From: "send", Ask: 1, Body: body(t, set)}).lastSent()
	}
	if text, _ := BodyToJSON(answer.Body); string(text) != `{"error":"the memory is full"}` {
		t.Errorf("got %.100s", text)
	}
}
