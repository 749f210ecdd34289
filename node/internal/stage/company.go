package stage

import (
	"paranode/node/internal/presence/commons"
	"paranode/world"
)

// company is the stage's part in the commons.
type company struct{}

var playerCalls, keyCalls = api{}, api{}

// hearCommons acts on what has happened in the commons since the last call.
func (s *Stage) hearCommons() {}

// restrain takes the walking out of the input of a player who may not move.
func (s *Stage) restrain(in world.Input) world.Input { return in }

// Speak says something as the player. to is a node, for a whisper or a tell.
func (s *Stage) Speak(manner commons.Manner, to, text string) error {
	return s.member.Commons.Speak(manner, to, text)
}
