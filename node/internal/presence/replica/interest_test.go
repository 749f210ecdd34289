package replica

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"
)

func TestCharactersGoAsFarAsRangeAndThingsToTheHorizon(t *testing.T) {
	n, host, ann := pair(t)
	near, far := host.make(1, person, at(140, 0, 0)), host.make(2, person, at(400, 0, 0))
	thing, beyond := host.make(3, crate, at(900, 0, 0)), host.make(4, crate, at(1200, 0, 0))
	host.make(5, person, at(404, 0, 0))
	host.make(6, person, at(1300, 0, 0))
	other := n.host("b")
	n.settle()
	if !ann.has(near) || ann.has(far) || !ann.has(thing) || ann.has(beyond) || other.Stats().Ghosts != 6 {
		t.Error(ann.log, other.log)
	}
	if got := ann.Crowds(); len(got) != 1 || got[0] != (Crowd{vec{402, 0, 0}, 3, 2}) || ann.count(CrowdsChanged) != 1 {
		t.Error(got)
	}
	ann.look(vec{-15, 0, 0})
	if n.settle(); !ann.has(near) {
		t.Error("it went as soon as it was out of range")
	}
	ann.look(vec{402, 0, 0})
	if n.settle(); ann.has(near) || !ann.has(far) || !ann.has(beyond) || len(ann.Crowds()) != 2 {
		t.Error(ann.log, ann.Crowds())
	}
}

func TestCrowdsAreFewAndCountEveryone(t *testing.T) {
	n := newNetwork(t, 1)
	n.introducing = true
	host, ann := n.host("a"), n.player("ann", vec{})
	n.player("bob", vec{500, 0, 0}).make(0, person, at(500, 0, 0))
	for i := range 3600 {
		host.make(uint64(i), person, at(float64(i%60-30)*20, 0, float64(i/60-30)*20))
	}
	n.run(3 * time.Second)
	total := ann.Stats().Ghosts
	for _, c := range ann.Crowds() {
		total += c.Count
	}
	if total != 3601 || len(ann.Crowds()) > maxCrowds {
		t.Errorf("%d in all, with %d crowds", total, len(ann.Crowds()))
	}
}

func TestUpdatesAreCoarserFarAway(t *testing.T) {
	n, host, ann := pair(t)
	far := n.player("far", vec{600, 0, 0})
	drive(n, host, ann, host.make(1, crate, at(0, 0, 0)), 10*time.Second, func(s float64) Motion {
		return Motion{Position: vec{3 * math.Sin(2*s), 0, 0}, Velocity: vec{6 * math.Cos(2*s), 0, 0}, Rotation: facing(0)}
	})
	if near, far := ann.Stats().Received, far.Stats().Received; far == 0 || near < 4*far {
		t.Errorf("%d updates near and %d far", near, far)
	}
}

// strips are locales 20 m wide, each the neighbour of the next.
type strips struct{}

func (strips) LocaleAt(p vec) Locale   { return Locale(math.Floor(p[0] / 20)) }
func (strips) Adjoin(a, b Locale) bool { return a-b <= 1 && b-a <= 1 }
func (strips) Blocked(_, _ vec) bool   { return false }

func TestNothingComesFromALocaleThatDoesNotAdjoin(t *testing.T) {
	n := newNetwork(t, 1)
	n.terrain, n.introducing = strips{}, true
	host, ann, bob := n.host("a"), n.player("ann", vec{10, 0, 0}), n.player("bob", vec{50, 0, 0})
	bob.make(0, person, at(50, 0, 0))
	next, third := host.make(1, crate, at(30, 0, 0)), host.make(2, crate, at(50, 0, 0))
	host.make(3, person, at(300, 0, 0))
	if n.settle(); !ann.has(next) || ann.has(third) || len(ann.Company())+len(ann.Crowds()) > 0 {
		t.Error(ann.log, ann.Company())
	}
}

func TestNothingIsSentOfWhatWallsHide(t *testing.T) {
	n := newNetwork(t, 1)
	n.terrain = &rooms{side: 20}
	host, ann := n.host("a"), n.player("ann", vec{19, 0, 10})
	behind, touching := host.addWalker(1, vec{25, 0, 1}, 10).id, host.make(2, crate, at(21, 0, 10))
	if n.measure(10*time.Second, nil); ann.has(behind) || !ann.has(touching) || ann.Stats().Received > 0 {
		t.Error(ann.log, ann.Stats())
	}
	ann.SetFocus(Focus{vec{19, 0, 10}, vec{24, 3, 10}})
	n.until(time.Second, "the eye sees it", func() bool { return ann.has(behind) })
	ann.look(vec{19, 0, 10})
	n.until(4*time.Second, "it goes again", func() bool { return !ann.has(behind) })
	host.SetRules(Rules{NoWalls: true})
	n.until(time.Second, "walls do not count", func() bool { return ann.has(behind) })
}

