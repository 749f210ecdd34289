package insight

import (
	"encoding/json"
	"time"
)

// Overview is the node at one moment.
type Overview struct {
	Peer      string     `json:"peer"`
	Worlds    []World    `json:"worlds"`
	Peers     []Peer     `json:"peers"`
	Transfers []Transfer `json:"transfers"`
}

// World is a namespace that the node has published, hosts or plays.
type World struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Link    string `json:"link"`
	Release string `json:"release"`
	// Folder is where it is published from. Without one it cannot be redeployed from here.
	Folder string `json:"folder,omitempty"`
}

// Peer is a node that this one is connected to. Rates are in bytes a second.
type Peer struct {
	ID        string  `json:"id"`
	Nick      string  `json:"nick,omitempty"`
	Address   string  `json:"address"`
	Relayed   bool    `json:"relayed"`
	RoundTrip float64 `json:"round_trip_ms"`
	In        float64 `json:"in"`
	Out       float64 `json:"out"`
}

// Transfer is a download under way, or what one peer has lately been served.
type Transfer struct {
	World  string `json:"world,omitempty"`
	Peer   string `json:"peer,omitempty"`
	What   string `json:"what"`
	Upload bool   `json:"upload"`
	Done   int64  `json:"done"`
	// Total is zero if it is not known.
	Total int64 `json:"total"`
}

// Place is a group on a node. The players' group has no name.
type Place struct {
	Node  string `json:"node"`
	Group string `json:"group"`
}

// Spot is a neuron there.
type Spot struct {
	Place
	Path string `json:"path"`
	// World is set if the neuron is of another namespace.
	World string `json:"world,omitempty"`
}

// Network is a world's neurons at one moment. Counts only rise while a group runs, so
// rates come from two of these.
type Network struct {
	World  string    `json:"world"`
	Time   time.Time `json:"time"`
	Nodes  []Node    `json:"nodes"`
	Groups []Group   `json:"groups"`
	Edges  []Edge    `json:"edges"`
	// OmittedPlayers counts those past the limit, who have no group here.
	OmittedPlayers int `json:"omitted_players,omitempty"`
}

// Node runs a group of the world, or might be given one.
type Node struct {
	ID   string `json:"id"`
	Nick string `json:"nick,omitempty"`
	Self bool   `json:"self"`
}

// Group has every script that the manifest puts in it, loaded or not. A group that
// runs nowhere has no Node. Another player's has only the scripts that have had traffic.
type Group struct {
	Place
	Roaming  bool     `json:"roaming"`
	Standbys []string `json:"standbys,omitempty"`
	// Unseen says why there are no figures, if there are none.
	Unseen string `json:"unseen,omitempty"`
	// Stale figures are the last that came, since the group or its host is slow to answer.
	Stale bool `json:"stale,omitempty"`
	// Untrusted says that its host is there only by hosts = ["*"], and may say what it likes.
	Untrusted bool     `json:"untrusted,omitempty"`
	Memory    int64    `json:"memory"`
	Neurons   []Neuron `json:"neurons"`
}

// Condition is whether a neuron is running.
type Condition string

// The conditions of a neuron.
const (
	Unloaded  Condition = "unloaded"
	Awake     Condition = "awake"
	Asleep    Condition = "asleep"
	Suspended Condition = "suspended"
	Library   Condition = "library"
	// Unknown is that of every neuron in a group that is Unseen on another node.
	Unknown Condition = "unknown"
)

// Neuron is the figures of one script.
type Neuron struct {
	Path         string    `json:"path" cbor:"1,keyasint,omitempty"`
	Public       bool      `json:"public,omitempty" cbor:"2,keyasint,omitempty"`
	Condition    Condition `json:"condition" cbor:"3,keyasint,omitempty"`
	Received     int64     `json:"received,omitempty" cbor:"4,keyasint,omitempty"`
	Sent         int64     `json:"sent,omitempty" cbor:"5,keyasint,omitempty"`
	Queued       int       `json:"queued,omitempty" cbor:"6,keyasint,omitempty"`
	Instructions int64     `json:"instructions,omitempty" cbor:"7,keyasint,omitempty"`
	Errors       int64     `json:"errors,omitempty" cbor:"8,keyasint,omitempty"`
}

// Edge counts the messages from one neuron to another.
type Edge struct {
	From     Spot  `json:"from"`
	To       Spot  `json:"to"`
	Messages int64 `json:"messages"`
}

