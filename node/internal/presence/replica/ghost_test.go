package replica

import "testing"

func TestLockstepFallsIdleWithEverythingExact(t *testing.T) {
	n := newNetwork(t, 1)
	n.lockstep, n.introducing = true, true
	host, ann, bob := n.host("a"), n.player("ann", vec{}), n.player("bob", vec{5, 0, 0})
	box, avatar := host.make(1, crate, at(0.1, 2, 3)), ann.make(0, person, at(0, 0, 0))
	host.must(host.SetField(box, "colour", []byte("red")))
	n.run(20 * tick)
	n.settle()
	if !ann.CaughtUp(host.id) || !bob.has(avatar) || !host.has(avatar) || bob.where(box) != (vec{0.1, 2, 3}) {
		t.Fatal(ann.log, bob.log, host.log)
	}
	host.must(host.Lend(box, ann.id.Node))
	n.settle()
	ann.Move(box, at(1.001, 0, 7))
	ann.must(ann.SetField(box, "colour", []byte("blue")))
	n.settle()
	if !ann.owns(box) || bob.where(box) != (vec{1.001, 0, 7}) || string(bob.Field(box, "colour")) != "blue" {
		t.Fatal(bob.Get(box))
	}
	ann.Leave()
	n.settle()
	if !host.owns(box) || host.where(box) != (vec{1.001, 0, 7}) || bob.has(avatar) {
		t.Fatal(host.Get(box))
	}
}
