package mail

import (
	"bufio"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// stream is what a line needs of a libp2p stream.
type stream interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
	CloseWrite() error
	Reset() error
}

type pipe struct{ net.Conn }

func (p pipe) CloseWrite() error { return p.Close() }
func (p pipe) Reset() error      { return p.Close() }

// line is one stream to a peer, with a goroutine for each direction.
type line struct {
	office *Office
	peer   *correspondent
	stream stream
	routes map[uint64]*route

	// unwritten frames are written together, which is what batches mail.
	unwritten []byte
	writable  *sync.Cond
	// congested says that a route is waiting for unwritten to drain.
	congested bool
	// finishing lines write what they have and end; dead ones have ended.
	finishing, dead bool
	ended           chan struct{}
}

func newLine(o *Office, c *correspondent, s stream) *line {
	l := &line{office: o, peer: c, stream: s, routes: map[uint64]*route{}, writable: sync.NewCond(&o.mu), ended: make(chan struct{})}
	for _, loop := range []func() error{l.readLoop, l.writeLoop} {
		o.wg.Go(func() {
			err := loop()
			o.mu.Lock()
			defer o.mu.Unlock()
			l.fail(err)
		})
	}
	return l
}

func (l *line) send(kind frameType, f *frame) {
	l.queue(appendFrame(l.unwritten, kind, f))
}

func (l *line) sendLetters(channel, seq uint64, letters []npl.Letter) {
	l.queue(appendLetters(l.unwritten, channel, seq, letters))
}

func (l *line) sendAck(channel, seq uint64) { l.queue(appendAck(l.unwritten, channel, seq)) }

func (l *line) queue(unwritten []byte) {
	if !l.dead {
		l.unwritten = unwritten
		l.writable.Signal()
	}
}

func (l *line) finish() {
	l.finishing = true
	l.writable.Signal()
	_ = l.stream.SetWriteDeadline(time.Now().Add(longestWait))
}

// fail ends the line. Its channels wait to be resumed on another.
func (l *line) fail(cause error) {
	if l.dead {
		return
	}
	l.dead, l.unwritten = true, nil
	close(l.ended)
	l.writable.Signal()
	l.peer.drained.Broadcast()
	l.peer.lines = slices.DeleteFunc(l.peer.lines, func(other *line) bool { return other == l })
	// Resetting may wait for the connection.
	l.office.wg.Go(func() {
		if errors.Is(cause, errViolation) {
			l.office.cfg.Log.Warn("closed the mail stream of a peer", "peer", l.peer.id, "cause", cause)
		}
		_ = l.stream.Reset()
	})
	for _, in := range l.peer.inlets {
		if in.line == l {
			in.line, in.heard = nil, time.Now()
		}
	}
	for _, r := range l.routes {
		r.retry("the connection to " + l.peer.id.String() + " was lost")
	}
}

// writeLoop runs without the mutex.
func (l *line) writeLoop() error {
	var batch []byte
	var deadline time.Time
	for {
		var patience time.Duration
		if batch, patience = l.nextBatch(batch); batch == nil {
			return l.linger()
		}
		for chunk := range slices.Chunk(batch, ioChunk) {
			if left, most := time.Until(deadline), patience+patience/deadlineShare; left < patience || left > most {
				deadline = time.Now().Add(most)
				_ = l.stream.SetWriteDeadline(deadline)
			}
			if _, err := l.stream.Write(chunk); err != nil {
				return err
			}
		}
	}
}

// linger gives the peer a moment to read the last frames and hang up, since the
// connection may be closed next. It runs without the mutex.
func (l *line) linger() error {
	select {
	case <-l.ended:
		return net.ErrClosed
	default:
		_ = l.stream.CloseWrite()
	}
	select {
	case <-l.ended:
	case <-time.After(lingerTime):
	}
	return net.ErrClosed
}

