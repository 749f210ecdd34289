package replica

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
)

// pair is a host and a player at the origin, with their clocks related.
func pair(t *testing.T) (n *network, host, ann *member) {
	n = newNetwork(t, 1)
	host, ann = n.host("a"), n.player("ann", vec{})
	n.run(time.Second)
	return n, host, ann
}

// drive moves an entity along a path of seconds, and gives a viewer's worst errors.
func drive(n *network, owner, viewer *member, id ID, d time.Duration, path func(float64) Motion) (length, angle float64) {
	start := owner.at
	owner.step = func() { owner.Move(id, path((owner.at - start).Seconds())) }
	n.run(time.Second)
	n.each = func(m *member) {
		if e, _ := m.Get(id); m == viewer {
			truth := path((m.at - start).Seconds())
			length = max(length, reckon.Distance(e.Motion.Position, truth.Position))
			angle = max(angle, reckon.Angle(e.Motion.Rotation, truth.Rotation))
		}
	}
	n.run(d)
	n.each, owner.step = nil, nil
	return length, angle
}

func TestSteadyMotionCostsOneUpdateInFiveSeconds(t *testing.T) {
	axis := vec{1, 2, 3}.Normalize()
	for name, path := range map[string]func(float64) Motion{
		"straight": func(s float64) Motion {
			return Motion{Position: vec{s, 0, 0}, Velocity: vec{1, 0, 0}, Rotation: facing(0)}
		},
		"placed":   func(s float64) Motion { return at(s, 0, 0) },
		"spinning": func(s float64) Motion { return Motion{Rotation: mgl64.QuatRotate(3*s, axis)} },
		"circling": func(s float64) Motion {
			return Motion{Position: vec{8 * math.Sin(s), 0, 8*math.Cos(s) - 8}, Rotation: facing(s),
				Velocity: vec{8 * math.Cos(s), 0, -8 * math.Sin(s)}}
		},
	} {
		n, host, ann := pair(t)
		length, angle := drive(n, host, ann, host.make(1, crate, path(0)), 20*time.Second, path)
		if sent := host.Stats().Sent; sent > 9 || sent < 4 || length > 0.1 || angle > 0.05 {
			t.Errorf("%s: %d updates, off by %.3f m and %.3f rad", name, sent, length, angle)
		}
	}
}

// speeding is a path on which a small error in time shows.
func speeding(s float64) Motion {
	return Motion{Position: vec{20 * s, 0, 0}, Velocity: vec{20, 0, 0}, Rotation: facing(0)}
}

func TestLatencyIsCompensated(t *testing.T) {
	n := newNetwork(t, 2)
	n.latency = 200 * time.Millisecond
	host, ann := n.host("a"), n.player("ann", vec{})
	id := host.make(1, crate, at(0, 0, 0))
	n.run(2 * time.Second)
	if length, _ := drive(n, host, ann, id, 3*time.Second, speeding); length > 0.1 {
		t.Errorf("off by %.2f m, where 4 would be no compensation", length)
	}
}

// A world's first burst, such as its locales, holds up what follows it in one direction.
func TestALinksSlowStartIsNotTakenForItsLatency(t *testing.T) {
	for _, slowWay := range []string{"to the player", "to the host"} {
		n := newNetwork(t, 2)
		host, ann := n.host("a"), n.player("ann", vec{})
		slow := host.pipes[ann.id]
		if slowWay == "to the host" {
			slow = ann.pipes[host.id]
		}
		id := host.make(1, crate, at(0, 0, 0))
		// The queue drains bit by bit, so that echoes come while it is long.
		for extra := 1500 * time.Millisecond; extra > 0; extra -= tick / 2 {
			before := len(slow.queue)
			n.run(tick)
			for i := before; i < len(slow.queue); i++ {
				slow.queue[i].at += extra
			}
		}
		n.run(2 * heartbeat)
		if length, _ := drive(n, host, ann, id, 3*time.Second, speeding); length > 0.1 {
			t.Errorf("after a slow start %s, a ghost is off by %.2f m", slowWay, length)
		}
	}
}

