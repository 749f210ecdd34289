package node

import "paranode/node/internal/stage"

// Reflected counts the updates that the player has passed on for others.
func (s *Session) Reflected() (count int64) {
	s.here().player.Do(func(st *stage.Stage) { count = st.Member().Entities.Stats().Reflected })
	return count
}