// nextBatch takes the mutex, and swaps a written buffer for a full one. It
// returns nil when the line has ended.
func (l *line) nextBatch(spare []byte) (batch []byte, patience time.Duration) {
	l.office.mu.Lock()
	defer l.office.mu.Unlock()
	if l.congested {
		l.congested = false
		for _, r := range l.routes {
			r.transmit()
		}
	}
	for len(l.unwritten) == 0 {
		if l.dead || l.finishing {
			return nil, 0
		}
		l.writable.Wait()
	}
	if cap(spare) > 2*window {
		spare = nil
	}
	batch, l.unwritten = l.unwritten, spare[:0]
	if l.finishing {
		return batch, longestWait
	}
	return batch, l.office.timing.stall
}

// readLoop runs without the mutex, and takes it for each frame.
func (l *line) readLoop() error {
	r := bufio.NewReaderSize(l.stream, ioChunk)
	var payload []byte
	for {
		kind, size, err := readHeader(r)
		if err != nil {
			return err
		}
		if payload, err = l.readPayload(r, payload[:0], size); err != nil {
			return err
		}
		if err := l.take(kind, payload); err != nil {
			return err
		}
		if cap(payload) > window {
			payload = nil
		}
	}
}

// take parses a frame and acts on it. It runs without the mutex.
func (l *line) take(kind frameType, payload []byte) error {
	if f, letters, ok := parseCommon(kind, payload); ok {
		return l.handle(kind, &f, letters, nil)
	}
	f, letters, err := parseFrame(kind, payload)
	if err != nil {
		return err
	}
	// Each `send` has a channel of its own, so an honest peer can be this busy too.
	if kind == frameOpen && l.peer.id != l.office.self {
		if err := l.peer.opens.Wait(l.office.ctx); err != nil {
			return err
		}
	}
	var claim *hosting.Claim
	if len(f.Claim) > 0 && (kind == frameOpen || kind == frameAccept) {
		parsed, err := hosting.ParseClaim(f.Claim)
		if err != nil {
			return violation("a %v", err)
		}
		claim = &parsed
	}
	return l.handle(kind, f, letters, claim)
}

// readPayload grows its buffer as bytes come, so a length alone reserves nothing.
func (l *line) readPayload(r *bufio.Reader, payload []byte, size int) ([]byte, error) {
	if r.Buffered() < size {
		defer func() { _ = l.stream.SetReadDeadline(time.Time{}) }()
	}
	for len(payload) < size {
		have, chunk := len(payload), min(size-len(payload), ioChunk)
		if r.Buffered() < chunk {
			_ = l.stream.SetReadDeadline(time.Now().Add(l.office.timing.stall))
		}
		payload = slices.Grow(payload, chunk)[:have+chunk]
		if _, err := io.ReadFull(r, payload[have:]); err != nil {
			return nil, err
		}
	}
	return payload, nil
}

// handle takes the mutex and acts on a frame. One about a channel that has
// ended may have crossed the news of that, and is ignored.
func (l *line) handle(kind frameType, f *frame, letters []npl.Letter, claim *hosting.Claim) error {
	o := l.office
	o.mu.Lock()
	defer o.mu.Unlock()
	for kind == frameLetters && l.peer.unread >= maxPeerBytes && !l.dead && !o.closed {
		l.peer.drained.Wait()
	}
	if l.dead {
		return net.ErrClosed
	}
	if len(l.unwritten) > 2*maxUnwritten {
		return violation("frames without reading the answers")
	}
	in, r := l.peer.inlets[f.Channel], l.routes[f.Channel]
	if in != nil && in.line != l {
		in = nil
	}
	switch {
	case kind == frameOpen:
		l.openInlet(f, claim)
	case kind == frameLetters && in != nil:
		return in.receive(f.Seq, letters)
	case kind == frameClose && in != nil:
		in.forget()
	case kind == frameAccept && r != nil:
		r.accepted(f, claim)
	case kind == frameAck && r != nil:
		return r.acknowledged(f)
	case kind == frameRefuse && r != nil:
		r.refused(f)
	}
	return nil
}