func TestARestingGhostIsExactEvenFarAway(t *testing.T) {
	for _, origin := range []float64{0, 1e12 - 100, -1e12} {
		n := newNetwork(t, 1)
		host, ann := n.host("a"), n.player("ann", vec{origin, 0, origin})
		w := host.addWalker(1, vec{origin, 0, origin}, 20)
		n.run(3 * time.Second)
		rest := Motion{Position: w.motion.Position, Rotation: facing(2.5)}
		for i, x := range rest.Position {
			rest.Position[i] = math.Round(x*10) / 10
		}
		host.walkers = nil
		host.Move(w.id, rest)
		n.settle()
		e, _ := ann.Get(w.id)
		if e.Motion.Position != rest.Position || e.Motion.Velocity != (vec{}) || reckon.Angle(e.Motion.Rotation, rest.Rotation) > 0.001 {
			t.Errorf("%v, not %v", e.Motion, rest)
		}
		rest.Position[1] = 0.001
		host.Move(w.id, rest)
		if n.settle(); ann.where(w.id) != rest.Position {
			t.Errorf("a millimetre's nudge gave %v", ann.where(w.id))
		}
	}
}

func TestCorrectionsSlideAndLeapsSnap(t *testing.T) {
	n, host, ann := pair(t)
	id := host.make(1, crate, at(0, 0, 0))
	n.settle()
	steps := func(to float64) (count int) {
		host.Move(id, at(to, 0, 0))
		for range 40 {
			was := ann.where(id)
			if n.run(tick); ann.where(id) != was {
				count++
			}
		}
		return count
	}
	if slide, leap := steps(0.3), steps(10); slide < 5 || leap != 1 {
		t.Errorf("%d steps for a nudge, and %d for a leap", slide, leap)
	}
}

// slab is a floor at a height.
type slab struct {
	rooms
	height float64
}

func (s *slab) Blocked(from, to vec) bool { return (from[1] < s.height) != (to[1] < s.height) }

func TestAGhostDoesNotFallThroughTheFloor(t *testing.T) {
	for _, c := range []struct{ from, floor float64 }{{3, 3}, {3, 3.6}, {20, 0}, {20, 5}} {
		n := newNetwork(t, 1)
		n.rules = Rules{NoWalls: true}
		if c.floor != c.from && c.floor != 0 {
			n.terrain = &slab{height: c.floor}
		}
		host, ann := n.host("a"), n.player("ann", vec{})
		id := host.make(1, person, at(0, c.from, 0))
		n.run(time.Second)
		start, lowest, highest := host.at, math.Inf(1), 0.0
		host.step = func() {
			s := (host.at - start).Seconds()
			m := at(0, c.from+5*s-reckon.Gravity*s*s/2, 0)
			if m.Velocity[1], m.Falling = 5-reckon.Gravity*s, true; s > 0.6 && m.Position[1] < c.floor {
				m = at(0, c.floor, 0)
			}
			host.Move(id, m)
			if highest = max(highest, ann.where(id)[1]); s > 0.6 {
				lowest = min(lowest, ann.where(id)[1])
			}
		}
		if n.run(4 * time.Second); lowest < c.floor-0.05 || highest < c.from+1.2 || host.Stats().Sent > 6 {
			t.Errorf("%v: from %.2f to %.2f in %d updates", c, highest, lowest, host.Stats().Sent)
		}
	}
}

func TestARestingCrowdCostsOneHeartbeatALink(t *testing.T) {
	n, host, ann := pair(t)
	for i := range 2000 {
		host.make(uint64(i), crate, at(float64(i%50), 0, float64(i/50)))
	}
	if n.measure(time.Minute, nil); ann.Stats().Ghosts != 2000 || host.messages > 13 || ann.in > 1000 {
		t.Errorf("%d ghosts for %d messages and %d bytes", ann.Stats().Ghosts, host.messages, ann.in)
	}
}

func TestASilentOwnersGhostsGoAndComeBack(t *testing.T) {
	n, host, ann := pair(t)
	id := host.make(1, crate, at(1, 0, 0))
	n.run(200 * time.Millisecond)
	host.paused = true
	if took := n.until(9*time.Second, "it goes", func() bool { return !ann.has(id) }); took < 7*time.Second {
		t.Errorf("it went after %v", took)
	}
	host.paused = false
	if n.run(time.Second); !ann.has(id) || ann.count(Appeared) != 2 || ann.count(Vanished) != 1 {
		t.Error(ann.log)
	}
	n.unlink(host, ann)
	n.until(9*time.Second, "it goes when unlinked", func() bool { return len(ann.entities) == 0 })
}

