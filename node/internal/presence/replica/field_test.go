package replica

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"
	"time"
)

func TestFieldsReplicateByChangeAndToLateJoiners(t *testing.T) {
	n, host, ann := pair(t)
	id := host.make(1, crate, at(0, 0, 0))
	big := bytes.Repeat([]byte("x"), MaxFieldValue)
	for i := range MaxFields {
		host.must(host.SetField(id, fmt.Sprint(i), big))
	}
	if host.SetField(id, "more", big) == nil || host.SetField(id, "0", append(big, 0)) == nil {
		t.Error("a limit was passed")
	}
	n.settle()
	ann.in = 0
	host.must(host.SetField(id, "0", nil))
	host.must(host.SetField(id, "empty", []byte{}))
	bob := n.player("bob", vec{})
	n.run(time.Second)
	n.settle()
	for _, m := range []*member{ann, bob} {
		if !reflect.DeepEqual(m.Fields(id), host.Fields(id)) || m.Field(id, "empty") == nil || !bytes.Equal(m.Field(id, "7"), big) {
			t.Errorf("%s has %v", m.id, m.Fields(id))
		}
	}
	if ann.in > 1500 || ann.count(FieldSet) != 2 || bob.count(FieldSet) != 0 {
		t.Errorf("%d bytes, events %v and %v", ann.in, ann.log, bob.log)
	}
}

func TestOnlyMakersOwnersAndHostsWriteClosedFields(t *testing.T) {
	n, host, ann := pair(t)
	other := n.host("b")
	id, avatar := host.make(1, crate, at(0, 0, 0)), ann.make(0, person, at(0, 0, 0))
	n.settle()
	write := func(m *member, id ID, name string) bool {
		refused := m.count(FieldRefused)
		m.must(m.SetField(id, name, []byte(m.id.Node)))
		n.settle()
		took := string(host.Field(id, name)) == m.id.Node && string(ann.Field(id, name)) == m.id.Node
		if took == (m.count(FieldRefused) > refused) {
			t.Errorf("%s: taken %v, events %v", name, took, m.log)
		}
		return took
	}
	host.must(host.OpenField(id, "open", true))
	if write(ann, id, "closed") || !write(ann, id, "open") || !write(other, id, "closed") || !write(host, avatar, "team") {
		t.Error("the wrong writes were taken")
	}
	host.must(host.Lend(id, ann.id.Node))
	if n.settle(); !write(ann, id, "closed") || ann.OpenField(id, "x", true) == nil {
		t.Error("a borrower may write, and may not open")
	}
}

func TestAPlayerMakesOnlyItsAvatar(t *testing.T) {
	_, _, ann := pair(t)
	if _, err := ann.Make(1, crate, at(0, 0, 0)); err == nil {
		t.Error("it made another")
	}
}

func TestAnHonestPlayerAtFullTiltIsNotCutOff(t *testing.T) {
	n, host, ann := pair(t)
	box, avatar := host.make(1, crate, at(0, 0, 0)), ann.make(0, person, at(0, 0, 0))
	host.must(host.OpenField(box, "f", true))
	n.settle()
	turn, refused := 0, 0
	ann.step = func() {
		if turn++; turn%7 == 0 {
			ann.Remove(avatar)
			ann.make(0, person, at(0, 0, 0))
		}
		ann.must(ann.Reform(avatar, Form{Look: fmt.Append(nil, turn)}))
		for i := range 100 {
			if ann.SetField(box, "f", fmt.Append(nil, turn, i)) != nil {
				refused++
			}
		}
	}
	n.run(20 * time.Second)
	ann.step = nil
	n.settle()
	if e, _ := host.Get(avatar); string(e.Look) != fmt.Sprint(turn) || refused == 0 || ann.count(FieldRefused) > 0 {
		t.Errorf("look %q after %d, with %d writes refused here", e.Look, turn, refused)
	}
}

func TestAPlayerPacesItsOwnFields(t *testing.T) {
	n, host, ann := pair(t)
	n.latency = 0
	avatar, value := ann.make(0, person, at(0, 0, 0)), make([]byte, MaxFieldValue)
	ann.step = func() {
		value[0]++
		for i := range MaxFields {
			ann.must(ann.SetField(avatar, fmt.Sprint(i), value))
		}
	}
	n.run(5 * time.Second)
	ann.step = nil
	if n.settle(); !bytes.Equal(host.Field(avatar, "63"), value) || ann.out > 5*effortRate/2 {
		t.Errorf("%d bytes went", ann.out)
	}
}

func TestAHostTakesClicksOnWhatItHasShownAtAHandsPace(t *testing.T) {
	n, host, ann := pair(t)
	near, far := host.make(1, crate, at(0, 0, 0)), host.make(2, crate, at(5000, 0, 0))
	n.settle()
	ann.linkTo(host.id).post(recClick, ann.scratch().Uint(far.Serial).Point(vec{}, 1))
	if n.settle(); host.count(Clicked) != 0 {
		t.Error("a click on what was never shown was taken")
	}
	for range 1000 {
		ann.Click(near, vec{})
	}
	if n.settle(); host.count(Clicked) < clickBurst || host.count(Clicked) > 2*clickBurst {
		t.Errorf("%d clicks were taken", host.count(Clicked))
	}
}
