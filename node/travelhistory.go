package node

import (
	"slices"

	"paranode/world"
)

// stop is a world that the player has left.
type stop struct {
	id   string
	spot world.Bearing
	// border, unless nil, is its land as the next world sees it.
	border *world.Plot
}

// remember needs the lock. The first stop is kept, so that no run of worlds can make
// the player lose it. No stop is of the same world as the next.
func (s *Session) remember(left stop) {
	if s.history = append(s.history, left); len(s.history) <= maxHistory {
		return
	}
	end := 2
	if s.history[end].id == s.history[0].id {
		end++
	}
	s.history = slices.Delete(s.history, 1, end)
	s.history[0].border = nil
}

// forgetLastStop needs the lock. The stop before it lay beside that world, not this.
func (s *Session) forgetLastStop() {
	s.history = s.history[:len(s.history)-1]
	if last := len(s.history) - 1; last >= 0 && s.history[last].id == s.current.id {
		s.history = s.history[:last]
	}
	if last := len(s.history) - 1; last >= 0 {
		s.history[last].border = nil
	}
}

func (s *Session) lastStop() (stop, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.history) == 0 {
		return stop{}, false
	}
	return s.history[len(s.history)-1], true
}