func TestGhostsOutlastAMoveOfTheirHost(t *testing.T) {
	n, old, ann := pair(t)
	kept, lost := old.make(1, crate, at(1, 0, 0)), old.make(2, crate, at(2, 0, 0))
	old.must(old.SetField(kept, "gone", []byte("x")))
	old.must(old.SetField(kept, "same", []byte("y")))
	n.settle()
	n.unlink(old, ann)
	n.members, ann.log = without(n.members, old), nil
	n.run(4 * time.Second)
	host := n.host("a")
	n.run(300 * time.Millisecond)
	host.make(1, person, at(1, 0, 5))
	host.must(host.SetField(kept, "same", []byte("y")))
	n.run(2 * time.Second)
	want := []Event{
		{Kind: Reformed, Entity: kept}, {Kind: FieldSet, Entity: kept, Field: "gone"}, {Kind: Handed, Entity: kept}, {Kind: Vanished, Entity: lost},
	}
	if e, _ := ann.Get(kept); !reflect.DeepEqual(ann.log, want) || e.Owner != host.id || e.Motion.Position != (vec{1, 0, 5}) {
		t.Error(ann.log, e)
	}
}

func TestALateJoinerCatchesUpWithTwentyThousand(t *testing.T) {
	n := lossy(t, 1)
	host := n.host("a")
	for i := range 20_000 {
		host.make(uint64(i), Form{Look: person.Look}, at(float64(i%150), 0, float64(i/150)))
	}
	n.run(time.Second)
	ann := n.player("ann", vec{})
	took := n.until(4*time.Second, "caught up", func() bool { return ann.CaughtUp(host.id) })
	if t.Log(took); ann.Stats().Ghosts != 20_000 {
		t.Errorf("caught up with %d", ann.Stats().Ghosts)
	}
}

func TestStaleMovementIsReplacedAndNotQueued(t *testing.T) {
	n, host, ann := pair(t)
	for serial := range uint64(100) {
		host.addWalker(serial, vec{}, 25)
	}
	n.run(3 * time.Second)
	p := host.pipes[ann.id]
	p.held, p.bytes = true, 0
	if n.run(7 * time.Second); p.bytes > 2*minWindow {
		t.Errorf("%d bytes wait on a stalled link", p.bytes)
	}
	p.held = false
	n.run(500 * time.Millisecond)
	var a accuracy
	if a.sample(ann, host.walkers); a.percent() < 95 {
		t.Errorf("%.0f%% are close after the stall", a.percent())
	}
}

func TestOneMessageATick(t *testing.T) {
	n, host, _ := pair(t)
	for serial := range uint64(500) {
		host.addWalker(serial, vec{}, 25)
	}
	if n.measure(40*tick, nil); host.messages > 40 {
		t.Errorf("%d messages in 40 ticks", host.messages)
	}
}

func TestRunsAreRepeatable(t *testing.T) {
	play := func() (logs [][]Event, bytes []int) {
		n := lossy(t, 5)
		n.introducing, n.terrain, n.rules = true, &rooms{side: 10, door: 2}, Rules{Range: 15}
		host := n.host("a")
		for serial := range uint64(30) {
			host.addWalker(serial, vec{}, 40)
		}
		n.walkingPlayers(6, 40)
		n.run(6 * time.Second)
		for _, m := range n.members {
			logs, bytes = append(logs, m.log), append(bytes, m.in)
		}
		return logs, bytes
	}
	logs, bytes := play()
	if again, moreBytes := play(); !reflect.DeepEqual(logs, again) || !reflect.DeepEqual(bytes, moreBytes) {
		t.Error("two runs differ")
	}
}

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

func TestALookThatWasLatelyShownIsNotSentAgain(t *testing.T) {
	n, host, ann := pair(t)
	form := func(i uint64) Form { return Form{Look: fmt.Appendf(nil, "%200d", i/10+i%2*1000)} }
	for i := range uint64(1000) {
		host.make(i, form(i), at(1, 0, 0))
		n.run(tick)
	}
	n.settle()
	for i := range uint64(1000) {
		if e, _ := ann.Get(ID{host.id.Name(), i}); !e.equal(form(i)) {
			t.Fatalf("%d looks like %q", i, e.Look)
		}
	}
	if payload := host.pipes[ann.id].bytes - host.messages*packetCost; payload > 60_000 {
		t.Errorf("200 looks of 200 bytes took %d", payload)
	}
}