func TestWhatWalksPastADoorIsThereBeforeItShows(t *testing.T) {
	for _, hosted := range []bool{true, false} {
		n := newNetwork(t, 1)
		walls := &rooms{side: 20, door: 1.5}
		n.terrain = walls
		owner, ann := n.host("a"), n.player("ann", vec{10, 0, 14})
		if !hosted {
			owner = n.player("bob", vec{24, 0, 1})
		}
		id, z := owner.make(0, person, at(24, 0, 1)), 1.0
		n.run(time.Second)
		owner.step = func() {
			z += 0.1
			owner.Move(id, Motion{Position: vec{24, 0, z}, Velocity: vec{0, 0, 4}, Rotation: facing(0)})
			if owner.look(vec{24, 0, z}); z < 5 == ann.has(id) && (z < 5 || !walls.Blocked(vec{10, 0, 14}, vec{24, 0, z})) {
				t.Fatalf("at %.1f it is held: %v", z, ann.has(id))
			}
		}
		if n.run(4500 * time.Millisecond); ann.count(Appeared) != 1 {
			t.Error(ann.log)
		}
	}
}

func TestRaysAreRationed(t *testing.T) {
	n := newNetwork(t, 1)
	walls := &rooms{side: 10}
	n.terrain = walls
	host, ann := n.host("a"), n.player("ann", vec{5, 0, 5})
	for i := range 5000 {
		host.make(uint64(i), crate, at(float64(i%70), 0, float64(i/70)))
	}
	n.each = func(*member) {
		if walls.rays > raysPerTick+16 {
			t.Fatalf("%d rays in a tick", walls.rays)
		}
		walls.rays = 0
	}
	if n.until(2*time.Second, "caught up", func() bool { return ann.CaughtUp(host.id) }); ann.Stats().Ghosts > 200 {
		t.Errorf("%d ghosts", ann.Stats().Ghosts)
	}
}

func TestTheWardenIntroducesThoseInRange(t *testing.T) {
	n := newNetwork(t, 1)
	n.introducing = true
	host, ann, bob := n.host("a"), n.player("ann", vec{}), n.player("bob", vec{100, 0, 0})
	together := func() bool {
		n.run(time.Second)
		if len(ann.Company()) != len(bob.Company()) {
			t.Fatal("only one was introduced")
		}
		return slices.Contains(ann.Company(), bob.id)
	}
	if together() {
		t.Error("two onlookers were introduced")
	}
	ann.make(0, person, at(0, 0, 0))
	for _, c := range []struct {
		x    float64
		want bool
	}{{100, true}, {170, true}, {400, false}, {170, false}, {600, false}} {
		if bob.look(vec{c.x, 0, 0}); together() != c.want {
			t.Errorf("at %v: %v", c.x, !c.want)
		}
	}
	host.must(host.Lend(host.make(1, crate, at(590, 0, 0)), ann.id.Node))
	if !together() {
		t.Error("what a player has borrowed does not count")
	}
	n.unlink(host, ann)
	if n.run(20 * time.Second); len(ann.Company()) != 1 {
		t.Error("company changed with no warden")
	}
}

func TestCompanyIsCappedAndMutual(t *testing.T) {
	n := newNetwork(t, 1)
	host := n.host("a")
	var players []*member
	for i := range 200 {
		p, where := n.add(Avatar(fmt.Sprint("p", i)).Maker), at(float64(i%14), 0, float64(i/14))
		p.make(0, person, where)
		n.link(host, p)
		players = append(players, p)
	}
	n.run(2 * time.Second)
	for _, p := range players {
		if len(p.company) > maxCompany || len(p.company) < companySize/2 {
			t.Fatalf("%s has %d", p.id, len(p.company))
		}
		for _, other := range p.company {
			if !slices.Contains(n.seats[other].company, p.id) {
				t.Fatalf("%s has %s, and not the other way", p.id, other)
			}
		}
	}
}

func TestAGhostJustOutOfSightDoesNotStrayThroughTheWall(t *testing.T) {
	n := newNetwork(t, 1)
	n.terrain = &rooms{side: 10, door: 1.5}
	host, ann := n.host("a"), n.player("ann", vec{4, 0, 6})
	id, deepest := host.addWalker(1, vec{10.8, 0, 2}, 7).id, math.Inf(1)
	n.each = func(*member) {
		if ann.has(id) && !n.terrain.Blocked(ann.focus.Eye, ann.where(id)) {
			deepest = min(deepest, ann.where(id)[0])
		}
	}
	if n.run(2 * time.Minute); deepest < 9.7 || ann.count(Vanished) == 0 {
		t.Errorf("it came to x = %.2f, and went %d times", deepest, ann.count(Vanished))
	}
}
