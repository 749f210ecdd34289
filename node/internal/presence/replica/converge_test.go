package replica

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"paranode/node/internal/presence/replica/reckon"
)

// meddle does one random thing. Calls that the state of things forbids may fail.
func meddle(n *network, hosts, players []*member) {
	r := n.random
	place := func() Motion { return at(float64(r.IntN(400)), 0, float64(r.IntN(8))) }
	m, host, p := n.members[r.IntN(len(n.members))], hosts[r.IntN(len(hosts))], players[r.IntN(len(players))]
	id := ID{host.id.Name(), r.Uint64N(3)}
	if r.IntN(3) == 0 {
		id = Avatar(p.id.Node)
	}
	switch r.IntN(12) {
	case 0, 1:
		_, _ = m.Make(id.Serial, []Form{person, crate}[r.IntN(2)], place())
	case 2:
		m.Remove(id)
	case 3:
		_ = host.Reform(id, Form{Character: r.IntN(2) == 0, Look: fmt.Append(nil, r.Int())})
	case 4:
		_ = m.SetField(id, fmt.Sprint(r.IntN(3)), [][]byte{nil, {}, fmt.Append(nil, r.Int())}[r.IntN(3)])
	case 5:
		_ = host.Lend(id, p.id.Node)
	case 6:
		_, _ = m.Reclaim(id), m.Return(id)
	case 7:
		p.look(place().Position)
	case 8:
		if m != p {
			n.unlink(m, p)
			n.run(time.Duration(r.IntN(3)) * tick)
			n.link(m, p)
		}
	default:
		motion := place()
		motion.Velocity[r.IntN(3)] = float64(r.IntN(3))
		for _, m := range n.members {
			m.Move(id, motion)
		}
	}
}

func TestWhateverHappensAllEndUpAgreeing(t *testing.T) {
	for seed := range uint64(30) {
		n := lossy(t, seed)
		n.lockstep = seed%2 == 0
		hosts := []*member{n.host("a"), n.host("b")}
		players := []*member{n.player("ann", vec{}), n.player("bob", vec{}), n.player("cat", vec{})}
		hosts[0].upload = 1000
		for range 500 {
			meddle(n, hosts, players)
			n.run(time.Duration(n.random.IntN(3)) * tick)
		}
		if !n.lockstep {
			n.run(silence)
		}
		n.settle()
		for _, maker := range n.members {
			for serial := range uint64(3) {
				id := ID{maker.id.Name(), serial}
				for _, m := range n.members {
					if fault := disagreement(maker, m, id); fault != "" {
						t.Fatalf("seed %d: %s, of %v: %s", seed, m.id, id, fault)
					}
				}
			}
		}
	}
}

func disagreement(maker, m *member, id ID) string {
	truth, exists := maker.Get(id)
	got, has := m.Get(id)
	balance := 0
	for _, e := range m.log {
		if e.Entity == id {
			balance += map[EventKind]int{Appeared: 1, Vanished: -1}[e.Kind]
		}
	}
	d := reckon.Distance(truth.Motion.Position, m.focus.Position)
	switch {
	case m == maker:
	case has != (balance == 1):
		return "its events do not add up"
	case has && !exists:
		return "it has outlived the entity"
	case exists && !has && (m.id.Hosted() || !truth.Character || d < defaultRange-2):
		return "it is missing"
	case has && truth.Character && !m.id.Hosted() && truth.Owner != m.id && d > defaultRange*stretch+2:
		return "it is out of range"
	case has && (!got.equal(truth.Form) || got.Owner != truth.Owner || reckon.Distance(got.Motion.Position, truth.Motion.Position) > 0.001):
		return fmt.Sprint(got, " is not ", truth)
	case has && len(m.Fields(id))+len(maker.Fields(id)) > 0 && !reflect.DeepEqual(m.entities[id].fields, maker.entities[id].fields):
		return "its fields differ"
	}
	return ""
}
