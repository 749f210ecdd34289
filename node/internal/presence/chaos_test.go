package presence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

// storm is a world of two groups and three players, on nodes whose calendars differ. They
// stall, restart and lose links, and the groups are killed, moved and forked.
type storm struct {
	*saga
	random *rand.Rand
	// forked says that a group has run twice, since when a thing may have had two owners.
	forked bool
}

var stormGroups, stormPlayers, stormNodes = []string{"a", "b"}, []string{"p", "q", "r"}, []string{"h1", "h2", "h3"}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (s *storm) upTo(d time.Duration) time.Duration { return time.Duration(s.random.Int64N(int64(d))) }

func (s *storm) hostOf(group string) *actor {
	return s.find(seat.ID{Node: s.hosts[group], Group: group})
}

// heal ends a group's fork, if it has one, in favour of the host that the table has.
func (s *storm) heal(group string) {
	for _, a := range slices.Clone(s.actors) {
		if a.Self().Group == group && a != s.hostOf(group) {
			a.Close()
			s.kill(a)
		} else if _, misled := a.misled[group]; misled {
			delete(a.misled, group)
			a.follow(group)
		}
	}
}

// replace gives a group a new start, here or elsewhere.
func (s *storm) replace(group string) {
	s.heal(group)
	r, old, node := s.random, s.hostOf(group), pick(s.random, stormNodes)
	switch how := r.IntN(3); {
	case how == 0:
		s.handOver(old)
	case how == 1 && node != old.Self().Node:
		s.forked = true
		for _, a := range s.actors {
			if a == old || r.IntN(2) == 0 {
				if a.misled == nil {
					a.misled = map[string]string{}
				}
				a.misled[group] = old.Self().Node
			}
		}
	default:
		s.kill(old)
		s.run(2500*time.Millisecond + s.upTo(3*time.Second))
	}
	s.serve(group, node, old.saved, making(0))
}

// meddle does one random thing. Calls that the state of things forbids may fail.
func (s *storm) meddle() {
	r := s.random
	a, other := pick(r, s.actors), pick(r, s.actors).Self()
	id := replica.ID{Maker: other.Name()}
	if !a.begun {
		return
	}
	switch r.IntN(18) {
	case 0:
		if a.Self().Hosted() {
			s.replace(a.Self().Group)
			return
		}
		if r.IntN(2) == 0 {
			a.Close()
		}
		s.kill(a)
		s.play(a.Self().Node)
	case 1, 2:
		a.cfg.Port.Hangup(other)
	case 3:
		a.stalledUntil = s.now + s.upTo(12*time.Second)
	case 4:
		a.Commons.Enter(r.IntN(2) == 0)
	case 5, 6, 7:
		_ = a.Entities.Lend(replica.ID{Maker: a.Self().Name()}, other.Node)
	case 8:
		_, _ = a.Entities.Return(id), a.Entities.Reclaim(id)
	case 9:
		_ = a.Entities.SetField(id, "f", fmt.Append(nil, r.Int()))
	case 10, 11:
		_ = a.Commons.Allow("", commons.AllPlayers)
		_ = a.Commons.Set(pick(r, []string{"j", "k"}), fmt.Append(nil, r.Int()))
	case 12:
		s.heal(pick(r, stormGroups))
	default:
		for _, a := range s.actors {
			a.Entities.Move(id, at(float64(r.IntN(60))))
		}
	}
}

// checkOwners leaves out those who are stalled, who do nothing with what they own.
func (s *storm) checkOwners() {
	for _, group := range stormGroups {
		owners := 0
		for _, a := range s.actors {
			if s.now >= a.stalledUntil && a.owns(thing(group, 0)) {
				owners++
			}
		}
		if owners > 1 && !s.forked {
			s.t.Errorf("at %v the thing of %q has two owners", s.now, group)
		}
	}
}

func (s *storm) checkAgreement() {
	for _, m := range s.actors {
		if len(m.Commons.Players()) != 3 || m.Busy() && !m.cfg.Port.Pending() {
			s.t.Errorf("%s has %v, and is busy: %v", m.Self(), m.Commons.Players(), m.Busy())
		}
		for _, maker := range s.actors {
			id := replica.ID{Maker: maker.Self().Name()}
			want, _ := maker.Entities.Get(id)
			got, known := m.Entities.Get(id)
			if !known || got.Owner != want.Owner || got.Motion.Position.Sub(want.Motion.Position).Len() > 0.001 ||
				!slices.Equal(m.Entities.Field(id, "f"), maker.Entities.Field(id, "f")) {
				s.t.Errorf("%s has %v (%v), and %s has %v", m.Self(), got, known, maker.Self(), want)
			}
		}
		if got, want := fmt.Sprint(m.Commons.Keys("")), fmt.Sprint(s.hostOf("a").Commons.Keys("")); got != want {
			s.t.Errorf("%s has the keys %s, and the warden %s", m.Self(), got, want)
		}
	}
}

func TestAfterAStormAllAgreeAndNobodyWasBlamed(t *testing.T) {
	for seed := range uint64(25) {
		s := &storm{saga: newSaga(t, stormGroups...), random: rand.New(rand.NewPCG(seed, 1))}
		for _, node := range slices.Concat(stormNodes, stormPlayers) {
			s.skews[node] = s.upTo(10 * time.Second)
		}
		for _, group := range stormGroups {
			s.serve(group, pick(s.random, stormNodes), nil, making(0))
		}
		for _, node := range stormPlayers {
			s.play(node)
		}
		s.each = s.checkOwners
		for range 150 {
			s.meddle()
			s.run(time.Duration(s.random.IntN(1<<s.random.IntN(7))) * tick)
		}
		for _, group := range stormGroups {
			s.heal(group)
		}
		for _, a := range s.actors {
			a.Commons.Enter(true)
		}
		s.run(30 * time.Second)
		if s.checkAgreement(); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}
