package npl

import (
	"strings"
	"testing"
)

const hallWorld = `
-- paranode.toml --
public = ["open.npl"]
-- open.npl --
NPL.this(function() print(msg.n) end)`

func detaining(t *testing.T) (r *rig, early *bool, send func(node, json string)) {
	r, early = newRig(t, parseFiles(hallWorld)), new(true)
	r.Detain(func(from Sender) bool { return *early && from.Node == "new" })
	return r, early, func(node, json string) {
		r.deliver(sender(node, "", PlayerGroup, false), Letter{To: "open.npl", Ask: 1, Body: body(t, json)})
	}
}

func TestDetainedMailKeepsItsOrderAndHoldsUpNobodyElse(t *testing.T) {
	r, early, send := detaining(t)
	send("new", `{"n":1}`)
	send("old", `{"n":2}`)
	r.Admit()
	*early = false
	send("new", `{"n":3}`)
	r.expect("2")
	r.Admit()
	if r.run(0).expect("1", "3"); r.hall.bytes != 0 || len(r.hall.bySender) > 0 {
		t.Errorf("%d bytes still wait", r.hall.bytes)
	}
}

func TestTooMuchMailIsNotDetained(t *testing.T) {
	r, _, send := detaining(t)
	send("new", `{"n":1}`)
	send("new", `{"n":2,"pad":"`+strings.Repeat("x", maxDetainedByOne)+`"}`)
	if r.expect("1", "2"); r.hall.bytes != 0 || len(r.hall.parties) > 0 {
		t.Errorf("%d bytes still wait", r.hall.bytes)
	}
}

func TestDetainedAsksAreRefusedWhenTheGroupStops(t *testing.T) {
	r, _, send := detaining(t)
	send("new", `{"n":1}`)
	if r.Abandon(); r.lastSent().Failure() != Unreachable {
		t.Error("the asker was not told")
	}
}
