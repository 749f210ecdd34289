package node

import (
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage"
)

// Motions counts the player's updates of objects since it entered its present world.
func (s *Session) Motions() (stats replica.Stats) {
	s.here().player.Do(func(st *stage.Stage) { stats = st.Member().Entities.Stats() })
	return stats
}
