package presence

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

const tick = 25 * time.Millisecond

var server = seat.ID{Node: "host", Group: "server"}

// world is some members on one clock.
type world struct {
	t        testing.TB
	lockstep bool
	loop     Loop
	now      time.Duration
	members  []*Member
	logged   []string
}

func (w *world) add(self seat.ID) *Member {
	m, err := New(Config{
		Self: self, World: "w", Groups: []string{server.Group}, Host: func(string) string { return server.Node },
		Lockstep: w.lockstep, Port: w.loop.Port(self), Log: func(line string) { w.logged = append(w.logged, line) },
	}, func(_, _ mgl64.Vec3) bool { return false })
	if err != nil {
		w.t.Fatal(err)
	}
	w.members = append(w.members, m)
	return m
}

func (w *world) player(node string, x float64) *Member {
	m := w.add(seat.Player(node))
	if _, err := m.Entities.Make(0, replica.Form{Character: true}, replica.Motion{Rotation: mgl64.QuatIdent()}); err != nil {
		w.t.Fatal(err)
	}
	m.Commons.Enter(true)
	place(m, x)
	return m
}

func place(m *Member, x float64) {
	at := mgl64.Vec3{x, 0, 0}
	m.Entities.Move(replica.Avatar(m.Self().Node), replica.Motion{Position: at, Rotation: mgl64.QuatIdent()})
	m.Entities.SetFocus(replica.Focus{Position: at, Eye: at})
}

func (w *world) until(what string, within time.Duration, done func() bool) {
	w.t.Helper()
	for end := w.now + within; !done(); w.now += tick {
		if w.now > end {
			w.t.Fatalf("%s did not happen within %v", what, within)
		}
		for _, m := range w.members {
			w.tick(m)
		}
	}
}

func (w *world) tick(m *Member) {
	m.Absorb(w.now)
	m.Entities.Advance(w.now, func(replica.ID, replica.Motion) {})
	m.Entities.Events()
	m.Commons.Events()
	m.Flush(w.now)
}

func linked(m *Member, peer seat.ID) bool { return m.links[peer] != nil && m.links[peer].state == up }

func sees(m *Member, node string) bool {
	_, known := m.Entities.Get(replica.Avatar(node))
	return known
}

func TestPlayersLinkWhileTheyAreNearAndLetGoAfterwards(t *testing.T) {
	w := &world{t: t}
	w.add(server)
	ann, bob, cy := w.player("ann", 0), w.player("bob", 5), w.player("cy", 5000)
	w.until("seeing each other", 2*time.Second, func() bool { return sees(ann, "bob") && sees(bob, "ann") && cy.Ready() })
	if linked(ann, cy.Self()) {
		t.Error("players 5 km apart are linked")
	}
	place(bob, 5000)
	w.until("the change of company", 2*linger+5*time.Second, func() bool { return sees(cy, "bob") && len(ann.links) == 1 })
}

func TestAPlayerStartsWithoutItsHostAndJoinsWhenThatComes(t *testing.T) {
	w := &world{t: t}
	ann := w.player("ann", 0)
	w.until("giving up waiting", 2*tick, ann.Ready)
	w.until("a minute", time.Hour, func() bool { return w.now > time.Minute })
	host := w.add(server)
	w.until("joining", lastRetry+time.Second, func() bool { return sees(host, "ann") && len(host.Commons.Players()) == 1 })
}

func TestOneWhomTheWardenNeverAdmittedIsNotSeenAndIsHungUpOn(t *testing.T) {
	w := &world{t: t}
	w.add(server)
	ann, stranger := w.player("ann", 0), w.player("eve", 0)
	stranger.cfg.Host = func(string) string { return "" }
	stranger.cfg.Port.Dial(ann.Self())
	w.until("the call", time.Second, func() bool { return linked(ann, stranger.Self()) })
	w.until("hanging up", admissionTime+time.Second, func() bool {
		if sees(ann, "eve") || sees(stranger, "ann") {
			t.Fatal("an avatar passed")
		}
		return !linked(ann, stranger.Self())
	})
}

func TestAPeerThatBreaksTheProtocolIsNamedButALaterVersionsFrameIsSkipped(t *testing.T) {
	w := &world{t: t}
	host, ann := w.add(server), w.player("ann", 0)
	w.until("joining", time.Second, ann.Ready)
	ann.cfg.Port.Send(server, []byte{200, 1, 2})
	if host.Absorb(w.now); !linked(host, ann.Self()) {
		t.Fatal("an unknown frame ended the link")
	}
	ann.cfg.Port.Send(server, []byte{forAtlas, 0xa0})
	if host.Absorb(w.now); linked(host, ann.Self()) || !strings.HasPrefix(strings.Join(w.logged, "\n"), "hung up on the player ann: ") {
		t.Errorf("logged %q", w.logged)
	}
}
