package node

import (
	"errors"

	"paranode/node/internal/stage"
)

// Back returns to the world that the player came from, in the background.
func (s *Session) Back() error { return errors.New("there is no way back from here") }

// Travel enters the world behind a link that the player has typed, in the background.
func (s *Session) Travel(link string) error { return nil }

// Confirm answers the question that a portal has put, and reports whether there was one.
func (s *Session) Confirm(yes bool) bool { return false }

// Done is closed when the player has been turned out with nowhere to go back to,
// or the session is closed.
func (s *Session) Done() <-chan struct{} { return s.scope.ctx.Done() }

// Err says why the player was turned out, or is nil.
func (s *Session) Err() error { return nil }

// do runs work on the goroutine of the world that the player is in, and waits for
// it. It reports false if that world has stopped.
func (s *Session) do(work func(*stage.Stage)) bool { return s.player.Do(work) }
