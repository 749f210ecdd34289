package dialog

import (
	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
)

// Kind is a node.LineKind, where each is described.
type Kind string

// The kinds of line.
const (
	SayLine      Kind = "say"
	EmoteLine    Kind = "emote"
	WhisperLine  Kind = "whisper"
	ShoutLine    Kind = "shout"
	TellLine     Kind = "tell"
	AnnounceLine Kind = "announce"
	JoinLine     Kind = "join"
	LeaveLine    Kind = "leave"
	InfoLine     Kind = "info"
	ErrorLine    Kind = "error"
	LuaLine      Kind = "lua"
)

// Player is someone in a world.
type Player struct{ Peer, Nick string }

// Line is something for the player to read.
type Line struct {
	Kind     Kind
	From, To Player
	Text     string
}

// String starts with a mark of whose line it is, which no nickname or text can forge.
func (l Line) String() string {
	from, to, text := phrase.Nick(l.From.Nick), phrase.Nick(l.To.Nick), phrase.Plain(l.Text)
	switch l.Kind {
	case SayLine, ShoutLine:
		return from + " " + string(l.Kind) + "s: " + text
	case WhisperLine:
		return from + " whispers to " + to + ": " + text
	case TellLine:
		return from + " tells " + to + ": " + text
	case EmoteLine:
		return "* " + from + " " + text
	case AnnounceLine:
		return "[host] " + text
	case JoinLine:
		return "-- " + from + " has joined."
	case LeaveLine:
		return "-- " + from + " has left."
	case ErrorLine:
		return "!! " + text
	case LuaLine:
		return "| " + verbatim(l.Text)
	default:
		return "-- " + text
	}
}

var mannerKinds = map[commons.Manner]Kind{
	commons.Say: SayLine, commons.Emote: EmoteLine, commons.Whisper: WhisperLine,
	commons.Shout: ShoutLine, commons.Tell: TellLine, commons.Announce: AnnounceLine,
}

func asPlayer(p commons.Player) Player { return Player{Peer: p.Node, Nick: p.Nick} }

func (k Kind) private() bool { return k == WhisperLine || k == TellLine }
