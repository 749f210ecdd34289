package node

import "paranode/node/internal/dialog"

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
	// LuaLine is code that the player has given a neuron, or what came of it. It keeps its spaces.
	LuaLine LineKind = "lua"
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
	return dialog.Line{Kind: dialog.Kind(l.Kind), From: dialog.Player(l.From), To: dialog.Player(l.To), Text: l.Text}.String()
}
