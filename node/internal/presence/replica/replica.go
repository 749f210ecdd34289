// Package replica keeps one member's copy of a world's shared entities: it tells
// those who are interested about the entities that it makes or owns, and moves
// ghosts of the rest by dead reckoning.
//
// It is a pure state machine: links, messages and times go in, and messages and
// events come out. It knows nothing of scripts, scenes, streams or clocks.
package replica

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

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
type Motion struct {
	Position mgl64.Vec3
	// Velocity is in metres a second.
	Velocity mgl64.Vec3
	Rotation mgl64.Quat
	// Falling says that gravity is acting on it.
	Falling bool
}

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
)

// Event is something for the scene to act on.
type Event struct {
	Kind   EventKind
	Entity ID
	Field  string
}

// Stats count since the table was made.
type Stats struct {
	// Sent and Received count one for each motion of one entity to or from one member.
	Sent, Received int64
	// Refused counts updates that did not come from the owner, and Reflected those
	// passed on for others.
	Refused, Reflected int64
	// Ghosts is how many there are now.
	Ghosts int
}

// What an entity may hold.
const (
	MaxLook       = 8 << 10
	MaxFields     = 64
	MaxFieldName  = 64
	MaxFieldValue = 4 << 10
)

// Table is one member's entities. It belongs to one goroutine.
type Table struct{ cfg Config }

// New returns a table with no entities and no links.
func New(cfg Config) *Table { return &Table{cfg} }

// Link starts a conversation with a member whose seat has been verified. Until
// Unlink, messages pass both ways whole and in order.
func (t *Table) Link(now time.Duration, peer seat.ID) {}

// Unlink ends it. The member's ghosts stay until they time out.
func (t *Table) Unlink(now time.Duration, peer seat.ID) {}

// Forget removes at once the avatar of a player who has left, and takes back what
// it had borrowed as soon as that is safe.
func (t *Table) Forget(now time.Duration, node string) {}

// Receive takes a message that arrived at a time, which may be a little after
// that of the next Flush. An error says that the peer broke the protocol.
func (t *Table) Receive(arrived time.Duration, from seat.ID, message []byte) error { return nil }

// Flush sends what is due. It is called once a tick, after the moves.
func (t *Table) Flush(now time.Duration, send seat.Send) {}

// Leave gives back what is borrowed and withdraws the avatar, for the last Flush.
func (t *Table) Leave() {}

// Busy reports whether Advance or Flush has work left, heartbeats aside.
func (t *Table) Busy() bool { return false }

// CaughtUp reports whether a linked host has sent all that was of interest when
// the link began.
func (t *Table) CaughtUp(host seat.ID) bool { return true }

// Company lists, in order, the players that the warden has said to link with.
func (t *Table) Company() []seat.ID { return nil }

// SetRules replaces the world's.
func (t *Table) SetRules(rules Rules) {}

// SetFocus says where a player is, with or without an avatar. A hosted group has
// no focus: it is interested in all that players own, and all that hosts make.
func (t *Table) SetFocus(focus Focus) {}

// Make adds an entity that this member owns.
func (t *Table) Make(serial uint64, form Form, motion Motion) (ID, error) { return ID{}, nil }

// Remove ends an entity that this member made, even one that is lent.
func (t *Table) Remove(id ID) {}

// Reform changes the form of an entity that this member owns. A borrower's goes
// to the maker alone, as Reformed; the maker's reaches everyone, and it may call
// this while the entity is lent.
func (t *Table) Reform(id ID, form Form) error { return nil }

// Move says where an owned entity is at the next Flush. One that is not moved in
// a tick is where it was, so the caller must report its coming to rest.
func (t *Table) Move(id ID, motion Motion) {}

// Warp tells everyone that a host has sent a player somewhere, so that the leap
// does not count against the speed limit.
func (t *Table) Warp(node string, to mgl64.Vec3) {}

// Lend gives an entity that this hosted group made and owns to a linked player.
// The lender stops owning it at once, and moves a ghost of it.
func (t *Table) Lend(id ID, node string) error { return nil }

// Reclaim asks for a lent entity back. It is Handed when the borrower has let go,
// or its lease has run out.
func (t *Table) Reclaim(id ID) error { return nil }

// Return gives back a borrowed entity, with its last motion.
func (t *Table) Return(id ID) error { return nil }

// SetField writes a field, or with nil removes it. The maker, the owner and hosted
// groups may; others only if it is open. Unless this member is the maker the value
// shows once the maker has agreed.
func (t *Table) SetField(id ID, name string, value []byte) error { return nil }

// OpenField lets everyone write a field of an entity that this member made.
func (t *Table) OpenField(id ID, name string, open bool) error { return nil }

// Field is nil if it is not set.
func (t *Table) Field(id ID, name string) []byte { return nil }

// Fields lists the names of those that are set, in order.
func (t *Table) Fields(id ID) []string { return nil }

// Get gives an entity, owned or a ghost, as of the last Move or Advance.
func (t *Table) Get(id ID) (Entity, bool) { return Entity{}, false }

// Advance moves the ghosts to a time, and reports in a repeatable order those whose
// motion has changed. It is called once a tick, before the step.
func (t *Table) Advance(now time.Duration, moved func(ID, Motion)) {}

// Events gives what has happened since the last call, in order.
func (t *Table) Events() []Event { return nil }

// Crowds lists those that are known now.
func (t *Table) Crowds() []Crowd { return nil }

// Stats is cheap.
func (t *Table) Stats() Stats { return Stats{} }
