package stage

import (
	"maps"
	"time"

	"paranode/npl"
	"paranode/world"
)

// A player's mail and its entering travel apart, and the mail sets out first. A host
// holds it back, so that its scripts find the sender among the players, with an avatar.

// tooEarly reports whether a sender's mail should wait.
func (s *Stage) tooEarly(from npl.Sender) bool {
	if from.Group != npl.PlayerGroup || from.Namespace != s.cfg.Presence.World || !s.member.Commons.Admits(from.Node) {
		return false
	}
	until, met := s.company.mailDue[from.Node]
	if !met {
		until = s.memberTime() + entryPatience
		s.holdMail(from.Node, until)
	}
	return s.memberTime() < until
}

func (s *Stage) holdMail(node string, until time.Duration) {
	if s.cfg.Player {
		return
	}
	if s.company.mailDue == nil {
		s.company.mailDue = map[string]time.Duration{}
	}
	s.company.mailDue[node] = until
}

// admitMail follows the greeting of newcomers.
func (s *Stage) admitMail() {
	if s.group.Admit(); s.ticks%world.TickRate == 0 {
		maps.DeleteFunc(s.company.mailDue, func(node string, _ time.Duration) bool { return !s.member.Commons.Admits(node) })
	}
}

// Greeted reports whether a hosted group's scripts have been told that a player has joined.
func (s *Stage) Greeted(node string) bool {
	until, met := s.company.mailDue[node]
	return met && until == 0
}
