package replica

import (
	"testing"
	"time"
)

func limited(t *testing.T) (n *network, host, ann, bob *member, avatar ID) {
	n = newNetwork(t, 1)
	n.rules = Rules{SpeedLimit: 4, Range: 1000}
	host, ann, bob = n.host("a"), n.player("ann", vec{}), n.player("bob", vec{})
	avatar = ann.make(0, person, at(50, 0, 0))
	n.run(time.Second)
	if host.where(avatar)[0] != 50 || bob.where(avatar)[0] != 50 {
		t.Fatal("a first sighting was held back")
	}
	return n, host, ann, bob, avatar
}

func TestEveryReceiverHoldsBackASpeeder(t *testing.T) {
	for _, way := range []vec{{1, 0, 0}, {0, 1, 0}, {0, -1, 0}} {
		n, host, ann, bob, avatar := limited(t)
		drive(n, ann, bob, avatar, 4*time.Second, func(s float64) Motion {
			return Motion{Position: vec{50, 0, 0}.Add(way.Mul(20 * s)), Velocity: way.Mul(20), Rotation: facing(0)}
		})
		for _, m := range []*member{host, bob} {
			gone, reports := m.where(avatar).Sub(vec{50, 0, 0}).Len(), m.count(Speeding)
			if falling := way[1] < 0; falling && (gone < 95 || reports > 0) || !falling && (gone > 27 || reports < 3 || reports > 5) {
				t.Errorf("%v: %s saw it go %.1f m, with %d reports", way, m.id, gone, reports)
			}
		}
	}
}

func TestAWalkerAtTheLimitIsNotReported(t *testing.T) {
	n := lossy(t, 1)
	n.rules = Rules{SpeedLimit: 4}
	host := n.host("a")
	n.walkingPlayers(4, 30)
	if n.run(time.Minute); host.count(Speeding) > 0 {
		t.Errorf("%d reports", host.count(Speeding))
	}
}

func TestVanishingIsNoWayRoundTheLimit(t *testing.T) {
	for _, relink := range []bool{false, true} {
		n, host, ann, _, avatar := limited(t)
		if relink {
			n.unlink(host, ann)
		}
		ann.Remove(avatar)
		n.run(9 * time.Second)
		if ann.make(0, person, at(500, 0, 0)); relink {
			n.link(host, ann)
		}
		if n.run(time.Second); host.where(avatar)[0] > 101 {
			t.Errorf("it got to %v in 10 s", host.where(avatar))
		}
	}
}

func TestAWarpExcusesOneLeapWhicheverComesFirst(t *testing.T) {
	for _, late := range []bool{false, true} {
		n, host, ann, bob, avatar := limited(t)
		host.pipes[bob.id].held = late
		host.Warp(ann.id.Node, vec{300, 0, 0})
		n.run(100 * time.Millisecond)
		ann.Move(avatar, at(300, 0, 0))
		n.run(200 * time.Millisecond)
		host.pipes[bob.id].held = false
		n.run(200 * time.Millisecond)
		if host.where(avatar)[0] != 300 || bob.where(avatar)[0] != 300 || bob.count(Speeding) > 0 {
			t.Errorf("late %v: %v and %v, %v", late, host.where(avatar), bob.where(avatar), bob.log)
		}
		host.Warp(ann.id.Node, vec{50, 0, 0})
		for _, x := range []float64{50, 300} {
			ann.Move(avatar, at(x, 0, 0))
			n.run(500 * time.Millisecond)
		}
		if bob.where(avatar)[0] > 60 {
			t.Errorf("a warp served twice: %v", bob.where(avatar))
		}
	}
}
