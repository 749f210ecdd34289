// Package replica keeps one member's copy of a world's shared entities: it tells
// those who are interested about the entities that it makes or owns, and moves
// ghosts of the rest by dead reckoning.
//
// It is a pure state machine: links, messages and times go in, and messages and
// events come out. It knows nothing of scripts, scenes, streams or clocks.
package replica

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/seat"
)

// ID names an entity within its world.
type ID struct {
	// Maker is the member that made it. A hosted group's Node is left empty, so that
	// the name outlasts a change of host.
	Maker seat.ID
	// Serial is the maker's choice. A player makes only its avatar, which has zero.
	Serial uint64
}

// Avatar names the avatar of the player on a node.
func Avatar(node string) ID { return ID{Maker: seat.Player(node)} }

// Motion is where an entity is and how it is going.
type Motion = reckon.Motion

// Form is what an entity is, apart from its motion and its fields.
type Form struct {
	// Character says that it walks, and so counts in a crowd when it is far away.
	Character bool
	// Radius and Height bound it, for telling whether a wall hides it.
	Radius, Height float64
	// Look is the scene's description of it, of at most MaxLook bytes.
	Look []byte
}

// Entity is what a member knows of one.
type Entity struct {
	Form
	Motion Motion
	// Owner is who moves it: its maker, with the node, or a borrower.
	Owner seat.ID
}

// Focus is where a player's interest lies.
type Focus struct{ Position, Eye mgl64.Vec3 }

// Rules are a world's choices. Each zero is the default.
type Rules struct {
	// SpeedLimit, in metres a second, holds back the ghosts of what players own.
	SpeedLimit float64
	// Detail is the distance within which updates are finest, Range that within which
	// characters are sent singly, and Horizon that within which anything is.
	Detail, Range, Horizon float64
	// NoCrowds sends characters singly as far as the horizon.
	NoCrowds bool
	// NoWalls sends what walls hide.
	NoWalls bool
}

// Locale is a part of a world. Zero is the outdoors: all that lies in no other.
type Locale int32

// Terrain says what can be seen from where.
type Terrain interface {
	LocaleAt(p mgl64.Vec3) Locale
	// Adjoin reports whether two locales are the same or neighbours.
	Adjoin(a, b Locale) bool
	// Blocked reports whether a wall lies between two points.
	Blocked(from, to mgl64.Vec3) bool
}

// Signer proves who made a message that another node passes on.
type Signer interface {
	Sign(data []byte) []byte
	Verify(node string, data, signature []byte) bool
}

// Config describes a Table.
type Config struct {
	Self seat.ID
	// World is the namespace, to which signatures are tied.
	World string
	// Warden is the group that introduces players to each other.
	Warden  string
	Terrain Terrain
	// Signer may be nil, and then nothing is reflected.
	Signer Signer
	// Upload is the bytes a second that may go to other nodes. Nil is no limit.
	Upload func() int64
	// Lockstep says that all members share a clock, which may leap, and lose no
	// message. Nothing then times out or needs a heartbeat.
	Lockstep bool
}

// Crowd stands for characters that are too far away to send singly.
type Crowd struct {
	Centre mgl64.Vec3
	Radius float64
	Count  int
}

// EventKind is what happened to an entity.
type EventKind uint8

// The kinds of event.
const (
	// Appeared is a ghost's coming, with its form, fields and motion all known.
	Appeared EventKind = iota + 1
	// Reformed is a change of a ghost's form, or of one's own by its borrower.
	Reformed
	Vanished
	// Handed is a change of owner.
	Handed
	// FieldSet is a change of Field, by anyone, this member included.
	FieldSet
	// FieldRefused is the maker's refusal of this member's write to Field.
	FieldRefused
	// Speeding is a ghost's being held back by the speed limit, at most once a second.
	Speeding
	// CrowdsChanged has no entity.
	CrowdsChanged
	// Clicked is the click of the player By, at Offset from an entity that this group made.
	Clicked
)

// Event is something for the scene to act on.
type Event struct {
	Kind   EventKind
	Entity ID
	Field  string
	By     string
	Offset mgl64.Vec3
}

// Stats count since the table was made.
type Stats struct {
	// Sent and Received count one for each motion of one entity to or from one member.
	Sent, Received int64
	// Refused counts updates that did not come from the owner, and Reflected those
	// passed on for others.
	Refused, Reflected int64
	// Ghosts is how many there are now, and Omitted how many more there is no room for.
	Ghosts, Omitted int
}
