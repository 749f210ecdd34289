package switchboard

import (
	"context"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/framing"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

// link is a stream between two verified seats, with a goroutine for each direction.
// It outlives its Down for as long as it takes to deliver what was sent.
type link struct {
	port *Port
	peer seat.ID
	node peer.ID
	line line
	// ctx ends when the stream is to be dropped.
	ctx    context.Context
	finish context.CancelFunc
	// ready tells the writer to look again.
	ready chan struct{}

	// queued frames wait for a Flush, and flushed ones for the writer.
	queued, flushed []byte
	backlog, unread int
	// known says that the member has taken its Up, and down that it has had its Down.
	known, down bool
	linger      *time.Timer
}

// raise makes a link, in place of any link or attempt that there is. The answer, if
// the peer is owed one, is written first.
func (p *Port) raise(with seat.ID, id peer.ID, line line, theirs greeting, answer []byte) {
	b := p.board
	if old := p.links[with]; old != nil {
		old.cut()
	}
	if c := p.calls[with]; c != nil {
		c.abandon()
	}
	l := &link{port: p, peer: with, node: id, line: line, ready: make(chan struct{}, 1)}
	l.ctx, l.finish = context.WithCancel(b.cutoff)
	p.links[with] = l
	p.note(with, theirs)
	if b.countStream(id, 1); id != b.self {
		p.countRemote(1)
	}
	l.signal(presence.Signal{Kind: presence.Up})
	l.queued = answer
	l.owe(len(answer))
	l.flush()
	b.wg.Go(l.read)
	b.wg.Go(l.write)
}

func (l *link) signal(s presence.Signal) {
	if l.unread == 0 {
		l.port.signalled = append(l.port.signalled, l)
	}
	l.unread += len(s.Frame) + signalCost
	s.Peer = l.peer
	l.port.signal(s)
}

func (l *link) owe(bytes int) {
	if !l.down {
		l.backlog += bytes
		l.port.backlog += bytes
	}
}

func (l *link) flush() {
	if len(l.flushed) == 0 {
		l.flushed, l.queued = l.queued, l.flushed
	} else {
		l.flushed, l.queued = append(l.flushed, l.queued...), nil
	}
	select {
	case l.ready <- struct{}{}:
	default:
	}
}

func (l *link) lower() {
	if l.down {
		return
	}
	p := l.port
	l.owe(-l.backlog)
	l.down = true
	delete(p.links, l.peer)
	if l.node != p.board.self {
		p.countRemote(-1)
	}
	l.signal(presence.Signal{Kind: presence.Down})
	p.taken.Broadcast()
}

// cut ends the link with no regard for what it has yet to deliver.
func (l *link) cut() {
	l.lower()
	l.queued, l.flushed = nil, nil
	l.finish()
}

// hangUp has the writer send the rest and then the end of the stream. The peer
// drops the stream when it has read that far, which ends the reader.
func (l *link) hangUp() {
	l.lower()
	l.flush()
	l.linger = time.AfterFunc(lingerTime, l.finish)
}

func (l *link) read() {
	p, b := l.port, l.port.board
	for {
		frame, err := framing.Read(l.line.in, maxFrame)
		if err != nil {
			break
		}
		arrived := time.Now()
		b.mu.Lock()
		if !l.down {
			l.signal(presence.Signal{Kind: presence.Frame, Frame: frame, Arrived: arrived})
		}
		for !l.down && (l.unread >= maxUnread || l.unread >= smallUnread && p.unread >= maxPortUnread) {
			p.taken.Wait()
		}
		b.mu.Unlock()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if l.cut(); l.linger != nil {
		l.linger.Stop()
	}
	b.countStream(l.node, -1)
}

// write leaves the Down of a broken stream to the reader, which may have frames yet.
func (l *link) write() {
	dropped := make(chan struct{})
	context.AfterFunc(l.ctx, func() { drop(l.line); close(dropped) })
	defer func() { <-dropped }()
	mu := &l.port.board.mu
	var batch []byte
	for {
		select {
		case <-l.ready:
		case <-l.ctx.Done():
			return
		}
		if cap(batch) > ioChunk {
			batch = nil
		}
		mu.Lock()
		batch, l.flushed = l.flushed, batch[:0]
		last := l.down
		mu.Unlock()
		if !l.writeBatch(batch) || last && l.line.CloseWrite() != nil {
			l.finish()
			return
		}
		if last {
			return
		}
	}
}

func (l *link) writeBatch(batch []byte) bool {
	mu := &l.port.board.mu
	for len(batch) > 0 {
		_ = l.line.SetWriteDeadline(time.Now().Add(stallTime)) // if it fails, so does the write
		n, err := l.line.Write(batch[:min(len(batch), ioChunk)])
		if err != nil {
			return false
		}
		batch = batch[n:]
		mu.Lock()
		l.owe(-n)
		mu.Unlock()
	}
	return true
}
