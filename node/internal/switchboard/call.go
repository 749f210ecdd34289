package switchboard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/pause"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

// call is an attempt to link.
type call struct {
	port   *Port
	to     seat.ID
	cancel context.CancelFunc
	// askedOn, unless nil, carries a greeting that may have reached the peer since askedAt.
	askedOn stream
	askedAt time.Time
}

// crosses says whether the peer is likely to answer, although it has called too. One that
// has restarted calls on a new connection, and will never answer on the old.
func (c *call) crosses(theirs line) bool {
	ours, remote := c.askedOn.(network.Stream)
	other, _ := theirs.stream.(network.Stream)
	return c.askedOn != nil && (!remote || other == nil || ours.Conn() == other.Conn() || time.Since(c.askedAt) < crossTime)
}

// Dial makes one attempt to link, unless there is a link or an attempt already.
func (p *Port) Dial(to seat.ID) {
	b := p.board
	b.mu.Lock()
	defer b.mu.Unlock()
	if p.closed || p.links[to] != nil || p.calls[to] != nil {
		return
	}
	p.sought[to.Group] = true
	id, err := peer.Decode(to.Node)
	if err != nil || id.String() != to.Node || to == p.self || p.private && id != b.self ||
		!to.Hosted() && len(p.calls) >= maxHostLinks || !p.hasRoom(to, id) {
		p.signal(presence.Signal{Kind: presence.Down, Peer: to})
		return
	}
	ctx, cancel := context.WithTimeout(b.ctx, dialTime)
	c := &call{port: p, to: to, cancel: cancel}
	p.calls[to] = c
	b.wg.Go(func() {
		err := c.place(ctx, id)
		b.mu.Lock()
		failed := c.current()
		if failed {
			c.abandon()
			p.signal(presence.Signal{Kind: presence.Down, Peer: to})
		}
		b.mu.Unlock()
		if failed {
			b.cfg.Log.Debug(fmt.Sprintf("cannot link with %s: %v", to, err), "peer", to.Node)
		}
	})
}

func (c *call) current() bool { return c.port.calls[c.to] == c }

func (c *call) abandon() {
	delete(c.port.calls, c.to)
	c.cancel()
}

// place raises a link, or says why not. It runs without the mutex.
func (c *call) place(ctx context.Context, id peer.ID) error {
	p, b := c.port, c.port.board
	s, err := c.reach(ctx, id)
	if err != nil {
		return err
	}
	line := newLine(s)
	keep := context.AfterFunc(ctx, func() { drop(s) })
	answer, err := c.ask(line)
	switch {
	case err != nil:
	case answer.Refusal != "":
		err = fmt.Errorf("it answered %.40q", answer.Refusal)
	case !b.proves(id, p.world, c.to.Group, answer.Claim):
		err = errors.New("it did not prove that it hosts the group")
	}
	if keep() && err == nil {
		b.mu.Lock()
		wanted := c.current() && p.hasRoom(c.to, id) && !p.superseded(c.to)
		if wanted {
			p.raise(c.to, id, line, answer, nil)
		}
		b.mu.Unlock()
		if wanted {
			return nil
		}
		err = errors.New("there are too many links, or the group has another host")
	}
	if drop(s); answer.Refusal == refusedCrossed {
		pause.For(ctx, crossTime) // the peer's call is on its way, and will end this one
	}
	return err
}

// reach opens a stream when it is the call's turn.
func (c *call) reach(ctx context.Context, id peer.ID) (stream, error) {
	b := c.port.board
	if id == b.self {
		near, far := net.Pipe()
		b.pickUp(id, pipe{far})
		return pipe{near}, nil
	}
	// The hosts of a world do not wait behind players who may have gone.
	if !c.to.Hosted() {
		select {
		case c.port.turns <- struct{}{}:
			defer func() { <-c.port.turns }()
		case <-ctx.Done():
			return nil, errors.New("too many other nodes are being looked for")
		}
	}
	if b.cfg.Host.Network().Connectedness(id) != network.Connected {
		if err := b.cfg.Connect(ctx, id); err != nil {
			return nil, err
		}
	}
	return b.cfg.Host.NewStream(ctx, id, Protocol)
}

func (c *call) ask(line line) (greeting, error) {
	p := c.port
	p.board.mu.Lock()
	hello, current := p.greet(), c.current()
	c.askedOn, c.askedAt = line.stream, time.Now()
	p.board.mu.Unlock()
	if !current {
		return greeting{}, context.Canceled
	}
	hello.World, hello.From, hello.To = p.world, p.self.Group, c.to.Group
	if _, err := line.Write(hello.frame()); err != nil {
		return greeting{}, err
	}
	return readGreeting(line.in)
}
