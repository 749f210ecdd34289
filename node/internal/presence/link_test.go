package presence

import (
	"context"
	"fmt"
	"runtime/pprof"
	"slices"
	"testing"
	"time"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

func (w *world) run(d time.Duration) {
	end := w.now + d
	w.until("the wait's end", d+tick, func() bool { return w.now >= end })
}

// met is a warden and two players who see each other.
func met(t *testing.T) (w *world, host, ann, bob *Member) {
	w = &world{t: t}
	host, ann, bob = w.add(server), w.player("ann", 0), w.player("bob", 5)
	w.until("seeing each other", 2*time.Second, func() bool { return sees(ann, "bob") && sees(bob, "ann") })
	return w, host, ann, bob
}

func TestAPlayerWhoIsDroppedAndAdmittedAgainIsSeenAgain(t *testing.T) {
	w, _, ann, bob := met(t)
	ann.cfg.Host = func(string) string { return "" }
	ann.cfg.Port.Hangup(server)
	w.until("being dropped", 10*time.Second, func() bool { return !bob.Commons.Admits("ann") })
	bob.Entities.Forget(w.now, "ann")
	ann.cfg.Host = bob.cfg.Host
	w.until("seeing each other", 4*time.Second, func() bool { return sees(ann, "bob") && sees(bob, "ann") })
	if w.run(10 * time.Second); len(w.logged) > 0 {
		t.Errorf("logged %q", w.logged)
	}
}

func TestAFullAvatarMayComeBeforeItsAdmission(t *testing.T) {
	w := &world{t: t}
	host, ann := w.add(server), w.player("ann", 0)
	for i := range replica.MaxFields {
		if err := ann.Entities.SetField(replica.Avatar("ann"), fmt.Sprint(i), make([]byte, replica.MaxFieldValue)); err != nil {
			t.Fatal(err)
		}
	}
	w.until("being seen", 4*tick, func() bool { return sees(host, "ann") })
}

func TestStrangersCannotMakeAMemberHoard(t *testing.T) {
	w := &world{t: t}
	host, frame := w.add(server), append([]byte{forEntities}, make([]byte, 60<<10)...)
	for i := range 1000 {
		port := w.loop.Port(seat.Player(fmt.Sprint(i)))
		port.Dial(server)
		port.Take()
		port.Send(server, frame)
	}
	host.Absorb(w.now)
	held := 0
	for _, l := range host.order {
		held += l.heldBytes
	}
	if held < 4<<20 || held > 16<<20 {
		t.Errorf("%d bytes are held", held)
	}
}

func TestAnOnlookersAvatarIsNotSeen(t *testing.T) {
	w, host, ann, bob := met(t)
	ann.Commons.Enter(false)
	w.until("vanishing", time.Second, func() bool { return !sees(host, "ann") && !sees(bob, "ann") })
	place(ann, 1)
	if w.run(time.Second); sees(host, "ann") || sees(bob, "ann") || !sees(ann, "bob") {
		t.Error("the onlooker is seen, or does not see")
	}
	ann.Commons.Enter(true)
	w.until("appearing", time.Second, func() bool { return sees(host, "ann") && sees(bob, "ann") })
}

func TestAPeerThatKeepsLinkingIsPutOff(t *testing.T) {
	w, _, ann, bob := met(t)
	w.members = slices.DeleteFunc(w.members, func(m *Member) bool { return m == ann })
	taken := 0
	for range 200 {
		ann.cfg.Port.Hangup(bob.Self())
		ann.cfg.Port.Dial(bob.Self())
		if w.run(tick); linked(bob, ann.Self()) {
			taken++
		}
	}
	if taken > 25 {
		t.Errorf("%d links were taken in 5 s", taken)
	}
}

func TestAGroupHasOneHostAtATime(t *testing.T) {
	w, host, ann, _ := met(t)
	id, err := host.Entities.Make(1, replica.Form{}, replica.Motion{})
	if err != nil {
		t.Fatal(err)
	}
	other := w.loop.Port(seat.ID{Node: "other", Group: server.Group})
	other.Dial(ann.Self())
	w.run(tick)
	other.Close()
	w.until("hearing the first again", 2*time.Second, func() bool { _, known := ann.Entities.Get(id); return known })
}

func TestAHostTicksUntilItsLastPlayerIsKnownToHaveLeft(t *testing.T) {
	w := &world{t: t}
	host, ann := w.add(server), w.player("ann", 0)
	w.run(time.Minute)
	ann.cfg.Port.Close()
	w.members = w.members[:1]
	if w.until("falling idle", time.Minute, func() bool { return !host.Linked() }); host.Commons.Admits("ann") || sees(host, "ann") {
		t.Error("it fell idle with a player who has gone")
	}
}

// counter counts dials.
type counter struct {
	Port
	dials int
}

func (c *counter) Dial(to seat.ID) { c.dials++; c.Port.Dial(to) }

func TestAWardenCannotMakeAPlayerCallEveryone(t *testing.T) {
	w := &world{t: t}
	warden, ann := w.loop.Port(server), w.player("ann", 0)
	port := &counter{Port: ann.cfg.Port}
	ann.cfg.Port = port
	for round := range 200 {
		w.run(tick)
		warden.Take()
		frame := []byte{forEntities, 0, 17, 2, 0, 0} // a new company
		for i := range 300 {
			frame = fmt.Appendf(append(frame, 17, 8, 1, 6), "%03d%03d", round, i)
		}
		warden.Send(ann.Self(), frame)
	}
	if port.dials < 300 || port.dials > 1000 || len(w.logged) > 0 {
		t.Errorf("%d calls in 5 s, and logged %q", port.dials, w.logged)
	}
}

func TestInLockstepAChangeOfLocalesIsWork(t *testing.T) {
	w := &world{t: t, lockstep: true}
	host, ann := w.add(server), w.player("ann", 0)
	id, err := host.Entities.Make(1, replica.Form{}, replica.Motion{Position: [3]float64{20, 0, 0}})
	if err != nil {
		t.Fatal(err)
	}
	idle := func() bool { return !host.Busy() && !ann.Busy() }
	w.until("falling idle", time.Second, idle)
	if _, known := ann.Entities.Get(id); !known {
		t.Fatal("it was never seen")
	}
	if err := host.Atlas.SetLocale("vault", [3]float64{15, 0, -5}, [3]float64{25, 5, 5}, nil); err != nil {
		t.Fatal(err)
	}
	w.until("falling idle", time.Second, idle)
	if _, known := ann.Entities.Get(id); known {
		t.Error("it is still seen")
	}
}

// BenchmarkTick times a warden whose players, 150 m apart, stand still or all walk.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct {
		players int
		speed   float64
	}{{0, 0}, {1024, 0}, {1024, 4}} {
		b.Run(fmt.Sprint(c.players, "at", c.speed), func(b *testing.B) {
			w := &world{t: b}
			host := w.add(server)
			for i := range c.players {
				p := w.player(fmt.Sprint("p", i), 0)
				p.cfg.Port = &hostsOnly{p.cfg.Port}
			}
			var spent time.Duration
			step := func() {
				for i, p := range w.members[1:] {
					at := [3]float64{float64(i%32*150) + c.speed*w.now.Seconds(), 0, float64(i / 32 * 150)}
					p.Entities.Move(replica.Avatar(p.Self().Node), replica.Motion{Position: at, Velocity: [3]float64{c.speed}})
					p.Entities.SetFocus(replica.Focus{Position: at, Eye: at})
					w.tick(p)
				}
				start := time.Now()
				pprof.Do(b.Context(), pprof.Labels("member", "warden"), func(context.Context) { w.tick(host) })
				spent, w.now = spent+time.Since(start), w.now+tick
			}
			for range 120 {
				step()
			}
			for spent = 0; b.Loop(); {
				step()
			}
			b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
		})
	}
}

type hostsOnly struct{ Port }

func (p hostsOnly) Dial(to seat.ID) {
	if to.Hosted() {
		p.Port.Dial(to)
	}
}
