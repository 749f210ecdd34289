package replica

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

func TestPastTheBudgetDistantThingsSufferFirstAndNoneStarves(t *testing.T) {
	n := newNetwork(t, 1)
	n.rules = Rules{Detail: 500}
	host, ann := n.host("a"), n.player("ann", vec{5, 0, 5})
	local := n.join(n.add(seat.Player(host.id.Node)))
	for serial := range uint64(300) {
		corner := vec{300, 0, 0}
		if serial < 10 {
			corner = vec{}
		}
		host.addWalker(serial, corner, 10)
	}
	n.run(2 * time.Second)
	host.upload = 2000
	n.run(2 * time.Second)
	var near, far, free accuracy
	host.pipes[ann.id].bytes = 0
	n.each = func(m *member) {
		switch m {
		case ann:
			near.sample(m, host.walkers[:10])
			far.sample(m, host.walkers[10:])
		case local:
			free.sample(m, host.walkers)
		}
	}
	n.run(10 * time.Second)
	t.Log(near.percent(), far.percent(), free.percent())
	if bytes := host.pipes[ann.id].bytes; bytes > 21_000 || near.percent() < 80 || near.percent() < far.percent()+20 || free.percent() < 99 {
		t.Errorf("%d bytes", bytes)
	}
	for _, v := range host.links[ann.id].viewList {
		if host.now-v.sentAt > 10*time.Second {
			t.Fatalf("%v has starved", v.entity.id)
		}
	}
}

// weak gives a walking player whose upload cannot serve the 24 who watch it.
func weak(t *testing.T) (n *network, host, ann *member, others []*member, closeness func() float64) {
	n = newNetwork(t, 1)
	host, ann = n.host("a"), n.player("ann", vec{})
	ann.addWalker(0, vec{}, 20)
	for i := range 24 {
		others = append(others, n.player(fmt.Sprint("p", i), vec{10, 0, 10}))
	}
	n.run(time.Second)
	ann.upload = 1500
	return n, host, ann, others, func() float64 {
		var a accuracy
		n.measure(10*time.Second, func(m *member) {
			if !m.paused {
				a.sample(m, ann.walkers)
			}
		})
		return a.percent()
	}
}

func TestAWellConnectedPeerReflectsForAWeakOne(t *testing.T) {
	n, host, ann, others, closeness := weak(t)
	reflected := closeness()
	if ann.relay.via == nil {
		t.Fatal("no reflector was chosen")
	}
	// How often the walker turns is up to chance.
	toEach, toHost := n.seats[ann.relay.via.peer].Stats().Reflected/int64(len(others)-1), host.Stats().Received
	if toEach < 5 || toHost < toEach*2/3 {
		t.Fatalf("%d updates were reflected to each, and the host had %d", toEach, toHost)
	}
	_, _, alone, _, closeness := weak(t)
	alone.cfg.Signer = nil
	direct := closeness()
	// The extra hop more than doubles the latency, which costs a few points.
	if t.Log(reflected, direct); reflected < 88 || direct > reflected-20 {
		t.Fail()
	}
}

func TestASilentReflectorIsDropped(t *testing.T) {
	n, _, ann, _, closeness := weak(t)
	n.until(10*time.Second, "one is chosen", func() bool { return ann.relay.via != nil })
	first := n.seats[ann.relay.via.peer]
	first.paused = true
	n.until(10*time.Second, "another is", func() bool { return ann.relay.via != nil && ann.relay.via.peer != first.id })
	if percent := closeness(); percent < 90 {
		t.Errorf("%.1f%% close", percent)
	}
}

func TestAReflectorKeepsToItsOwnBudget(t *testing.T) {
	n, _, ann, _, _ := weak(t)
	n.until(10*time.Second, "one is chosen", func() bool { return ann.relay.via != nil })
	first := n.seats[ann.relay.via.peer]
	first.upload = 1000
	n.run(10 * time.Second)
	if first.Stats().Reflected > 60 || ann.relay.via == nil || ann.relay.via.peer == first.id {
		t.Error(first.Stats())
	}
}

func TestAReflectorCannotForgeOrReplay(t *testing.T) {
	n, _, ann, others, _ := weak(t)
	ann.walkers = nil
	n.settle()
	liar, victim, id := others[0], others[1], Avatar(ann.id.Node)
	pass := func(x float64, age time.Duration, key signer, world string, session uint64) bool {
		n.run(tick)
		course := ann.avatar.watch.Course
		course.Position[0] = x
		update := wire.Buffer(nil).Uint(uint64((ann.now - age).Milliseconds())).Text("").Uint(0).Uint(0).Course(&course, true)
		signature := key.Sign(New(Config{World: world}).signable(session, update))
		liar.links[victim.id].post(recReflected, wire.Buffer(nil).Text(ann.id.Node).Bytes(update).Bytes(signature))
		n.run(200 * time.Millisecond)
		return victim.where(id)[0] == x
	}
	key, session := signer(ann.id.Node), ann.relay.session
	n.run(5 * time.Second)
	if pass(31, 0, signer(liar.id.Node), "w", session) || pass(32, 0, key, "other", session) ||
		pass(33, 0, key, "w", session+1) || pass(34, 3*time.Second, key, "w", session) {
		t.Error("a false update was taken")
	}
	if !pass(35, 0, key, "w", session) || pass(36, time.Second, key, "w", session) || victim.Stats().Refused != 5 {
		t.Error("only the true and newest update should be taken", victim.Stats())
	}
}

func TestWhatIsLentIsStillReflectedUnderTheGroupsNextHost(t *testing.T) {
	n, host, ann, others, _ := weak(t)
	saved := map[string][]byte{}
	host.must(host.Restore(maps.All(saved), 0))
	host.Begin()
	id := host.make(1, person, at(5, 0, 5))
	host.must(host.Lend(id, ann.id.Node))
	ann.walkers[0].id = id
	host.Checkpoint(func(key string, value []byte) { saved[key] = value })
	n.run(4 * time.Second)

	host.paused = true
	n.run(2 * time.Second)
	next := n.add(seat.ID{Node: "next", Group: "a"})
	next.must(next.Restore(maps.All(saved), 100))
	next.tickOnce()
	next.make(1, person, at(5, 0, 5))
	next.Begin()
	for _, p := range append(others, ann) {
		n.unlink(p, host)
		n.link(p, next)
	}
	n.run(lease)
	reflector := n.seats[ann.relay.via.peer]
	before, refused := reflector.Stats().Reflected, others[23].Stats().Refused
	n.run(5 * time.Second)
	if !ann.owns(id) || reflector.Stats().Reflected == before || others[23].Stats().Refused > refused || others[23].count(Vanished) > 0 {
		t.Errorf("ann owns it: %v; the reflector has %v, and a watcher %v", ann.owns(id), reflector.Stats(), others[23].Stats())
	}
}
