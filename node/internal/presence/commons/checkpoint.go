package commons

import (
	"strconv"
	"strings"
	"time"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/seat"
)

// The keys of a hosted group's records start with these. Only a warden has the first six.
const (
	keyRecords, grantRecords, banRecords, muteRecords = "k/", "g/", "b/", "m/"
	nickRecords                                       = "n/" // by skeleton
	hostRecords                                       = "h/" // by group
	memberRecords                                     = "r/"
	// orderRecords have what the group has set on a player, or has yet to get to it.
	orderRecords = "o/"
	// requestRecords have what the warden has yet to deal with, by serial.
	requestRecords = "q/"
	headRecord     = "head"
)

var recordsOf = [kindCount]string{keyKind: keyRecords, grantKind: grantRecords, banKind: banRecords, muteKind: muteRecords}

type savedHead struct {
	Node   string `cbor:"1,keyasint,omitempty"`
	Warden string `cbor:"2,keyasint,omitempty"`
	// Clock is the world's, and Lead how far it was ahead of the node's calendar, in µs.
	Clock  int64  `cbor:"3,keyasint,omitempty"`
	Lead   int64  `cbor:"4,keyasint,omitempty"`
	Visits uint64 `cbor:"5,keyasint,omitempty"`
}

// savedMember is a player, an onlooker or, with a Node, a hosted group that follows.
type savedMember struct {
	Nick  string `cbor:"1,keyasint,omitempty"`
	Visit uint64 `cbor:"2,keyasint,omitempty"`
	// Session and Done are known only to a warden.
	Session uint64 `cbor:"3,keyasint,omitempty"`
	Done    uint64 `cbor:"4,keyasint,omitempty"`
	Node    string `cbor:"5,keyasint,omitempty"`
}

type savedOrders struct {
	Held   bool    `cbor:"1,keyasint,omitempty"`
	Orders []order `cbor:"2,keyasint,omitempty"`
	Lines  []line  `cbor:"3,keyasint,omitempty"`
}

// Checkpoint puts the records that have changed since the last call.
func (c *Commons) Checkpoint(put book.Put) {
	if c.book == nil {
		return
	}
	changed := c.clock.told || len(c.roster.members) > 0 && c.now-c.clock.savedAt >= clockBeat
	c.book.Checkpoint(func(key string, value []byte) { changed = true; put(key, value) }, c.record)
	if !changed {
		return
	}
	now := max(c.now+c.clock.offset, c.clock.read)
	head := savedHead{Node: c.cfg.Self.Node, Warden: c.cfg.Warden, Clock: now.Microseconds() + 1}
	if c.ward != nil {
		head.Visits, head.Lead = c.ward.visits, (c.clock.offset - c.clock.calendar).Microseconds()
	}
	c.clock.told, c.clock.savedAt = false, c.now
	put(headRecord, book.Encode(head))
}

func splitKey(key string) (prefix, name string) {
	at := strings.IndexByte(key, '/') + 1
	return key[:at], key[at:]
}

// record is nil for one that should not be kept.
func (c *Commons) record(key string) []byte {
	switch prefix, name := splitKey(key); {
	case prefix == memberRecords:
		return c.memberRecord(name)
	case prefix == orderRecords:
		return c.orderRecord(name)
	case c.ward == nil && prefix == requestRecords:
		serial, _ := strconv.ParseUint(name, 16, 64)
		if ch, waiting := c.follow.outbox.find(serial); waiting && name == requestName(serial) {
			return book.Encode(ch)
		}
	case c.ward == nil:
	case prefix == nickRecords:
		if b, bound := c.ward.names.owners[name]; bound {
			return book.Encode(b)
		}
	case prefix == hostRecords:
		if v := c.ward.hosts[name]; v != nil {
			return book.Encode(savedMember{Session: v.session, Done: v.done, Node: v.seat.Node})
		}
	case kindOf(prefix) != 0:
		if ch := c.shown(slot{kindOf(prefix), name}); !ch.removes() {
			return book.Encode(change{Value: ch.Value, By: ch.By, Hosted: ch.Hosted})
		}
	}
	return nil
}

func kindOf(prefix string) kind {
	for k, p := range recordsOf {
		if p == prefix && p != "" {
			return kind(k)
		}
	}
	return 0
}

func requestName(serial uint64) string { return strconv.FormatUint(serial, 16) }

func (c *Commons) memberRecord(node string) []byte {
	m := c.roster.members[node]
	if m == nil {
		return nil
	}
	saved := savedMember{Nick: m.Nick, Visit: m.visit}
	if c.ward != nil {
		if v := c.ward.visitors[seat.Player(node)]; v != nil {
			saved.Session, saved.Done = v.session, v.done
		}
	}
	return book.Encode(saved)
}

func (c *Commons) orderRecord(node string) []byte {
	saved, parcels := savedOrders{Held: c.holds[node]}, c.post.parcels[seat.Player(node)]
	if !saved.Held && len(parcels) == 0 {
		return nil
	}
	for _, p := range parcels {
		if p.line.ID, p.order.ID = p.id, p.id; p.line.Manner != 0 {
			saved.Lines = append(saved.Lines, p.line)
		} else {
			saved.Orders = append(saved.Orders, p.order)
		}
	}
	return book.Encode(saved)
}

func (c *Commons) touchVisitor(v *visitor) {
	if v.seat.Hosted() {
		c.book.Touch(hostRecords, v.seat.Group)
	} else {
		c.book.Touch(memberRecords, v.seat.Node)
	}
}

func microseconds(n int64) time.Duration { return time.Duration(n) * time.Microsecond }
