package solo

import (
	"errors"
	"slices"
	"time"

	"paranode/node/internal/mail"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
)

// member is one group of a run, and its Router.
type member struct {
	run   *run
	self  npl.Endpoint
	group *npl.Group
	stage *stage.Stage

	// inbox has a channel for each member that has written, as the mesh does.
	inbox []*channel
	// returned is mail that it sent to a node or a group that is not here.
	returned []npl.Letter
	// sent counts the bytes that it has waiting in all inboxes.
	sent int
	// ticked says that it has had a tick.
	ticked bool
	// input is for its next tick.
	input world.Input
}

type channel struct {
	from    *member
	letters []npl.Letter
	// queued counts the bytes for each neuron.
	queued map[string]int
}

func (m *member) next() (time.Duration, bool) {
	if len(m.returned) > 0 || slices.ContainsFunc(m.inbox, func(c *channel) bool { return len(c.letters) > 0 }) {
		return 0, true
	}
	return m.group.Next()
}

// restless reports whether a tick may do anything.
func (m *member) restless() bool {
	watched := !m.ticked && slices.ContainsFunc(m.run.members, func(other *member) bool { return other.stage.Used() })
	return watched || m.stage.Moving()
}

func (m *member) deliver() {
	for _, l := range m.returned {
		m.group.Bounce(l, npl.Unreachable, m.run.absence())
	}
	m.returned = nil
	for _, c := range m.inbox {
		taken := m.group.Receive(npl.Sender{Endpoint: c.from.self, Hosted: c.from.self.Group != npl.PlayerGroup}, c.letters)
		for _, l := range c.letters[:taken] {
			c.queued[l.To] -= mail.Cost(l)
			c.from.sent -= mail.Cost(l)
		}
		clear(c.letters[:taken])
		c.letters = c.letters[taken:]
	}
}

// turnBack returns the letters that will not be read.
func (c *channel) turnBack() {
	for _, l := range c.letters {
		c.from.sent -= mail.Cost(l)
		c.from.turnBack(l)
	}
}

func (m *member) turnBack(l npl.Letter) {
	l.Body = nil
	m.returned = append(m.returned, l)
}

func (r *run) absence() string {
	if r.driven {
		return "that node is not playing"
	}
	return "a run has no other nodes"
}

func (m *member) Send(to npl.Endpoint, l npl.Letter) bool {
	if to.Node == "" {
		to.Node = m.run.node
	}
	at := slices.IndexFunc(m.run.members, func(target *member) bool { return target.self == to })
	if at < 0 {
		m.turnBack(l)
		return true
	}
	c := m.run.members[at].channelFrom(m)
	if c.queued[l.To] >= mail.MaxNeuronBytes || m.sent >= mail.MaxBoxBytes {
		return false
	}
	c.queued[l.To] += mail.Cost(l)
	m.sent += mail.Cost(l)
	c.letters = append(c.letters, l)
	return true
}

func (m *member) channelFrom(sender *member) *channel {
	if at := slices.IndexFunc(m.inbox, func(c *channel) bool { return c.from == sender }); at >= 0 {
		return m.inbox[at]
	}
	c := &channel{from: sender, queued: map[string]int{}}
	m.inbox = append(m.inbox, c)
	return c
}

func (*member) Recall(npl.Endpoint, uint64) bool { return false }

func (m *member) Namespace(id string, _ bool) (*npl.Namespace, error) {
	if m.run.stranded != nil {
		m.run.stranded()
	}
	return nil, errors.New("cannot resolve " + id + ": a run has no network: publish and play the world instead")
}
