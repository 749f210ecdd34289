package presence

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/atlas"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

const takeover = 5 * time.Second

func TestPlayersNoticeNoChangeOfHost(t *testing.T) {
	for name, c := range map[string]struct {
		clean bool
		gap   time.Duration
		node  string
	}{
		"a takeover": {false, takeover, "h2"}, "a slow takeover": {false, 9 * time.Second, "h2"}, "a restart": {false, time.Second, "h1"},
		"a move": {true, 0, "h2"}, "a long move": {true, 25 * time.Second, "h2"},
	} {
		t.Run(name, func(t *testing.T) {
			s, host, ann, bob := match(t)
			scripts := func(a *actor) {
				making(1)(a)
				s.ok(a.Atlas.SetBeacon(atlas.Beacon{Name: "gate"}))
			}
			s.ok(host.Atlas.SetBeacon(atlas.Beacon{Name: "gate"}))
			host.set("score", "3")
			s.run(5 * time.Second).forget()
			s.each = func() {
				if _, known := ann.Atlas.Beacon("gate"); !known {
					t.Fatal("the beacon lapsed")
				}
			}
			if c.clean {
				s.handOver(host)
			}
			next := s.serveAfter(c.gap, c.node, s.kill(host), scripts)
			s.until("the successor's start", 10*tick, func() bool { return next.begun })
			if next.nicks() != "ann bob" || !sees(next.Member, "ann") || !sees(next.Member, "bob") || string(next.Commons.Get("score")) != "3" {
				t.Errorf("its scripts find %q", next.nicks())
			}
			s.run(40 * time.Second)
			for _, a := range s.actors {
				a.saw()
			}
			next.set("score", "4")
			s.run(4 * tick)
			bob.saw("score=4")
		})
	}
}

func (s *saga) serveAfter(gap time.Duration, node string, saved records, setUp func(*actor)) *actor {
	return s.run(gap).serve("a", node, saved, setUp)
}

func TestASuccessorCallsThoseWhoHaveNotHeardOfIt(t *testing.T) {
	s := newSaga(t, "a", "b")
	host, second, ann := s.serve("a", "h1", nil, nil), s.serve("b", "h3", nil, nil), s.play("ann")
	saved := s.run(time.Second).kill(host)
	ann.cfg.Host, second.cfg.Host = func(string) string { return "" }, func(string) string { return "" }
	next := s.serveAfter(time.Second, "h2", saved, nil)
	s.until("the calls", 3*tick, func() bool { return linked(ann.Member, next.Self()) && linked(second.Member, next.Self()) })
}

func TestOneWhoWentDuringATakeoverLeavesWithinTenSeconds(t *testing.T) {
	s, host, ann, bob := match(t)
	s.kill(bob)
	next := s.serveAfter(takeover, "h2", s.kill(host), making(1))
	cyd := s.play("cyd")
	s.until("the newcomer's welcome", gatherTime+4*tick, cyd.Commons.Welcomed)
	s.run(10*time.Second - takeover - gatherTime - 4*tick)
	next.saw("+cyd", "-bob")
	ann.saw("+cyd", "-bob")
	cyd.saw("+cyd", "+ann", "a1 appeared")
}

func TestOneWhoLeftAfterTheCheckpointDoesNotJoinAgain(t *testing.T) {
	s, host, ann, bob := match(t)
	host.unsaving = true
	bob.Close()
	s.kill(bob)
	s.run(4 * tick)
	ann.saw("-bob")
	next := s.serveAfter(time.Second, "h2", s.kill(host), making(1))
	s.run(10 * time.Second)
	next.saw("-bob")
	ann.saw()
}

func TestAfterALongStopTheOldRosterSimplyLeaves(t *testing.T) {
	s, host, ann, bob := match(t)
	s.kill(ann)
	s.kill(bob)
	s.now += time.Hour
	next := s.serve("a", "h1", s.kill(host), nil)
	s.run(4 * tick)
	if next.saw("-ann", "-bob"); next.lastTime < host.lastTime+time.Hour {
		t.Errorf("the clock went from %v to %v", host.lastTime, next.lastTime)
	}
}

