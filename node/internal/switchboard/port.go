package switchboard

import (
	"maps"
	"sync"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/framing"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

// Port is one member's links. It is a presence.Port, and safe for concurrent use.
//
// A link takes frames once its Up has been taken. Until then the member may still
// be speaking to the link before it, in words that the new one must not carry.
type Port struct {
	board   *Board
	world   string
	self    seat.ID
	claim   []byte
	wake    func()
	session uint64
	// private ports link only within the node.
	private bool
	// turns has a token for each dial that is under way.
	turns chan struct{}
	// taken is signalled when paused readers may go on.
	taken *sync.Cond

	links         map[seat.ID]*link
	calls         map[seat.ID]*call
	serial, takes uint64
	// heard has the greeting that began the latest link with each seat.
	heard map[seat.ID]stamp
	// sought has the hosted groups that the member has dialled.
	sought map[string]bool
	// remote counts the links to other nodes.
	remote  int
	signals []presence.Signal
	// signalled links have something in signals, and unflushed ones in their queues.
	signalled, unflushed []*link
	unread, backlog      int
	settled, closed      bool
}

// Settle says that the member has begun to tick, and needs no waking for frames.
func (p *Port) Settle() {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	p.settled = true
}

// SetClaim replaces the claim of a group that runs on. Its links stay, and a greeting
// that is on its way is believed, since it names the same host.
func (p *Port) SetClaim(claim []byte) {
	p.board.mu.Lock()
	p.claim = claim
	p.board.mu.Unlock()
	p.board.believe(claim)
}

// Upload is the member's share of the node's, in bytes a second.
func (p *Port) Upload() int64 {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	sharers := p.board.uploaders
	if p.remote == 0 {
		sharers++
	}
	return p.board.cfg.Upload / int64(sharers)
}

// known gives the link that the member means by a seat, or nil.
func (p *Port) known(to seat.ID) *link {
	if l := p.links[to]; l != nil && l.known {
		return l
	}
	return nil
}

// Hangup ends a link after what has been sent.
func (p *Port) Hangup(to seat.ID) {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	if l := p.known(to); l != nil {
		l.hangUp()
	}
}

// Send queues a frame. A link that is too far behind to take it is cut.
func (p *Port) Send(to seat.ID, frame []byte) {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	l := p.known(to)
	if l == nil {
		return
	}
	if len(frame) > maxFrame || l.backlog+len(frame) > maxBacklog {
		// The log may block.
		p.board.wg.Go(func() {
			p.board.cfg.Log.Warn("cut the link with "+to.String()+": it was sent more than it can take", "peer", to.Node)
		})
		l.cut()
		return
	}
	if len(l.queued) == 0 {
		p.unflushed = append(p.unflushed, l)
	}
	before := len(l.queued)
	l.queued = framing.Append(l.queued, frame)
	l.owe(len(l.queued) - before)
	if p.backlog > maxPortBacklog {
		for _, other := range p.links {
			if other.backlog > l.backlog {
				l = other
			}
		}
		l.cut()
	}
}

// Flush sets off what has been queued.
func (p *Port) Flush() {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	for _, l := range p.unflushed {
		l.flush()
	}
	clear(p.unflushed)
	p.unflushed = p.unflushed[:0]
}

// Backlog is the bytes that a link has yet to write.
func (p *Port) Backlog(to seat.ID) int {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	if l := p.known(to); l != nil {
		return l.backlog
	}
	return 0
}

// Take gives what has happened since the last call, in order.
func (p *Port) Take() []presence.Signal {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	for _, l := range p.signalled {
		l.unread, l.known = 0, true
	}
	signals := p.signals
	clear(p.signalled)
	p.signals, p.signalled, p.unread = nil, p.signalled[:0], 0
	p.takes++
	p.taken.Broadcast()
	return signals
}

// Pending reports whether Take would give anything.
func (p *Port) Pending() bool {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	return len(p.signals) > 0
}

// Close hangs up on everyone, and frees the seat.
func (p *Port) Close() {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	p.close()
}

func (p *Port) close() {
	if p.closed {
		return
	}
	p.closed = true
	delete(p.board.ports, portKey{p.world, p.self.Group})
	for _, c := range p.calls {
		c.abandon()
	}
	for _, l := range p.links {
		l.hangUp()
	}
}

func (p *Port) signal(s presence.Signal) {
	p.signals = append(p.signals, s)
	p.unread += len(s.Frame) + signalCost
	if !p.closed && (s.Kind != presence.Frame || !p.settled) {
		p.wake()
	}
}

// hasRoom says whether there may be a link with a seat.
func (p *Port) hasRoom(with seat.ID, id peer.ID) bool {
	limit := maxPlayerLinks
	if p.self.Hosted() {
		limit = maxHostLinks
	}
	return p.board.streams[id] < maxPeerLinks && (with.Hosted() || len(p.links) < limit || p.links[with] != nil)
}

func (p *Port) countRemote(change int) {
	if p.remote == 0 {
		p.board.uploaders++
	}
	if p.remote += change; p.remote == 0 {
		p.board.uploaders--
	}
}

// greet starts the port's next greeting.
func (p *Port) greet() greeting {
	p.serial++
	return greeting{Claim: p.claim, Session: p.session, Serial: p.serial}
}

// stamp is a greeting, and how many Takes there had been when it came.
type stamp struct{ session, serial, takes uint64 }

func (p *Port) note(from seat.ID, g greeting) {
	if len(p.heard) >= 2*maxHostLinks {
		maps.DeleteFunc(p.heard, func(s seat.ID, _ stamp) bool { return p.links[s] == nil })
	}
	p.heard[from] = stamp{g.Session, g.Serial, p.takes}
}

// overtaken says whether a call is older than a link that its caller has had since.
func (p *Port) overtaken(from seat.ID, hello greeting) bool {
	last := p.heard[from]
	return last.session == hello.Session && hello.Serial < last.serial
}

// swamped says whether a call must wait for the member to catch up. Each Up costs it a
// description of the world, so a seat gets one in a tick.
func (p *Port) swamped(from seat.ID) bool {
	last, heard := p.heard[from]
	return heard && last.takes == p.takes || len(p.signalled) >= 2*maxHostLinks
}
