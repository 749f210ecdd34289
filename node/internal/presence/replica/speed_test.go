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

func TestAStallAtEitherEndIsNotSpeeding(t *testing.T) {
	for _, who := range []string{"receiver", "owner", "link"} {
		n, host, ann, _, avatar := limited(t)
		m := at(50, 0, 0)
		m.Velocity[0] = 4
		ann.step = func() {
			m.Position = m.Position.Add(m.Velocity.Mul(tick.Seconds()))
			ann.Move(avatar, m)
		}
		n.run(time.Second)
		stalled := map[string]*bool{"receiver": &host.paused, "owner": &ann.paused, "link": &ann.pipes[host.id].held}[who]
		if *stalled = true; who == "link" {
			m.Velocity[0] = -4
		}
		n.run(3 * time.Second)
		*stalled = false
		if n.run(2 * time.Second); host.count(Speeding) > 0 || host.where(avatar).Sub(m.Position).Len() > 0.5 {
			t.Errorf("%s: %d reports, at %v for %v", who, host.count(Speeding), host.where(avatar), m.Position)
		}
	}
}

func TestAFeintIsNoWayRoundTheLimit(t *testing.T) {
	for _, gap := range []time.Duration{tick, 200 * time.Millisecond, 2 * time.Second} {
		n, host, ann, _, avatar := limited(t)
		for range 10 * time.Second / gap {
			// It claims to be going back, and turns up well ahead.
			ann.avatar.watch.Course.Motion = Motion{Position: host.where(avatar).Add(vec{3 + 11*gap.Seconds()}), Velocity: vec{-4}}
			ann.want(ann.links[host.id.Name()].views[ann.avatar], needMotion)
			n.run(gap)
		}
		if x := host.where(avatar)[0]; x > 50+speedMargin*4*10+4 {
			t.Errorf("every %v: it got to %.1f in 10 s", gap, x)
		}
	}
}

func TestAThrowIsHeldToTheLimit(t *testing.T) {
	n, host, ann, _, id := lent(t)
	host.SetRules(Rules{SpeedLimit: 4})
	ann.Move(id, Motion{Position: vec{1, 0, 0}, Velocity: vec{1000, 0, 0}})
	ann.must(ann.Return(id))
	n.until(time.Second, "it is back", func() bool { return host.owns(id) })
	if e, _ := host.Get(id); e.Motion.Velocity != (vec{4, 0, 0}) {
		t.Error(e.Motion)
	}
}