func TestTheClockRunsOnThroughATakeoverWhateverTheCalendarsSay(t *testing.T) {
	for _, skew := range []time.Duration{0, 7 * time.Second, -7 * time.Second, time.Hour, -time.Hour} {
		s, host, _, _ := match(t)
		s.skews["h2"] = skew
		offset := host.lastTime - s.now
		next := s.serveAfter(takeover, "h2", s.kill(host), nil)
		s.each = func() {
			for _, a := range s.actors {
				if off := a.lastTime - s.now - offset; a.begun && off.Abs() > 2*tick {
					t.Fatalf("at %v with a skew of %v the clock of %s is off by %v", s.now, skew, a.Self(), off)
				}
			}
		}
		s.run(20 * time.Second)
		s.serveAfter(time.Second, "h2", s.kill(next), nil)
		s.run(20 * time.Second)
	}
}

func TestOnePlayerCannotSetTheClock(t *testing.T) {
	s, host, ann, _ := match(t)
	s.play("cyd")
	s.run(time.Second)
	offset := host.lastTime - s.now
	ann.born -= 30 * time.Second
	next := s.serve("a", "h2", s.kill(host), nil)
	if s.run(time.Second); (next.lastTime - s.now - offset).Abs() > 2*tick {
		t.Errorf("it is off by %v", next.lastTime-s.now-offset)
	}
}

func TestAPlayersWritesAndTalkAreNeitherLostNorDoubled(t *testing.T) {
	s, host, ann, bob := match(t)
	ann.set("saved", "ann")
	s.run(4 * tick)
	host.set("saved", "host")
	host.save()
	host.unsaving = true
	ann.set("done", "ann")
	s.run(4 * tick)
	host.set("lost", "host")
	s.run(4 * tick).forget()
	saved := s.kill(host)
	ann.set("pending", "ann")
	s.ok(ann.Commons.Speak(commons.Shout, "", "hey"))
	s.ok(ann.Commons.Speak(commons.Say, "", "hm"))
	s.run(takeover)
	bob.saw("ann: hm")
	next := s.serve("a", "h2", saved, making(1))
	s.run(20 * time.Second)
	ann.saw("pending=ann", "ann: hey", "ann: hm", "lost=")
	next.saw("done=ann", "pending=ann", "ann: hey", "ann: hm")
	if bob.log = nil; string(bob.Commons.Get("saved"))+string(bob.Commons.Get("done"))+string(bob.Commons.Get("pending")) != "hostannann" {
		t.Errorf("bob has %v", bob.Commons.Keys(""))
	}
}

func TestAPlayerWhoRestartedAfterTheCheckpointCanStillWrite(t *testing.T) {
	s, host, ann, _ := match(t)
	for _, value := range []string{"1", "2", "3"} {
		ann.set("k", value)
	}
	s.run(time.Second).kill(ann)
	host.unsaving, ann = true, s.play("ann")
	s.run(time.Second)
	next := s.serve("a", "h2", s.kill(host), nil)
	ann.set("k", "new")
	s.run(time.Second)
	next.saw("-ann", "+ann", "k=new")
}

func TestAGroupsOwnWaitingWritesOutlastIt(t *testing.T) {
	s := newSaga(t, "a", "b")
	first, second := s.serve("a", "h1", nil, nil), s.serve("b", "h1", nil, nil)
	ann := s.play("ann")
	s.run(time.Second).forget()
	saved := s.handOver(first)
	second.set("k", "b")
	s.serve("b", "h2", s.handOver(second), nil)
	s.serve("a", "h2", saved, nil)
	s.run(20 * time.Second)
	ann.saw("k=b")
	if next := s.find(seat.ID{Node: "h2", Group: "b"}); next.nicks() != "ann" {
		t.Errorf("the second group has %q", next.nicks())
	} else {
		next.saw()
	}
}

