package node

import (
	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
)

// LineKind says whose a Line is, and in what manner. Later versions may add kinds.
type LineKind string

// The kinds of line.
const (
	// The first five are a player's.
	SayLine     LineKind = "say"
	EmoteLine   LineKind = "emote"
	WhisperLine LineKind = "whisper"
	ShoutLine   LineKind = "shout"
	TellLine    LineKind = "tell"
	// AnnounceLine is a host's.
	AnnounceLine LineKind = "announce"
	// The rest are the node's own: that a player has come or gone, an answer or some
	// news, and why a command failed.
	JoinLine  LineKind = "join"
	LeaveLine LineKind = "leave"
	InfoLine  LineKind = "info"
	ErrorLine LineKind = "error"
)

// Player is someone in a world. The peer ID lasts, and the nickname is their choice.
type Player struct {
	Peer string `json:"peer"`
	Nick string `json:"nick"`
}

// Line is something for the player to read.
type Line struct {
	Kind LineKind `json:"kind"`
	// From is who spoke, came or went, and To is whom it was for if not for all.
	From Player `json:"from,omitzero"`
	To   Player `json:"to,omitzero"`
	// Text is one line of plain text, without control characters.
	Text string `json:"text,omitempty"`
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
	default:
		return "-- " + text
	}
}

var mannerKinds = map[commons.Manner]LineKind{
	commons.Say: SayLine, commons.Emote: EmoteLine, commons.Whisper: WhisperLine,
	commons.Shout: ShoutLine, commons.Tell: TellLine, commons.Announce: AnnounceLine,
}

func asPlayer(p commons.Player) Player { return Player{Peer: p.Node, Nick: p.Nick} }

func (k LineKind) private() bool { return k == WhisperLine || k == TellLine }
