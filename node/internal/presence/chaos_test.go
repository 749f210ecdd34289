package presence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

// storm is a world of two hosts and three players, whose clocks are hours apart, and
// who stall, restart and lose links.
type storm struct {
	world
	random  *rand.Rand
	clocks  map[*Member]time.Duration
	stalled map[*Member]time.Duration
}

var stormSeats = []seat.ID{{Node: "na", Group: "a"}, {Node: "nb", Group: "b"}, seat.Player("p"), seat.Player("q"), seat.Player("r")}

// datedPort says when frames came, as a real one does.
type datedPort struct {
	Port
	storm *storm
}

func (p datedPort) Send(to seat.ID, frame []byte) {
	s := p.storm
	port := p.Port.(*loopPort)
	if port.Send(to, frame); port.links[to] != nil && !port.untaken[to] {
		signals := port.links[to].signals
		signals[len(signals)-1].Arrived = time.Unix(0, int64(s.now))
	}
}

func (s *storm) start(i int) {
	if old := s.members[i]; old != nil && s.random.IntN(2) == 0 {
		old.Close()
	} else if old != nil {
		old.cfg.Port.Close()
	}
	self, ahead := stormSeats[i], time.Duration(s.random.Int64N(int64(5*time.Hour)))-s.now
	m, err := New(Config{
		Self: self, Groups: []string{"a", "b"}, Host: func(group string) string { return "n" + group },
		Port: datedPort{s.loop.Port(self), s}, Start: time.Unix(0, int64(-ahead)), Log: func(line string) { s.t.Errorf("%s %s", self, line) },
	}, func(_, _ mgl64.Vec3) bool { return false })
	if err == nil {
		_, err = m.Entities.Make(0, replica.Form{Character: !self.Hosted()}, replica.Motion{})
	}
	if err != nil {
		s.t.Fatal(err)
	}
	m.Commons.Enter(true)
	s.members[i], s.clocks[m] = m, ahead
}

func stormID(s seat.ID) replica.ID {
	if s.Hosted() {
		s.Node = ""
	}
	return replica.ID{Maker: s}
}

func (s *storm) run(d time.Duration) {
	for end := s.now + d; s.now < end; s.now += tick {
		for _, m := range s.members {
			if s.now >= s.stalled[m] {
				m.Absorb(s.now + s.clocks[m])
				m.Entities.Advance(m.now, nil)
				m.Entities.Events()
				m.Commons.Events()
				m.Flush(m.now)
			}
		}
	}
}

// meddle does one random thing. Calls that the state of things forbids may fail.
func (s *storm) meddle() {
	r := s.random
	i, other := r.IntN(len(s.members)), stormSeats[r.IntN(len(stormSeats))]
	m, id := s.members[i], stormID(other)
	switch r.IntN(16) {
	case 0:
		s.start(i)
	case 1, 2:
		m.cfg.Port.Hangup(other)
	case 3:
		s.stalled[m] = s.now + time.Duration(r.Int64N(int64(12*time.Second)))
	case 4:
		m.Commons.Enter(r.IntN(2) == 0)
	case 5, 6, 7:
		_ = m.Entities.Lend(stormID(m.Self()), other.Node)
	case 8:
		_, _ = m.Entities.Return(id), m.Entities.Reclaim(id)
	case 9:
		_ = m.Entities.SetField(id, "f", fmt.Append(nil, r.Int()))
	case 10:
		_ = m.Commons.Set("k", fmt.Append(nil, r.Int()))
	default:
		for _, m := range s.members {
			m.Entities.Move(id, replica.Motion{Position: [3]float64{float64(r.IntN(60))}})
		}
	}
}

func TestAfterAStormAllAgreeAndNobodyWasBlamed(t *testing.T) {
	for seed := range uint64(40) {
		s := &storm{world{t: t, members: make([]*Member, len(stormSeats))}, rand.New(rand.NewPCG(seed, 1)),
			map[*Member]time.Duration{}, map[*Member]time.Duration{}}
		for i := range s.members {
			s.start(i)
		}
		for range 150 {
			s.meddle()
			s.run(time.Duration(s.random.IntN(1<<s.random.IntN(7))) * tick)
		}
		for _, m := range s.members {
			m.Commons.Enter(true)
		}
		s.run(30 * time.Second)
		for _, m := range s.members {
			if len(m.Commons.Players()) != 3 || m.Busy() && !m.cfg.Port.Pending() {
				t.Errorf("%s has %v, and is busy: %v", m.Self(), m.Commons.Players(), m.Busy())
			}
			for _, maker := range s.members {
				id := stormID(maker.Self())
				want, _ := maker.Entities.Get(id)
				got, known := m.Entities.Get(id)
				if !known || got.Owner != want.Owner || got.Motion.Position.Sub(want.Motion.Position).Len() > 0.001 ||
					!slices.Equal(m.Entities.Field(id, "f"), maker.Entities.Field(id, "f")) || !slices.Equal(m.Commons.Get("k"), maker.Commons.Get("k")) {
					t.Errorf("%s has %v (%v) and key %s, and %s has %v and %s", m.Self(), got, known, m.Commons.Get("k"), maker.Self(), want, maker.Commons.Get("k"))
				}
			}
		}
		if t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}