func TestWhatAHostSetOnPlayersIsAsItsSuccessorHasIt(t *testing.T) {
	s, host, ann, bob := match(t)
	s.ok(host.Commons.SetMovable("ann", false))
	s.run(time.Second)
	s.ok(host.Commons.Teleport("ann", mgl64.Vec3{9, 0, 0}, nil))
	saved := host.save()
	s.ok(host.Commons.SetMovable("ann", true))
	s.ok(host.Commons.SetMovable("bob", false))
	s.run(4 * tick).kill(host)
	s.serveAfter(time.Second, "h2", saved, making(1))
	if s.run(time.Second); ann.Commons.Movable() || !bob.Commons.Movable() {
		t.Errorf("ann may move: %v, and bob: %v", ann.Commons.Movable(), bob.Commons.Movable())
	}
	ann.saw("to [9 0 0]")
}

// walking moves a thing at 4 m/s from a place.
func walking(id replica.ID, from float64) func(*actor) {
	return func(a *actor) {
		if !a.owns(id) {
			return
		}
		from += 4 * tick.Seconds()
		m := at(from)
		m.Velocity[0] = 4
		a.Entities.Move(id, m)
	}
}

func TestAGhostHaltsWithItsHostAndSlidesToWhereTheSuccessorHasIt(t *testing.T) {
	s, host, ann, _ := match(t)
	id := thing("a", 1)
	host.step = walking(id, 1)
	s.run(3 * time.Second)
	was, last := host.x(id), ann.x(id)
	s.each = func() {
		if x := ann.x(id); math.Abs(x-last) > 0.25 || x > was+5.5 {
			t.Fatalf("at %v it went from %g to %g, and its host had it at %g", s.now, last, x, was)
		}
		last = ann.x(id)
	}
	next := s.serveAfter(takeover, "h2", s.kill(host), func(a *actor) {
		_, err := a.Entities.Make(1, replica.Form{}, at(was-2))
		s.ok(err)
	})
	if s.run(2 * time.Second); math.Abs(ann.x(id)-next.x(id)) > 0.001 {
		t.Errorf("it is at %g, not %g", ann.x(id), next.x(id))
	}
	ann.saw()
}

func TestGhostsThatNoSuccessorHasGo(t *testing.T) {
	s, host, ann, _ := match(t)
	next := s.serveAfter(takeover, "h2", s.kill(host), making(2))
	s.run(2 * time.Second)
	ann.saw("a2 appeared", "a1 vanished")
	s.kill(next)
	s.run(9 * time.Second)
	ann.saw()
	s.run(7 * time.Second)
	ann.saw("a2 vanished")
}

func TestGhostsWaitForASuccessorThatIsSlowToStart(t *testing.T) {
	s, host, ann, bob := match(t)
	s.kill(bob) // for whom it waits
	s.serveAfter(takeover, "h2", s.kill(host), making(1))
	s.run(20 * time.Second)
	ann.saw("-bob")
}

// oneOwner fails the test if two live members own a thing.
func (s *saga) oneOwner(id replica.ID) {
	var owners []seat.ID
	for _, a := range s.actors {
		if a.owns(id) {
			owners = append(owners, a.Self())
		}
	}
	if len(owners) > 1 {
		s.t.Fatalf("at %v %v own it", s.now, owners)
	}
}

