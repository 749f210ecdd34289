package dis

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

const tick = 25 * time.Millisecond

func settings(site uint16) Settings {
	return Settings{Version: 7, Exercise: 1, Site: site, Application: 1, Origin: monterey, Heartbeat: DefaultHeartbeat, Timeout: DefaultTimeout}
}

// pair is two simulations, of which one sends to the other.
type pair struct {
	t        *testing.T
	from, to *Exercise
	now      time.Duration
	sent     []*pdu.PDU
	cut      bool
	shown    []Outsider
	events   []*Event
}

func newPair(t *testing.T) *pair { return &pair{t: t, from: New(settings(1)), to: New(settings(2))} }

func (p *pair) report(key Key, pose Pose) {
	p.from.Report(key, func() string { return fmt.Sprint(key) }, Identity{}, pose)
}

func (p *pair) run(d time.Duration, step func(seconds float64)) {
	for end := p.now + d; p.now < end; {
		p.now += tick
		p.from.Begin(p.now)
		p.to.Begin(p.now)
		step(p.now.Seconds())
		for _, data := range p.from.End() {
			sent, err := pdu.Decode(data)
			if p.sent = append(p.sent, sent); err != nil {
				p.t.Fatal(err)
			} else if p.cut {
				continue
			}
			if event, _ := p.to.Hear(sent); event != nil {
				p.events = append(p.events, event)
			}
		}
		p.shown = nil
		p.to.Outsiders(func(o *Outsider) {
			if !o.Gone {
				p.shown = append(p.shown, *o)
			}
		})
	}
}

var still = Pose{Rotation: mgl64.QuatIdent()}

func TestWhatGoesAsPredictedSendsOnlyHeartbeats(t *testing.T) {
	p := newPair(t)
	p.run(12*time.Second, func(s float64) {
		p.report(1, Pose{Position: mgl64.Vec3{200 * s, 0, 0}, Velocity: mgl64.Vec3{200, 0, 0}, Rotation: still.Rotation})
	})
	if len(p.sent) != 3 || p.sent[1].Timestamp.Since(p.sent[0].Timestamp).Round(time.Millisecond) != DefaultHeartbeat {
		t.Errorf("sent %d PDUs", len(p.sent))
	}
	near(t, "the outsider", p.shown[0].Position, mgl64.Vec3{2400, 0, 0}, 0.01)
}

func TestATurnIsFollowedWithinTheThresholdsSmoothlyAndWithFewPDUs(t *testing.T) {
	p := newPair(t)
	circle := func(s float64) Pose {
		heading := mgl64.QuatRotate(0.3*s, axisY)
		return Pose{heading.Rotate(mgl64.Vec3{0, 500, 300}), heading.Rotate(mgl64.Vec3{90, 0, 0}), heading.Mul(mgl64.QuatRotate(-1, axisX))}
	}
	var last mgl64.Vec3
	for i := range 800 {
		p.run(tick, func(s float64) { p.report(1, circle(s)) })
		got, want := p.shown[0], circle(p.now.Seconds())
		near(t, "its place", got.Position, want.Position, 1.1*positionThreshold)
		near(t, "its error of rotation", between(got.Rotation, want.Rotation), mgl64.Vec3{}, 1.1*angleThreshold)
		if i > 0 {
			near(t, "its stride", got.Position.Sub(last), want.Velocity.Mul(tick.Seconds()), 0.3)
		}
		last = got.Position
	}
	// Going by velocity alone would take about 70.
	if len(p.sent) > 25 {
		t.Errorf("20 s took %d PDUs", len(p.sent))
	}
}

func TestAnEntityGoesWhenWithdrawnOrSilent(t *testing.T) {
	p := newPair(t)
	both := func(float64) { p.report(1, still); p.report(2, still) }
	first := func(float64) { p.report(1, still) }
	p.run(tick, both)
	if p.run(tick, first); len(p.shown) != 1 || p.sent[2].State.Appearance&pdu.Deactivated == 0 {
		t.Fatalf("%d are shown after one has left", len(p.shown))
	}
	p.cut = true
	if p.run(DefaultTimeout-tick, first); len(p.shown) != 1 {
		t.Fatal("it timed out early")
	}
	if p.run(tick, first); len(p.shown) != 0 {
		t.Fatal("it has not timed out")
	}
	p.cut = false
	if p.run(DefaultHeartbeat, first); len(p.shown) != 1 {
		t.Fatal("it has not come back")
	}
}

func TestAnOvertakenStateIsIgnoredButARestartedSenderIsHeard(t *testing.T) {
	x := New(settings(2))
	for _, c := range []struct {
		stamp   time.Duration
		x, want float64
	}{{time.Minute, 100, 100}, {time.Minute - time.Second, 200, 100}, {time.Minute, 300, 300}, {time.Second, 400, 400}} {
		header := pdu.Header{Exercise: 1, Timestamp: pdu.Stamp(c.stamp)}
		_, _ = x.Hear(&pdu.PDU{Header: header, State: &pdu.EntityState{Location: x.frame.location(mgl64.Vec3{c.x})}})
		near(t, "it", x.inOrder[0].poseAt(0).Position, mgl64.Vec3{c.want}, 1e-6)
	}
}

func TestManyEntitiesAreSpreadOverStepsAndBounded(t *testing.T) {
	p := newPair(t)
	for range MaxEntities / maxStates {
		before := len(p.sent)
		p.run(tick, func(float64) {
			for key := range Key(MaxEntities + 10) {
				p.report(key+1, still)
			}
		})
		if len(p.sent)-before != maxStates {
			t.Fatalf("a step sent %d", len(p.sent)-before)
		}
	}
	if len(p.shown) != MaxEntities {
		t.Errorf("%d have distinct numbers", len(p.shown))
	}
	if _, err := p.to.Hear(&pdu.PDU{Header: pdu.Header{Exercise: 1}, State: &pdu.EntityState{}}); err == nil {
		t.Error("there is room for more")
	}
}

func TestEventsKeepTheirPartiesAndPlaces(t *testing.T) {
	p := newPair(t)
	p.run(tick, func(s float64) {
		p.to.Report(9, func() string { return "target" }, Identity{}, still)
		p.report(1, Pose{Position: mgl64.Vec3{7, 0, 0}, Rotation: mgl64.QuatRotate(math.Pi, axisY)})
		for kind := pdu.KindFire; kind <= pdu.KindCollision; kind++ {
			p.from.Announce(Event{
				Kind: kind, From: Party{Key: 1}, To: Party{ID: p.to.idOf(Party{Key: 9})}, ID: pdu.ID{Number: 5},
				Position: mgl64.Vec3{7, 0, 0}, Velocity: mgl64.Vec3{1, 2, 3},
			})
		}
	})
	if len(p.events) != 3 {
		t.Fatalf("got %d events", len(p.events))
	}
	for _, e := range p.events {
		if e.From != (Party{ID: p.sent[0].State.ID}) || e.To.Key != 9 || e.ID.String() != "1:1:5" {
			t.Errorf("got %+v", e)
		}
		near(t, "the place", e.Position, mgl64.Vec3{7, 0, 0}, 1e-6)
		near(t, "the velocity", e.Velocity, mgl64.Vec3{1, 2, 3}, 1e-6)
	}
}
