package stage

import (
	"time"

	"paranode/node/internal/presence"
)

// Member is the group's part in its world.
func (s *Stage) Member() *presence.Member { return s.member }

// Sync hears from the world's other members and answers them, with no step. It is
// for a group that has yet to start.
func (s *Stage) Sync(now time.Duration) {
	s.absorb(now)
	s.emit()
}

// Begin has a player enter now, as it otherwise does in its first tick.
func (s *Stage) Begin() { s.tendWays() }

func (s *Stage) absorb(now time.Duration) {
	s.now = now
	s.member.Absorb(now)
	s.takeGhosts()
	s.hearCommons()
}

func (s *Stage) emit() {
	s.publish()
	s.member.Commons.Enter(s.present)
	s.member.Flush(s.now)
}

// Close leaves the world.
func (s *Stage) Close() {
	for _, b := range s.exercises.bridges {
		close(b.line.Out)
	}
	s.exercises.bridges = nil
	s.member.Close()
}