func TestALoanCarriesOnThroughATakeover(t *testing.T) {
	s, host, ann, bob := match(t)
	id := thing("a", 1)
	scripts := func(a *actor) {
		making(1)(a)
		s.ok(a.Atlas.SetSpeedLimit(4))
	}
	s.ok(host.Atlas.SetSpeedLimit(4))
	s.ok(host.Entities.Lend(id, "ann"))
	ann.step = walking(id, 1)
	s.run(4 * time.Second)
	s.each = func() {
		if s.oneOwner(id); !ann.owns(id) || math.Abs(bob.x(id)-ann.x(id)) > 0.5 {
			t.Fatalf("at %v ann owns it: %v, at %g, and bob sees it at %g", s.now, ann.owns(id), ann.x(id), bob.x(id))
		}
	}
	next := s.serveAfter(3*time.Second, "h2", s.kill(host), scripts)
	if s.run(15 * time.Second); math.Abs(next.x(id)-ann.x(id)) > 0.5 {
		t.Errorf("the successor has it at %g, and ann at %g", next.x(id), ann.x(id))
	}
	next.saw()
	bob.saw()
}

func TestASuccessorSettlesEachLoanWithOneOwner(t *testing.T) {
	id := thing("a", 1)
	for name, c := range map[string]struct {
		gap      time.Duration
		meantime func(s *saga, ann *actor)
		annKeeps bool
	}{
		"its lease ran out": {8 * time.Second, func(*saga, *actor) {}, true},
		"it was returned":   {time.Second, func(s *saga, ann *actor) { s.ok(ann.Entities.Return(id)) }, false},
		"ann is cut off":    {time.Second, func(_ *saga, ann *actor) { ann.misled = map[string]string{"a": "h1"} }, false},
	} {
		s, host, ann, _ := match(t)
		s.ok(host.Entities.Lend(id, "ann"))
		saved := s.run(3 * time.Second).kill(host)
		c.meantime(s, ann)
		s.each = func() { s.oneOwner(id) }
		next := s.serveAfter(c.gap, "h2", saved, making(1))
		if s.run(8 * time.Second); ann.owns(id) != c.annKeeps || next.owns(id) == c.annKeeps {
			t.Errorf("%s: ann owns it: %v, and the host: %v", name, ann.owns(id), next.owns(id))
		}
	}
}

func TestALoanThatNoCheckpointHasEndsBeforeAnyTakeover(t *testing.T) {
	s, host, ann, _ := match(t)
	id := thing("a", 1)
	host.unsaving = true
	s.ok(host.Entities.Lend(id, "ann"))
	if s.run(5 * time.Second); !ann.owns(id) {
		t.Fatal("a short lease was not renewed")
	}
	ann.misled = map[string]string{"a": "h1"}
	s.each = func() { s.oneOwner(id) }
	next := s.serveAfter(2500*time.Millisecond, "h2", s.kill(host), making(1))
	s.until("owning", time.Second, func() bool { return next.owns(id) })
}

func TestWhenAPartitionHealsEveryoneHasTheWinnersWorld(t *testing.T) {
	s, first, ann, bob := match(t)
	cyd := s.play("cyd")
	s.run(time.Second)
	for _, a := range []*actor{first, bob, cyd} {
		a.misled = map[string]string{"a": "h1"}
	}
	winner := s.serve("a", "h2", first.save(), making(1))
	s.run(20 * time.Second)
	winner.set("k", "won")
	bob.set("k", "lost")
	bob.set("other", "lost")
	s.run(time.Second).forget()
	s.kill(first)
	for _, a := range []*actor{bob, cyd} {
		a.misled = nil
		a.follow("a")
		s.run(2 * time.Second)
	}
	s.run(20 * time.Second)
	winner.saw("+bob", "+cyd")
	ann.saw("+bob", "+cyd")
	bob.saw("other=", "+ann", "k=won")
}

func TestAHostThatIsQuietOrOutOfReachIsLookedFor(t *testing.T) {
	s, host, ann, _ := match(t)
	if s.run(time.Minute); ann.seeks > 0 {
		t.Fatalf("a host that is well was looked for %d times", ann.seeks)
	}
	s.kill(host)
	s.until("the search", 3*time.Second+2*tick, func() bool { return ann.seeks > 0 })
	if s.run(time.Minute); ann.seeks < 8 || ann.seeks > 14 {
		t.Errorf("in a minute it was looked for %d times", ann.seeks)
	}
}

