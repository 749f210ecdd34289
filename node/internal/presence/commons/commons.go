// Package commons keeps what a world's members have in common: who is there and
// by what name, the clock, the tree of keys, and talk. One member, the warden,
// decides; the rest hold copies.
//
// It is a pure state machine: links, messages and times go in, and messages and
// events come out. It knows nothing of scripts, scenes, streams or clocks.
package commons

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
)

// Config describes a Commons.
type Config struct {
	Self seat.ID
	// Warden is the group that decides. It is empty for a player in a world that
	// has no other member, who then decides for itself.
	Warden string
	// Nick is what a player asks to be called.
	Nick string
	// Stored is what the warden last saved, or nil.
	Stored []byte
	// Where gives the position of a player's avatar, if it is known here.
	Where func(node string) (mgl64.Vec3, bool)
	// Adjoin reports whether two points lie in the same or neighbouring locales.
	Adjoin func(a, b mgl64.Vec3) bool
	// Backlog is the bytes that are waiting to go to a member.
	Backlog func(seat.ID) int
	// Lockstep says that all members share a clock, which may leap, and lose no
	// message. Nothing then times out or needs a heartbeat.
	Lockstep bool
}

// Player is one who has entered the world.
type Player struct {
	Node string
	// Nick is no other player's.
	Nick string
}

// Manner is a way of talking, which decides who hears.
type Manner uint8

// The manners.
const (
	Say Manner = iota + 1
	Emote
	Whisper
	Shout
	Tell
	// Announce is a hosted group's word to everyone, or to one player.
	Announce
)

// Line is something said.
type Line struct {
	Manner Manner
	// From is zero for an announcement, and To unless it was meant for one player.
	From, To Player
	// Text is one line of valid UTF-8, with no control characters.
	Text string
}

// Commons is one member's copy. It belongs to one goroutine.
type Commons struct{ cfg Config }

// New fails if what was stored cannot be read.
func New(cfg Config) (*Commons, error) { return &Commons{cfg}, nil }

// Link starts a conversation with a member whose seat has been verified, but who
// may not have been admitted. Until Unlink, messages pass whole and in order.
func (c *Commons) Link(now time.Duration, peer seat.ID) {}

// Unlink ends it.
func (c *Commons) Unlink(now time.Duration, peer seat.ID) {}

// Receive takes a message that arrived at a time, which may be a little after
// that of the next Flush. An error says that the peer broke the protocol.
func (c *Commons) Receive(arrived time.Duration, from seat.ID, message []byte) error { return nil }

// Flush sends what is due. It is called once a tick.
func (c *Commons) Flush(now time.Duration, send seat.Send) {}

// Busy reports whether Flush has work left, heartbeats aside.
func (c *Commons) Busy() bool { return false }

// Welcomed reports whether the warden has given the roster, the keys and the time,
// or has refused this member.
func (c *Commons) Welcomed() bool { return true }

// Admits reports whether the warden has let a player in, to play or to look on.
func (c *Commons) Admits(node string) bool { return true }

// Silent lists the linked members that have stopped answering, whose links should
// be cut. Only links with the warden are watched.
func (c *Commons) Silent(now time.Duration) []seat.ID { return nil }

// Wanted lists the players for whom a tell is waiting.
func (c *Commons) Wanted() []seat.ID { return nil }

// Enter makes this player one of the world's, or with false only an onlooker, as it
// is at first.
func (c *Commons) Enter(in bool) {}

// Leave says goodbye, in the last Flush.
func (c *Commons) Leave() {}

// Refusal is why the warden has turned this player out, or "".
func (c *Commons) Refusal() string { return "" }

// Players lists those who have entered, in the order of their coming.
func (c *Commons) Players() []Player { return nil }

// Player finds one who has entered.
func (c *Commons) Player(node string) (Player, bool) { return Player{}, false }

// Speak says something as this member. to is a node, for Whisper, Tell and
// perhaps Announce. The speaker hears its own line too.
func (c *Commons) Speak(manner Manner, to, text string) error { return nil }

// Unsaved gives the warden's lasting state if it has changed since the last call,
// or else nil.
func (c *Commons) Unsaved() []byte { return nil }
