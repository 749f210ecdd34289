package solo

import (
	"errors"
	"time"

	"paranode/node/internal/mail"
	"paranode/node/internal/stage"
	"paranode/npl"
)

// member is one group of a run, and its Router.
type member struct {
	run   *run
	self  npl.Endpoint
	group *npl.Group
	stage *stage.Stage

	inbox []delivery
	// queued counts the bytes in the inbox, to push back as the mesh does.
	queued map[lane]int
	bytes  int
	// returned is mail that it sent to a node or a group that is not here.
	returned []npl.Letter
}

type delivery struct {
	from   *member
	letter npl.Letter
}

type lane struct {
	from   *member
	neuron string
}

func (m *member) next() (time.Duration, bool) {
	if len(m.inbox) > 0 || len(m.returned) > 0 {
		return 0, true
	}
	return m.group.Next()
}

func (m *member) deliver() {
	for _, l := range m.returned {
		m.group.Bounce(l, npl.Unreachable, "a run has no other nodes")
	}
	inbox := m.inbox
	m.inbox, m.returned = nil, nil
	held := map[*member]bool{}
	for _, d := range inbox {
		from := npl.Sender{Endpoint: d.from.self, Hosted: d.from.self.Group != npl.PlayerGroup}
		if held[d.from] || m.group.Receive(from, []npl.Letter{d.letter}) == 0 {
			held[d.from] = true
			m.inbox = append(m.inbox, d)
		} else {
			m.queued[lane{d.from, d.letter.To}] -= mail.Cost(d.letter)
			m.bytes -= mail.Cost(d.letter)
		}
	}
}

func (m *member) Send(to npl.Endpoint, l npl.Letter) bool {
	if to.Node == "" {
		to.Node = m.run.node
	}
	for _, target := range m.run.members {
		if target.self != to {
			continue
		}
		if target.queued[lane{m, l.To}] >= mail.MaxNeuronBytes || target.bytes >= mail.MaxBoxBytes {
			return false
		}
		target.queued[lane{m, l.To}] += mail.Cost(l)
		target.bytes += mail.Cost(l)
		target.inbox = append(target.inbox, delivery{m, l})
		return true
	}
	l.Body = nil
	m.returned = append(m.returned, l)
	return true
}

func (*member) Recall(npl.Endpoint, uint64) bool { return false }

func (*member) Namespace(id string, _ bool) (*npl.Namespace, error) {
	return nil, errors.New("cannot resolve " + id + ": a run has no network: publish and play the world instead")
}
