package node

import "paranode/node/internal/stage"

// Updates counts the motions that the player has sent and received since it entered
// its present world: one for each object, each time, to or from each member. It waits
// for the world's scripts to pause, so Print must not call it.
func (s *Session) Updates() (sent, received int64) {
	s.here().player.Do(func(st *stage.Stage) {
		stats := st.Member().Entities.Stats()
		sent, received = stats.Sent, stats.Received
	})
	return sent, received
}
