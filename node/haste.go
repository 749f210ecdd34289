package node

import (
	"fmt"
	"time"
)

// haste keeps worlds from moving a player who has had no say.
type haste struct {
	// moves are those that worlds have made in a row, the last at movedAt.
	moves   int
	movedAt time.Time
	// returned says that the player has just come back, which the world must not undo.
	returned bool
	// told says that the player has heard why it stays.
	told bool
	// tries bounds them however busy the player is, since each may start a world.
	tries allowance
}

// forgive starts the count again.
func (h *haste) forgive() { *h = haste{tries: h.tries} }

// hold refuses moves from now on.
func (h *haste) hold() { *h = haste{returned: true, movedAt: time.Now(), tries: h.tries} }

// allow counts a move. The first that it refuses comes with the reason.
func (h *haste) allow() (allowed bool, why string) {
	if time.Since(h.movedAt) >= settledTime {
		h.forgive()
	}
	switch {
	case h.returned:
		why = "you have just come back"
	case h.moves == maxHastyMoves:
		why = fmt.Sprintf("worlds have sent you on %d times in a row", maxHastyMoves)
	case !h.tries.take(moveBurst, moveInterval):
		return false, ""
	default:
		h.moves, h.movedAt = h.moves+1, time.Now()
		return true, ""
	}
	if h.told {
		return false, ""
	}
	h.told = true
	return false, why
}

// mayMove counts a move that a world makes for the player, and reports whether it is allowed.
func (s *Session) mayMove() bool {
	s.mu.Lock()
	allowed, why := s.haste.allow()
	s.mu.Unlock()
	if why != "" {
		s.warn("stopped travelling: " + why + ": walk on, or type /back")
	}
	return allowed
}
