package presence

import (
	"time"

	"paranode/node/internal/presence/seat"
)

// Port is a member's end of its links. A link joins two seats of one world, whose
// right to those seats the port has verified. No method blocks.
type Port interface {
	// Dial makes one attempt to link, unless there is a link or an attempt already.
	// An attempt ends in Up or Down. Two that cross make one link.
	Dial(to seat.ID)
	// Hangup ends a link after what has been sent. Both ends get Down.
	Hangup(to seat.ID)
	// Send queues a frame of at most seat.MaxMessage+1 bytes, and does not keep the
	// slice. With no link, or one whose Up has yet to be taken, it does nothing.
	Send(to seat.ID, frame []byte)
	// Flush sets off what has been queued, in one write for each link.
	Flush()
	// Backlog is the bytes that a link has yet to write.
	Backlog(to seat.ID) int
	// Take gives what has happened since the last call, in order.
	Take() []Signal
	// Pending reports whether Take would give anything.
	Pending() bool
	// Seek says that a group's host cannot be reached, or has gone quiet.
	Seek(group string)
	// Close hangs up on everyone.
	Close()
}

// SignalKind is what happened on a link.
type SignalKind uint8

// The kinds of signal. Frames come only between an Up and its Down.
const (
	Up SignalKind = iota + 1
	Down
	Frame
	// Moved says that Peer has become its group's host, and is worth a Dial at once.
	Moved
)

// Signal is something that happened on the link with Peer.
type Signal struct {
	Kind  SignalKind
	Peer  seat.ID
	Frame []byte
	// Arrived is zero if no time has passed on the way.
	Arrived time.Time
}
