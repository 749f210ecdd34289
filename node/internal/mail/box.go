package mail

import (
	"errors"
	"slices"
	"time"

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

// Box is one group's mail. Wake and SetClaim may be called from anywhere, and its other
// methods from one goroutine at a time.
type Box struct {
	office *Office
	self   end
	claim  []byte
	wake   chan struct{}
	dials  chan struct{}
	// A shut box takes no mail, and a deserted one sends none either. A suspended one is
	// both, and has only its last checkpoint to come.
	shut, deserted, suspended bool
	archive

	inlets map[inletName]*inlet
	// newest is the last inlet to be opened for each hosted group.
	newest map[npl.Endpoint]*inlet
	// ready lists the inlets that have letters, the longest unserved first.
	ready []*inlet
	// owed lists those whose letters have been taken since the last Flush.
	owed    []*inlet
	bounced []bounce

	// channels are all its routes, and routes the newest for each group.
	channels map[*route]struct{}
	routes   map[npl.Endpoint]*route
	// toNode lists the routes that are bound to each peer ID.
	toNode map[string][]*route
	// unflushed routes have been sent to since the last Flush.
	unflushed []*route
	bytes     int
	// watched says that someone is waiting for letters to be delivered.
	watched bool
	// last saves looking up the route for each of a run of letters.
	last     *route
	lastTo   npl.Endpoint
	lastKind npl.Kind
}

type bounce struct {
	letter npl.Letter
	why    npl.Failure
	cause  string
}

// Open makes the box of a group. A hosted group gives its claim and epoch, and then
// calls Restore.
func (o *Office) Open(namespace, group string, claim []byte, epoch uint64) (*Box, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := boxKey{namespace, group}
	if o.boxes[key] != nil {
		return nil, ErrRunning
	}
	b := &Box{
		office:   o,
		self:     end{Namespace: namespace, Group: group, Epoch: epoch},
		claim:    claim,
		wake:     make(chan struct{}, 1),
		dials:    make(chan struct{}, maxDials),
		shut:     claim != nil,
		archive:  archive{memory: newMemory(), dirtyInlets: map[*inlet]struct{}{}, dirtyRoutes: map[*route]struct{}{}},
		inlets:   map[inletName]*inlet{},
		newest:   map[npl.Endpoint]*inlet{},
		channels: map[*route]struct{}{},
		routes:   map[npl.Endpoint]*route{},
		toNode:   map[string][]*route{},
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
func (b *Box) Drain(r Recipient) { b.drain(r, false) }

// DrainAnswers is Drain for a group that is stopping. It offers a message only if an
// answer is waiting behind it.
func (b *Box) DrainAnswers(r Recipient) { b.drain(r, true) }

func (b *Box) drain(r Recipient, answersOnly bool) {
	mu := &b.office.mu
	mu.Lock()
	var ready, unserved, served []*inlet
	bounced, cautious := b.bounced, b.cautious()
	if b.bounced = nil; !cautious {
		ready, b.ready = b.ready, nil
	}
	for _, in := range ready {
		from, letters := in.sender(), in.letters
		for answersOnly && len(letters) > 0 && letters[len(letters)-1].Kind == npl.Message {
			letters = letters[:len(letters)-1]
		}
		if in.overtakes() || answersOnly && len(letters) == 0 {
			unserved = append(unserved, in)
			continue
		}
		mu.Unlock()
		n := r.Receive(from, letters)
		mu.Lock()
		if n > 0 {
			in.release(n)
			in.taken += uint64(n)
			in.heard = time.Now()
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
	if b.ready = slices.Concat(unserved, b.ready, served); len(b.ready) > 0 && !answersOnly && !cautious {
		b.Wake()
	}
	mu.Unlock()
	for _, back := range bounced {
		r.Bounce(back.letter, back.why, back.cause)
	}
}

// Flush sets off what has been sent, and acknowledges what has been drained.
// Calling it once for each slice lets them all share a write. In a durable group both
// wait for a checkpoint.
func (b *Box) Flush() {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.flush()
}

func (b *Box) flush() {
	b.urgent = b.urgent || b.durable && len(b.owed)+len(b.unflushed) > 0
	for _, in := range b.owed {
		if in.touch(); !b.holding {
			in.acknowledge(in.taken)
		}
	}
	for _, r := range b.unflushed {
		r.unflushed = false
		r.touch()
		r.transmit()
	}
	clear(b.owed)
	clear(b.unflushed)
	b.owed, b.unflushed, b.last = b.owed[:0], b.unflushed[:0], nil
}

func (b *Box) bounce(l npl.Letter, why npl.Failure, cause string) {
	if l.Kind != npl.Refusal && !isBlank(l) {
		b.bounced = append(b.bounced, bounce{l, why, cause})
		b.Wake()
	}
}
