package commons

import (
	"strings"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"
)

// message is all that one member has for another. Unknown keys are skipped.
type message struct {
	// To the warden.
	Hello    *hello   `cbor:"1,keyasint,omitempty"`
	Stance   stance   `cbor:"2,keyasint,omitempty"`
	Ping     uint8    `cbor:"3,keyasint,omitempty"`
	Requests []change `cbor:"4,keyasint,omitempty"`

	// From the warden. Welcome starts a whole copy, which ends with the first message
	// that lacks More. Done is the last request that the changes so far account for.
	Echo    *echo    `cbor:"5,keyasint,omitempty"`
	Welcome *welcome `cbor:"6,keyasint,omitempty"`
	Changes []change `cbor:"7,keyasint,omitempty"`
	More    bool     `cbor:"8,keyasint,omitempty"`
	Done    uint64   `cbor:"9,keyasint,omitempty"`
	Refused []change `cbor:"10,keyasint,omitempty"`
	Refusal string   `cbor:"11,keyasint,omitempty"`

	// Between any two.
	Lines    []line   `cbor:"12,keyasint,omitempty"`
	Orders   []order  `cbor:"13,keyasint,omitempty"`
	Receipts []uint64 `cbor:"14,keyasint,omitempty"`
}

func (m *message) empty() bool {
	return m.Hello == nil && m.Stance == 0 && m.Ping == 0 && m.Echo == nil && m.Welcome == nil && m.Done == 0 && m.Refusal == "" &&
		m.items() == 0
}

func (m *message) items() int {
	return len(m.Requests) + len(m.Changes) + len(m.Refused) + len(m.Lines) + len(m.Orders) + len(m.Receipts)
}

type hello struct {
	Nick string `cbor:"1,keyasint,omitempty"`
	// Again says that the member has been welcomed before, and has not restarted since.
	Again bool `cbor:"2,keyasint,omitempty"`
	// Session tells its starts apart for a warden whose state is from before one.
	Session uint64 `cbor:"3,keyasint,omitempty"`
	// Clock is its reading of the world's, in microseconds, if it has been welcomed.
	Clock int64 `cbor:"4,keyasint,omitempty"`
}

type stance uint8

const (
	lookingOn stance = iota + 1
	playingIn
	goodbye
)

// echo answers a ping that came at a time on the world's clock, and was kept for
// a while. Both are in microseconds.
type echo struct {
	Ping uint8  `cbor:"1,keyasint,omitempty"`
	At   int64  `cbor:"2,keyasint,omitempty"`
	Kept uint32 `cbor:"3,keyasint,omitempty"`
}

type welcome struct {
	// Settling is the milliseconds for which the roster may lack some who are there.
	Settling uint16 `cbor:"1,keyasint,omitempty"`
	// From is the member's first request that the warden has not dealt with. One that has
	// started from a checkpoint may lack some that were done.
	From uint64 `cbor:"2,keyasint,omitempty"`
}

// kind says what a change's name and value are.
type kind uint8

const (
	keyKind    kind = iota + 1 // a path and its value
	grantKind                  // a path and who may write under it
	memberKind                 // a node and its nick
	banKind                    // a node and what it is told
	muteKind                   // a node and any value
	kickKind                   // as a ban, but only ever a request
	kindCount
)

// change sets one thing, or with no value removes it.
type change struct {
	Kind  kind   `cbor:"1,keyasint,omitempty"`
	Name  string `cbor:"2,keyasint,omitempty"`
	Value []byte `cbor:"3,keyasint,omitempty"`
	// By is the node that wrote a key, and Hosted says that its player did not.
	By     string `cbor:"4,keyasint,omitempty"`
	Hosted bool   `cbor:"5,keyasint,omitempty"`
	// Serial numbers a request. For a member it numbers the visit, and is zero for
	// an onlooker.
	Serial uint64 `cbor:"6,keyasint,omitempty"`
	// Bequest marks the request of a former warden to keep what it kept.
	Bequest bool `cbor:"7,keyasint,omitempty"`
}

// slot is what a change is to.
type slot struct {
	kind kind
	name string
}

func (ch change) slot() slot { return slot{ch.Kind, ch.Name} }

func (ch change) removes() bool { return len(ch.Value) == 0 }

// weight stands for the memory that a change takes.
func (ch change) weight() int {
	return len(ch.Name) + len(ch.Value) + partWeight*(1+strings.Count(ch.Name, "/"))
}

type line struct {
	Manner Manner `cbor:"1,keyasint,omitempty"`
	Text   string `cbor:"2,keyasint,omitempty"`
	// At is where the speaker stands, for a hearer from whom a wall hides it.
	At *mgl64.Vec3 `cbor:"3,keyasint,omitempty"`
	// ID marks a line for one player or a hosted group, which wants a receipt.
	ID uint64 `cbor:"4,keyasint,omitempty"`
	// Node and Nick are those of a shouter, and count only from the warden.
	Node string `cbor:"5,keyasint,omitempty"`
	Nick string `cbor:"6,keyasint,omitempty"`
}

// order has no ID if it only says what stands.
type order struct {
	ID      uint64      `cbor:"1,keyasint,omitempty"`
	To      *mgl64.Vec3 `cbor:"2,keyasint,omitempty"`
	Facing  *float64    `cbor:"3,keyasint,omitempty"`
	Movable *bool       `cbor:"4,keyasint,omitempty"`
}

func decoder(items int) cbor.DecMode {
	mode, _ := cbor.DecOptions{ // the options are valid
		MaxNestedLevels: 8, MaxArrayElements: items, MaxMapPairs: 64,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode()
	return mode
}

var decoding = decoder(maxItems)

func encode(m *message) []byte {
	data, _ := cbor.Marshal(m) // every message can be encoded
	return data
}

// firstPiece is how many of the changes go in one message.
func firstPiece(changes []change) int {
	size := 0
	for i, ch := range changes {
		if size >= pieceBytes {
			return i
		}
		size += ch.weight() + len(ch.By)
	}
	return len(changes)
}
