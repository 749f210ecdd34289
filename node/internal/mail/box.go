package mail

import (
	"context"
	"errors"
	"slices"

	"paranode/npl"
)

// ErrRunning says that the group has a box already.
var ErrRunning = errors.New("the group is running on this node already")

// Recipient takes a box's mail, as an npl.Group does.
type Recipient interface {
	// Receive returns how many of the letters it took.
	Receive(from npl.Sender, letters []npl.Letter) int
	// Bounce takes back a letter that could not be delivered.
	Bounce(l npl.Letter, why npl.Failure, cause string)
}

// Box is one group's mail. Wake may be called from anywhere, and its other
// methods from one goroutine at a time.
type Box struct {
	office *Office
	self   end
	claim  []byte
	wake   chan struct{}
	dials  chan struct{}
	// closing boxes take no more mail.
	closing bool

	inlets map[*inlet]struct{}
	// ready lists the inlets that have letters, the longest unserved first.
	ready []*inlet
	// owed lists those whose letters have been taken since the last Flush.
	owed    []*inlet
	bounced []bounce

	routes map[npl.Endpoint]*route
	// toNode lists the routes that are bound to each peer ID.
	toNode map[string][]*route
	// unflushed routes have been sent to since the last Flush.
	unflushed []*route
	bytes     int
	// watched says that someone is waiting for bytes to reach zero.
	watched bool
	// last saves looking up the route for each of a run of letters.
	last   *route
	lastTo npl.Endpoint
}

type bounce struct {
	letter npl.Letter
	why    npl.Failure
	cause  string
}

// Open makes the box of a group. A hosted group gives its claim and epoch.
func (o *Office) Open(namespace, group string, claim []byte, epoch uint64) (*Box, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := boxKey{namespace, group}
	if o.boxes[key] != nil {
		return nil, ErrRunning
	}
	b := &Box{
		office: o,
		self:   end{Namespace: namespace, Group: group, Epoch: epoch},
		claim:  claim,
		wake:   make(chan struct{}, 1),
		dials:  make(chan struct{}, maxDials),
		inlets: map[*inlet]struct{}{},
		routes: map[npl.Endpoint]*route{},
		toNode: map[string][]*route{},
	}
	o.boxes[key] = b
	return b, nil
}

// superseded says whether the node has learnt that another hosts the box's group.
func (b *Box) superseded() bool {
	host, _ := b.office.hostOf(npl.Endpoint{Namespace: b.self.Namespace, Group: b.self.Group})
	return b.claim != nil && host != "" && host != b.office.self
}

// Woken is signalled when there may be something to Drain.
func (b *Box) Woken() <-chan struct{} { return b.wake }

// Wake signals Woken.
func (b *Box) Wake() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Drain offers r what has come. If r leaves some, the box is woken again.
func (b *Box) Drain(r Recipient) {
	mu := &b.office.mu
	mu.Lock()
	ready, bounced := b.ready, b.bounced
	b.ready, b.bounced = nil, nil
	var unserved, served []*inlet
	for _, in := range ready {
		from, letters := in.sender(), in.letters
		mu.Unlock()
		n := r.Receive(from, letters)
		mu.Lock()
		if n > 0 {
			in.release(n)
			in.taken += uint64(n)
			b.owed = append(b.owed, in)
		}
		switch {
		case len(in.letters) == 0:
			in.listed, in.letters = false, nil
		case n == 0:
			unserved = append(unserved, in)
		default:
			served = append(served, in)
		}
	}
	if b.ready = slices.Concat(unserved, b.ready, served); len(b.ready) > 0 {
		b.Wake()
	}
	mu.Unlock()
	for _, back := range bounced {
		r.Bounce(back.letter, back.why, back.cause)
	}
}

// Flush sets off what has been sent, and acknowledges what has been drained.
// Calling it once for each slice lets them all share a write.
func (b *Box) Flush() {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.flush()
}

func (b *Box) flush() {
	for _, in := range b.owed {
		in.acknowledge()
	}
	for _, r := range b.unflushed {
		r.unflushed = false
		r.transmit()
	}
	clear(b.owed)
	clear(b.unflushed)
	b.owed, b.unflushed, b.last = b.owed[:0], b.unflushed[:0], nil
}

// Settled says whether all that was sent has been taken or has bounced. The
// box is woken when it becomes so.
func (b *Box) Settled() bool {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.watched = b.bytes > 0
	return !b.watched
}

// Close turns away unread mail, so that its senders keep it for the group's
// next start. Until ctx ends it goes on sending; what is left then goes to r.
func (b *Box) Close(ctx context.Context, r Recipient) {
	mu := &b.office.mu
	mu.Lock()
	b.closing = true
	b.flush()
	for in := range b.inlets {
		in.turnAway()
	}
	for _, in := range b.ready {
		in.release(len(in.letters))
	}
	b.ready = nil
	mu.Unlock()
	for !b.Settled() && ctx.Err() == nil {
		select {
		case <-b.wake:
		case <-ctx.Done():
		}
	}
	mu.Lock()
	for _, route := range b.routes {
		route.giveUp()
	}
	delete(b.office.boxes, boxKey{b.self.Namespace, b.self.Group})
	mu.Unlock()
	b.Drain(r)
}

func (b *Box) bounce(l npl.Letter, why npl.Failure, cause string) {
	if l.Kind != npl.Refusal {
		b.bounced = append(b.bounced, bounce{l, why, cause})
		b.Wake()
	}
}
