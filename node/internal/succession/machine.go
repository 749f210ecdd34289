package succession

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
)

// ErrPinned refuses a command to move a pinned group.
var ErrPinned = errors.New("it is pinned: to move it, change its hosts in the manifest and publish")

type role uint8

const (
	waiting role = iota
	running
	stopping
)

// Machine is one node's part in the succession of one group. Its time begins at zero.
type Machine struct {
	self   peer.ID
	place  hosting.Placement
	memory Memory
	now    time.Duration
	role   role
	// mark is the state on disk, and use the seconds for which it has been in use.
	mark ledger.Mark
	use  uint64
	// counted is the end of the last second that was added to use.
	counted time.Duration

	ready, leaving, left, inherited bool
	// granted says that the tenure has just been won, so the group starts with no election.
	granted bool
	// steady says that the group has run without a break since a standby last kept up.
	steady bool
	// rearranged says that the manifest has changed its order of preference.
	rearranged bool

	company
	// following is the last plan's source.
	source, following, backs peer.ID
	// heir is who the holder is handing the group to, and ordered who a command named.
	heir, ordered peer.ID
	// led is when a host was last heard, and woke when this node last began to listen.
	led, woke time.Duration
	rumour    rumour
	copies    copies
}

// New makes the machine of a node that has just started.
func New(self peer.ID, place hosting.Placement, memory Memory, mark ledger.Mark) *Machine {
	return &Machine{self: self, place: place, memory: memory, mark: mark, use: min(mark.Use, maxUse), rumour: rumour{wait: rumourWait}}
}

// SetPlacement follows a newer charter.
func (m *Machine) SetPlacement(place hosting.Placement) {
	if !slices.Equal(place.Named, m.place.Named) {
		m.rearranged, m.memory.Ordered = true, false
	}
	m.place = place
}

// SetReady says whether the node has what it needs to run the group.
func (m *Machine) SetReady(ready bool) { m.ready = ready }

// SetMark says what is on the disk.
func (m *Machine) SetMark(mark ledger.Mark) {
	if m.role == waiting && mark != m.mark {
		m.use = min(mark.Use, maxUse)
	}
	m.mark = mark
}

// Wrote takes each checkpoint of the running group. It
// must come before the checkpoint's SetMark.
func (m *Machine) Wrote(mark ledger.Mark) { m.copies.wrote(mark) }

// Use counts the present second if the group was used in it, and gives the total.
func (m *Machine) Use(now time.Duration, used bool) uint64 {
	if used && now >= m.counted {
		m.use, m.counted = m.use+1, now.Truncate(time.Second)+time.Second
	}
	return m.use
}

// Stopped says that the group no longer runs, as planned or not, and that SetMark has
// had its last checkpoint.
func (m *Machine) Stopped() { m.role, m.steady, m.inherited = waiting, false, false }

// Leave gives the group away if that can be done, and stops it.
func (m *Machine) Leave() { m.leaving = true }

// Left reports whether there is nothing more to wait for after Leave.
func (m *Machine) Left() bool {
	return m.left
}

// Move has the host hand a roaming group to one of its standbys.
func (m *Machine) Move(to peer.ID) error {
	switch {
	case !m.place.Allows(to) && !m.place.Roaming:
		return ErrPinned
	case !m.place.Allows(to):
		return fmt.Errorf("the manifest does not allow %s to host it: add that to its hosts and publish", to)
	case m.role != running:
		return errors.New("it is not running here")
	case to == m.self:
		m.memory.Ordered = true
	case !m.able(to):
		return fmt.Errorf("%s is not standing by: start that node, and pin the world there", to)
	default:
		m.ordered = to
	}
	return nil
}

// Seize makes this node the host at its owner's word, with the state that it has. The
// group must not be running here.
func (m *Machine) Seize() error {
	if !m.place.Allows(m.self) {
		return errors.New("the manifest does not allow this node to host it")
	}
	m.outweighAll()
	m.take()
	m.memory.Ordered = true
	return nil
}

// Plan moves the time on, and decides.
func (m *Machine) Plan(now time.Duration) Plan {
	// After a sleep the others have moved on, and their silence means nothing.
	if now-m.now >= silence && m.place.Roaming {
		m.woke, m.led, m.steady = now, now, false
		m.missed = nil
	}
	m.now = now
	m.forgetSilent()
	m.source, m.backs = "", m.self
	if m.role == waiting {
		m.wait()
	}
	if m.role == running {
		m.host()
	}
	plan := Plan{
		Inherited: m.inherited, Source: m.source, Status: m.status(), Links: m.links(),
		Destination: cmp.Or(m.successor(), m.ordered), Stopping: m.role == stopping, Handing: m.heir != "" || !m.holds(),
	}
	if m.role != waiting {
		plan.Safe, plan.Alone = m.safe()
		plan.Copiers = m.copiers()
		plan.Standbys = slices.DeleteFunc(slices.Clone(plan.Copiers), func(id peer.ID) bool { return !m.member(id).copied })
	} else if next := m.successor(); next != "" {
		plan.Copiers = []peer.ID{next}
	}
	if m.role == running {
		plan.Epoch = m.memory.Tenure.Epoch
	}
	plan.Memory = m.memory
	plan.Settled = len(plan.Links) == 0 && len(m.members) == 0 && !m.place.Roaming && !m.memory.Roamed
	m.following, m.left = m.source, m.leaving && m.role == waiting && m.member(m.successor()) == nil
	return plan
}

func (m *Machine) holds() bool { return m.memory.Tenure.Host == m.self }

func (m *Machine) willing() bool { return m.ready && !m.leaving && m.place.Allows(m.self) }

// take makes the node the holder under a new epoch.
func (m *Machine) take() {
	m.inherited = m.inherited || m.role == waiting && !m.holds()
	m.memory.Highest++
	m.adopt(hosting.Tenure{Epoch: m.memory.Highest, Host: m.self}, false)
	m.granted = true
}

func (m *Machine) adopt(t hosting.Tenure, ordered bool) {
	m.memory.Tenure, m.memory.Ordered, m.memory.Roamed = t, ordered, m.place.Roaming
	m.memory.Highest = max(m.memory.Highest, t.Epoch)
	m.heir, m.ordered, m.granted, m.memory.Gave = "", "", false, false
}

func (m *Machine) status() Status {
	s := Status{
		Tenure: m.memory.Tenure, Highest: m.memory.Highest, Ordered: m.memory.Ordered, Ready: m.willing(),
		Gave: m.memory.Gave, Mark: m.mark, Heir: m.heir, Backs: m.backs,
		// One that is stopping still has a last checkpoint to give.
		Hosting: m.role != waiting && m.holds(),
	}
	if s.Hosting {
		s.Leader, s.Use, s.Standbys = s.Tenure, m.use, m.copiers()
	} else if leader := m.leader(); leader != nil {
		s.Leader, s.Use = leader.Tenure, leader.Use
	}
	return s
}
