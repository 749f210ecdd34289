package replica

import (
	"testing"
	"time"
)

func lent(t *testing.T) (n *network, host, ann, bob *member, id ID) {
	n, host, ann = pair(t)
	bob, id = n.player("bob", vec{}), host.make(1, crate, at(1, 0, 0))
	n.run(time.Minute) // long enough for the player's last word to be older than a lease
	host.must(host.Lend(id, ann.id.Node))
	if host.owns(id) {
		t.Fatal("the lender still owns it")
	}
	n.until(300*time.Millisecond, "the borrower owns it", func() bool { return ann.owns(id) })
	n.settle()
	return n, host, ann, bob, id
}

func TestABorrowerMovesItForEveryoneDirectly(t *testing.T) {
	n, host, ann, bob, id := lent(t)
	n.run(30 * time.Second)
	host.pipes[bob.id].held = true
	ann.Move(id, at(1.5, 0, 0))
	n.settle()
	if e, _ := bob.Get(id); e.Owner != ann.id || e.Motion.Position != (vec{1.5, 0, 0}) || host.where(id) != e.Motion.Position {
		t.Error(e, host.where(id))
	}
}

func TestTheMakerSpeaksForABorrowerOutOfReach(t *testing.T) {
	n, _, ann, bob, id := lent(t)
	n.unlink(ann, bob)
	ann.Move(id, at(9, 0, 0))
	if n.settle(); bob.where(id) != (vec{9, 0, 0}) {
		t.Error(bob.where(id))
	}
}

func TestAThrowKeepsItsVelocity(t *testing.T) {
	n, host, ann, _, id := lent(t)
	throw := Motion{Position: vec{2, 1, 0}, Velocity: vec{5, 3, 0}, Rotation: facing(0), Falling: true}
	ann.Move(id, throw)
	ann.must(ann.Return(id))
	n.until(time.Second, "it is back", func() bool { return host.owns(id) })
	if e, _ := host.Get(id); e.Motion != throw || ann.owns(id) {
		t.Error(e)
	}
}

func TestALoanReturnsWhenTheBorrowerGoes(t *testing.T) {
	for name, c := range map[string]struct {
		act    func(n *network, host, ann *member, id ID)
		within time.Duration
	}{
		"reclaimed": {func(_ *network, host, _ *member, id ID) { host.must(host.Reclaim(id)) }, 200 * time.Millisecond},
		"forgotten": {func(_ *network, host, ann *member, _ ID) { host.Forget(host.clock(), ann.id.Node) }, 200 * time.Millisecond},
		"left":      {func(_ *network, _, ann *member, _ ID) { ann.Leave() }, 200 * time.Millisecond},
		"unlinked":  {func(n *network, host, ann *member, _ ID) { n.unlink(host, ann) }, 7 * time.Second},
		"silent":    {func(_ *network, _, ann *member, _ ID) { ann.paused = true }, 7 * time.Second},
	} {
		n, host, ann, bob, id := lent(t)
		c.act(n, host, ann, id)
		n.until(c.within, name, func() bool { return host.owns(id) })
		n.run(time.Second)
		if e, _ := bob.Get(id); e.Owner != host.id || host.count(Handed) != 2 {
			t.Errorf("%s: %v, %v", name, e, host.log)
		}
	}
}

func TestABorrowersFormGoesToTheMakerAlone(t *testing.T) {
	n, host, ann, bob, id := lent(t)
	ann.must(ann.Reform(id, person))
	n.settle()
	e, _ := host.Get(id)
	if !e.equal(person) || host.count(Reformed) != 1 || bob.count(Reformed) != 0 || bob.Reform(id, person) == nil {
		t.Fatal(e, bob.log)
	}
	host.must(host.Reform(id, e.Form))
	if n.settle(); bob.count(Reformed) != 1 || ann.count(Reformed) != 0 {
		t.Error(bob.log, ann.log)
	}
}

func TestUpdatesFromAnyoneButTheOwnerAreRefused(t *testing.T) {
	n, host, ann, bob, id := lent(t)
	// Bob's table is made to believe that it has the loan.
	e := bob.entities[id]
	e.owned = true
	bob.offer(e)
	bob.Move(id, at(30, 0, 0))
	n.settle()
	if host.where(id) != (vec{1, 0, 0}) || ann.where(id) != (vec{1, 0, 0}) || host.Stats().Refused == 0 || ann.Stats().Refused == 0 {
		t.Error(host.where(id), ann.where(id), host.Stats(), ann.Stats())
	}
}

func TestThereAreNeverTwoOwners(t *testing.T) {
	handed := 0
	for seed := range uint64(15) {
		n := newNetwork(t, seed)
		r := n.random
		n.loss, n.stall, n.lockstep = 0.1, time.Duration(r.Int64N(int64(2*time.Second))), seed%5 == 0
		host, players := n.host("a"), []*member{n.player("ann", vec{}), n.player("bob", vec{})}
		ids := []ID{host.make(1, crate, at(0, 0, 0)), host.make(2, crate, at(0, 0, 0))}
		n.each = func(*member) {
			for _, id := range ids {
				owners := 0
				for _, m := range n.members {
					// A paused member does nothing with what it owns until its next Advance.
					if !m.paused && m.at >= n.now-tick && m.owns(id) {
						owners++
					}
				}
				if owners > 1 && !n.lockstep {
					t.Fatalf("seed %d: %v has two owners at %v", seed, id, n.now)
				}
			}
		}
		for _, m := range n.members {
			m.step = func() {
				for _, id := range ids {
					if !m.owns(id) {
						continue
					}
					m.Move(id, at(r.Float64(), 0, 0))
					if m != host && host.owns(id) {
						t.Fatalf("seed %d: two move %v at %v", seed, id, n.now)
					}
				}
			}
		}
		for range 150 {
			id, p := ids[r.IntN(2)], players[r.IntN(2)]
			switch k := r.IntN(14); {
			case k < 5:
				_ = host.Lend(id, p.id.Node) // it may be lent already
			case k == 5:
				host.must(host.Reclaim(id))
			case k == 6:
				_ = p.Return(id) // it may not have it
			case k == 7:
				host.Forget(host.clock(), p.id.Node)
			case k == 8 || k == 9:
				p.paused = false
				n.unlink(host, p)
				n.link(host, p)
			case n.lockstep:
			case k == 10:
				p.paused = !p.paused
			case k == 11:
				if r.IntN(2) == 0 {
					host.hangUp(p)
				} else {
					p.hangUp(host)
				}
			default:
				if pipe := []*pipe{host.pipes[p.id], p.pipes[host.id]}[k%2]; pipe != nil {
					pipe.held = !pipe.held
				}
			}
			n.run(time.Duration(r.Int64N(int64(2 * time.Second))))
		}
		for _, id := range ids {
			host.must(host.Reclaim(id))
			n.until(7*time.Second, "it comes back", func() bool { return host.owns(id) })
		}
		handed += players[0].count(Handed)
	}
	if handed < 100 {
		t.Errorf("only %d changes of owner were tried", handed)
	}
}

func TestTheMakerSpeaksForABorrowerThatFallsSilent(t *testing.T) {
	n, _, ann, bob, id := lent(t)
	drive(n, ann, bob, id, tick, func(s float64) Motion { return Motion{Position: vec{1 + s, 0, 0}, Velocity: vec{1, 0, 0}} })
	ann.pipes[bob.id].held = true
	ann.Move(id, at(2, 0, 0))
	if n.run(silence + time.Second); bob.where(id) != (vec{2, 0, 0}) {
		t.Error(bob.where(id))
	}
}