// Detail is one neuron closely.
type Detail struct {
	Source      string          `json:"source"`
	Declaration json.RawMessage `json:"declaration,omitempty"`
	// State is its globals, unless Unseen says why not.
	State  json.RawMessage `json:"state,omitempty"`
	Unseen string          `json:"unseen,omitempty"`
	// Cut says what is missing from State, if it is too large to show whole.
	Cut string    `json:"cut,omitempty"`
	Log []LogLine `json:"log"`
}

// LogLine is something that a neuron has printed or logged, an error, or a player's talk.
type LogLine struct {
	// Seq rises with each line, so that a reader can ask for those after one.
	Seq  int64     `json:"seq" cbor:"1,keyasint,omitempty"`
	Time time.Time `json:"time" cbor:"2,keyasint,omitempty"`
	// Kind is "print", "log", "error" or "chat".
	Kind string `json:"kind" cbor:"3,keyasint,omitempty"`
	// Path and Line are of the script. Talk has Nick instead.
	Path string `json:"path,omitempty" cbor:"4,keyasint,omitempty"`
	Line int    `json:"line,omitempty" cbor:"5,keyasint,omitempty"`
	Nick string `json:"nick,omitempty" cbor:"6,keyasint,omitempty"`
	Text string `json:"text" cbor:"7,keyasint,omitempty"`
	// Neuron is the one that was running. It differs from Path in a library's code.
	Neuron string `json:"neuron,omitempty" cbor:"8,keyasint,omitempty"`
	// Node and Group are where it was written or heard.
	Node  string `json:"node" cbor:"9,keyasint,omitempty"`
	Group string `json:"group" cbor:"10,keyasint,omitempty"`
	// Manner is talk's: "say", "emote", "whisper", "shout", "tell" or "announce".
	Manner string `json:"manner,omitempty" cbor:"11,keyasint,omitempty"`
}

// Hop is one message of a trace: the traced one, or one that followed from it.
type Hop struct {
	// A hop whose Parent is empty is the first.
	ID     string `json:"id"`
	Parent string `json:"parent,omitempty"`
	From   Spot   `json:"from"`
	To     Spot   `json:"to"`
	// Kind is "message", "ask", "reply", "refusal" (the callback of an ask that failed) or "timer".
	Kind string `json:"kind"`
	// At is from the start of the trace, and Took is the activation's time.
	At           float64 `json:"at_ms"`
	Took         float64 `json:"took_ms"`
	Instructions int64   `json:"instructions"`
	// Outcome is "pending", "ran", "unseen" or a failure as NPL.ask names it.
	Outcome string `json:"outcome"`
	Error   string `json:"error,omitempty"`
	// Unseen says that its receiver does not report, so the outcome is the sender's view.
	Unseen bool `json:"unseen,omitempty"`
	// Cut says that the trace reached a limit, and not all that followed from this is shown.
	Cut bool `json:"cut,omitempty"`
	// Reply is the answer to the first hop, in the hop that brings it.
	Reply json.RawMessage `json:"reply,omitempty"`
}

// Map is a group's scene from above.
type Map struct {
	Things []Thing `json:"things" cbor:"1,keyasint,omitempty"`
	// Omitted counts those past the limit, which are the furthest from the middle asked for.
	Omitted int `json:"omitted" cbor:"2,keyasint,omitempty"`
}

// Thing is an object on a Map.
type Thing struct {
	Name string `json:"name" cbor:"1,keyasint,omitempty"`
	// Kind is "player", "character" or "object".
	Kind   string  `json:"kind" cbor:"2,keyasint,omitempty"`
	Ghost  bool    `json:"ghost,omitempty" cbor:"3,keyasint,omitempty"`
	Neuron string  `json:"neuron,omitempty" cbor:"4,keyasint,omitempty"`
	X      float64 `json:"x" cbor:"5,keyasint,omitempty"`
	Z      float64 `json:"z" cbor:"6,keyasint,omitempty"`
	Facing float64 `json:"facing" cbor:"7,keyasint,omitempty"`
	Length float64 `json:"length" cbor:"8,keyasint,omitempty"`
	Width  float64 `json:"width" cbor:"9,keyasint,omitempty"`
	Color  string  `json:"color" cbor:"10,keyasint,omitempty"`
}
