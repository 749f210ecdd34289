package node

import "paranode/node/internal/presence/commons"

// talk is a session's conversation with its player.
type talk struct{}

// startTalk is called before the session's first world starts.
func (s *Session) startTalk(options TalkOptions) error { return nil }

// hear takes a line that has reached the player, on the group's goroutine, and
// reports whether it is shown or the player ignores its speaker.
func (s *Session) hear(line commons.Line) bool { return true }

// inform shows the player a line of the node's own. Any goroutine may call it.
func (s *Session) inform(text string) {}

// TalkOptions say how a session talks with its player.
type TalkOptions struct{}