func TestAReleaseMayNameAnotherWardenWhilePlayersStay(t *testing.T) {
	for _, playersFirst := range []bool{false, true} {
		s := newSaga(t, "b")
		old, ann, bob := s.serve("b", "h1", nil, making(1)), s.play("ann"), s.play("bob")
		s.ok(old.Commons.Allow("", commons.AllPlayers))
		s.ok(old.Commons.Ban("eve", ""))
		s.run(time.Second)
		ann.set("k", "ann")
		s.ok(old.Entities.Lend(thing("b", 1), "ann"))
		s.run(3 * time.Second).forget()
		s.each = func() {
			if !ann.owns(thing("b", 1)) {
				t.Fatal("the loan lapsed")
			}
		}
		release := func(groups []string, hosts func()) {
			if s.groups = groups; !playersFirst {
				hosts()
			}
			for _, a := range []*actor{ann, bob} {
				s.run(500 * time.Millisecond)
				a.SetGroups(groups)
			}
			if s.run(time.Second); playersFirst {
				hosts()
			}
			s.run(30 * time.Second)
		}
		var added *actor
		release([]string{"a", "b"}, func() {
			added = s.serve("a", "h2", nil, making(1))
			s.run(500 * time.Millisecond)
			old.SetGroups(s.groups)
		})
		if keys := added.Commons.Keys(""); len(keys) != 1 || keys[0].By != "ann" || !added.Commons.Banned("eve") || added.nicks() != "ann bob" {
			t.Errorf("the new warden has %v and %q", keys, added.nicks())
		}
		bob.saw("a1 appeared")
		release([]string{"b"}, func() {
			added.Close()
			s.kill(added)
			old.SetGroups(s.groups)
		})
		ann.set("k", "again")
		s.run(time.Second)
		bob.saw("a1 vanished", "k=again")
		old.saw("a1 appeared", "a1 vanished", "k=again")
		if s.each = nil; !s.serve("b", "h3", s.kill(old), nil).Commons.Banned("eve") {
			t.Error("what it inherited was not saved")
		}
	}
}

func TestPlayersStayWhenAGroupReplacesTheSteward(t *testing.T) {
	s := newSaga(t, seat.Steward)
	steward, ann, bob := s.serve(seat.Steward, "h1", nil, nil), s.play("ann"), s.play("bob")
	ann.set("k", "ann")
	s.run(time.Second).forget()
	steward.Close()
	s.kill(steward)
	s.groups = []string{"a"}
	host := s.serve("a", "h1", nil, nil)
	for _, a := range []*actor{ann, bob} {
		a.SetGroups(s.groups)
		s.run(2 * time.Second)
	}
	s.run(20 * time.Second)
	host.saw("+ann", "+bob")
	ann.saw("k=")
}

func TestATeleportIsExcusedForThoseWhoFindTheSuccessorLate(t *testing.T) {
	s, host, ann, bob := match(t)
	limit := func(a *actor) {
		making(1)(a)
		s.ok(a.Atlas.SetSpeedLimit(4))
	}
	s.ok(host.Atlas.SetSpeedLimit(4))
	bob.misled = map[string]string{"a": "h1"}
	next := s.serveAfter(time.Second, "h2", s.kill(host), limit)
	s.until("its start", 2*time.Second, func() bool { return next.begun })
	next.Entities.Warp("ann", mgl64.Vec3{60, 0, 0})
	ann.Entities.Move(replica.Avatar("ann"), at(60))
	s.run(4 * tick)
	bob.misled = nil
	bob.follow("a")
	if s.run(time.Second); math.Abs(bob.x(replica.Avatar("ann"))-60) > 0.001 {
		t.Errorf("bob sees ann at %g", bob.x(replica.Avatar("ann")))
	}
}
