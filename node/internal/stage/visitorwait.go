package stage

import (
	"slices"

	"paranode/node/internal/presence/seat"
)

// Settled reports whether the player is on the world's roster, has ground to stand
// on, and has heard from the players near it, who would otherwise miss its first words.
func (s *Stage) Settled() bool {
	for _, peer := range s.member.Entities.Company() {
		if _, playing := s.member.Commons.Player(peer.Node); playing && !peer.Hosted() && s.avatarOf(peer.Node) == nil {
			return false
		}
	}
	_, entered := s.member.Commons.Player(s.cfg.Owner)
	return s.present && entered && !s.scene.Snapshot().Filling
}

// Delivering reports whether a private line is still on its way to a player.
func (s *Stage) Delivering(node string) bool {
	return slices.Contains(s.member.Commons.Wanted(), seat.Player(node))
}

// Present reports whether the player is in this world, and no onlooker.
func (s *Stage) Present() bool { return s.present }
