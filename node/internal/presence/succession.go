package presence

import (
	"slices"

	"paranode/node/internal/presence/seat"
)

// Resuming reports whether a group that keeps records has yet to Begin.
func (m *Member) Resuming() bool { return m.Commons.Resuming() }

// Begin says that the group's scripts have started, and that it will have made its
// entities again by the next Flush. Until then others keep what its last host told them.
func (m *Member) Begin() {
	if !m.Resuming() {
		return
	}
	m.Commons.Begin()
	m.Atlas.Withhold(false)
	m.Entities.Begin()
	m.Commons.Warps(func(node string, to [3]float64) { m.Entities.Warp(node, to) })
}

// gathering reports whether a successor should wait for more of its players, so that
// its scripts find their avatars, and the clock as they have it.
func (m *Member) gathering() bool {
	if !m.Resuming() || m.now >= gatherTime {
		return false
	}
	unreachable := func(peer seat.ID) bool {
		l := m.links[peer]
		return l != nil && l.failed && l.state == down
	}
	for _, p := range m.Commons.Players() {
		if peer := seat.Player(p.Node); m.Commons.Expected(p.Node) && !unreachable(peer) && !m.Entities.CaughtUp(peer) {
			return true
		}
	}
	// The warden may have lost its host with this group, and has the clock.
	return len(m.Commons.Players()) > 0 && !m.Commons.Welcomed()
}

// formerCallers lists those who would call this group, if they knew that it had started again.
func (m *Member) formerCallers() []seat.ID {
	if !m.Commons.Returning() {
		return nil
	}
	callers := m.Commons.Absent()
	for _, group := range m.cfg.Groups[slices.Index(m.cfg.Groups, m.cfg.Self.Group)+1:] {
		if node := m.cfg.Host(group); node != "" {
			callers = append(callers, seat.ID{Node: node, Group: group})
		}
	}
	return callers
}

// HandOver makes Close say that the group goes on, here or elsewhere, so that the
// others keep its objects for longer.
func (m *Member) HandOver() { m.Entities.HandOver() }

// SetGroups follows a release that has other hosted groups.
func (m *Member) SetGroups(groups []string) {
	old, self := m.cfg.Groups, m.cfg.Self.Group
	m.cfg.Groups = slices.Clone(groups)
	was, is := warden(old), warden(groups)
	removed := func(group string) bool { return slices.Contains(old, group) && !slices.Contains(groups, group) }
	for _, l := range m.order {
		// A new link starts the talk with a warden afresh, whichever end has the release first.
		concerned := self != "" && (self == was || self == is) || l.peer.Hosted() && (l.peer.Group == was || l.peer.Group == is)
		if removed(l.peer.Group) || was != is && concerned {
			m.cut(l)
			l.retry = 0
		}
	}
	if was != is {
		m.Commons.SetWarden(is)
		m.Entities.SetWarden(is)
	}
	for _, group := range old {
		if removed(group) {
			m.Commons.ForgetGroup(group)
			m.Atlas.ForgetGroup(group)
			m.Entities.ForgetGroup(group)
		}
	}
}

func warden(groups []string) string {
	if len(groups) == 0 {
		return ""
	}
	return groups[0]
}

// seek has the node look for a host that cannot be reached or has gone quiet, ever more
// seldom while that lasts.
func (m *Member) seek(l *link) {
	quiet := m.Entities.Quiet(l.peer) || l.peer.Group == warden(m.cfg.Groups) && m.Commons.Overdue(m.now)
	switch {
	case m.cfg.Lockstep:
	case l.state == up && !quiet:
		l.seekAt, l.seekGap = 0, 0
	case l.seekAt == 0 && l.state == dialling:
		l.seekAt = m.now + firstSeek
	case m.now >= l.seekAt:
		l.seekGap = min(max(2*l.seekGap, firstSeek), lastSeek)
		l.seekAt = m.now + l.seekGap
		m.cfg.Port.Seek(l.peer.Group)
	}
}
