package commons

import (
	"bytes"
	"errors"
	"time"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/seat"
)

// ward is what only the warden knows.
type ward struct {
	journal  journal
	names    *names
	visitors map[seat.ID]*visitor
	// hosts has the latest visitor of each hosted group.
	hosts map[string]*visitor
	// missing are the visitors with no link, in the order of their going.
	missing []*visitor
	kicked  map[string]kick
	hellos  map[string]ration.Bucket
	visits  uint64
	// settledAt is zero until the first hello.
	settledAt time.Duration
	shouts    ration.Bucket
}

// visitor is a member that has been let in. It outlasts a short break in its link.
type visitor struct {
	seat      seat.ID
	nick      string
	in, wants bool
	// awaited says that it followed an earlier warden, and has yet to come to this one.
	// stranger says that its session and its requests are not known.
	awaited, stranger bool
	// done is its last request in its session.
	session, done   uint64
	writes, stances ration.Bucket
	goneAt          time.Duration
}

func (v *visitor) restless() bool { return v.in != v.wants }

type kick struct {
	verdict string
	until   time.Duration
}

func newWard(b *book.Book) *ward {
	return &ward{
		journal: journal{standing: map[slot]*record{}}, names: newNames(b), hosts: map[string]*visitor{},
		visitors: map[seat.ID]*visitor{}, kicked: map[string]kick{}, hellos: map[string]ration.Bucket{},
	}
}

func (w *ward) seat(v *visitor) {
	if w.visitors[v.seat] = v; v.seat.Hosted() {
		w.hosts[v.seat.Group] = v
	}
}

// hearMember takes the parts of a message that are for the warden.
func (c *Commons) hearMember(arrived time.Duration, l *link, m *message) error {
	f := &l.feed
	if m.Hello != nil {
		if f.greeted {
			return errors.New("it said hello twice")
		}
		if f.greeted = true; !l.peer.Hosted() && !c.ward.mayKnock(c.now, l.peer.Node) {
			return errors.New("it keeps linking again")
		}
		c.receiveVisitor(arrived, l, m.Hello, m.Stance == playingIn)
	}
	if f.visitor == nil {
		return nil
	}
	if m.Ping != 0 {
		f.ping, f.pingAt = m.Ping, arrived
	}
	if (m.Stance == lookingOn || m.Stance == playingIn) && !l.peer.Hosted() {
		f.visitor.wants = m.Stance == playingIn
		c.tendStance(f.visitor)
	}
	for _, ch := range m.Requests {
		c.consider(l, ch)
	}
	return nil
}

// consider grants or refuses a request, unless it did so before the link last broke.
func (c *Commons) consider(l *link, ch change) {
	v := l.feed.visitor
	if v == nil || ch.Serial <= v.done {
		return
	}
	v.done = ch.Serial
	if c.touchVisitor(v); ch.Bequest && l.peer.Hosted() {
		c.takeBequest(ch)
		return
	}
	ch = change{Kind: ch.Kind, Name: ch.Name, Value: ch.Value}
	if ch.Kind == keyKind {
		ch.By, ch.Hosted = l.peer.Node, l.peer.Hosted()
	}
	var err error
	switch {
	case !l.peer.Hosted() && !v.writes.Take(writeLimit, c.now, float64(ch.weight())):
		err = errors.New("this player writes too fast")
	case !ch.Kind.known():
		err = errors.New("the host is too old to know what was asked")
	default:
		err = c.judge(l.peer, ch)
	}
	if err == nil {
		c.decide(ch)
	} else {
		l.refuse(ch.Kind, err.Error())
	}
}

func (l *link) refuse(what kind, why string) {
	if len(l.out.Refused) < maxRefused {
		l.out.Refused = append(l.out.Refused, change{Kind: what, Value: []byte(why)})
	}
}

// decide makes a change that has been judged.
func (c *Commons) decide(ch change) {
	w := c.ward
	if ch.Kind == kickKind || ch.Kind == banKind && !ch.removes() {
		c.turnOut(ch)
	} else if ch.Kind == banKind {
		delete(w.kicked, ch.Name)
	}
	if ch.Kind == kickKind {
		return
	}
	if ch.Kind != memberKind {
		if old := c.shown(ch.slot()); bytes.Equal(old.Value, ch.Value) && (ch.removes() || old.By == ch.By && old.Hosted == ch.Hosted) {
			return
		}
		c.book.Touch(recordsOf[ch.Kind], ch.Name)
	}
	w.journal.add(ch)
	c.show(ch)
	c.compact(true)
}
