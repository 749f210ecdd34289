package movable

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// stream is its first carrier's bytes followed by its second's. Each side ends the
// first when it knows that both have the second, so no framing is needed.
type stream struct {
	first  network.Stream
	ticket ticket
	forget func()
	// writing is held over a write, and over the change of writer.
	writing sync.Mutex

	mu                     sync.Mutex
	protocol               protocol.ID
	second, reader, writer network.Stream
	// movable says that this side opened the stream and has yet to try to move it.
	movable bool
	// moving, unless nil, is closed when that try has an outcome.
	moving chan struct{}
	// wasRead says that the user has called Read.
	wasRead         bool
	readBy, writeBy time.Time
	// closings are what the user has done to the stream, and a second must undergo too.
	readClosed, writeClosed, closed, reset bool
}

func newStream(first network.Stream, name ticket, forget func()) *stream {
	return &stream{first: first, reader: first, writer: first, ticket: name, forget: sync.OnceFunc(forget)}
}

// begin hands the stream to its user.
func (s *stream) begin(agreed protocol.ID, opener bool) {
	_ = s.SetDeadline(time.Time{})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.protocol, s.movable, s.wasRead = agreed, opener, false
}

// claim says whether the caller is to move the stream, and then settle it.
func (s *stream) claim() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.movable {
		return false
	}
	s.movable, s.moving = false, make(chan struct{})
	return true
}

// settle takes nil if the stream stays where it is.
func (s *stream) settle(second network.Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if second != nil {
		s.take(second)
	}
	close(s.moving)
	s.moving = nil
}

// accept takes the opener's offer, unless the stream has ended.
func (s *stream) accept(second network.Stream) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.reset || s.second != nil {
		return false
	}
	if _, err := second.Write([]byte{1}); err != nil {
		return false
	}
	s.take(second)
	return true
}

// take brings the second carrier to the state of the first.
func (s *stream) take(second network.Stream) {
	s.second = second
	_, _ = second.SetReadDeadline(s.readBy), second.SetWriteDeadline(s.writeBy)
	switch {
	case s.reset:
		_ = second.Reset()
	case s.closed:
		_ = second.Close()
	}
	if s.writeClosed {
		_ = second.CloseWrite()
	}
	if s.readClosed {
		_ = second.CloseRead()
	}
}

func (s *stream) switchWriter() {
	s.writing.Lock()
	defer s.writing.Unlock()
	// A first that cannot be ended has broken, and the peer's reader is told so.
	_ = s.first.SetWriteDeadline(time.Time{})
	_ = s.first.CloseWrite()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writer = s.second
}

// spent says that the stream has no more use for its first carrier. One that is only
// written to never sees the end of that.
func (s *stream) spent() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writer != s.first && (s.reader != s.first || !s.wasRead)
}

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	reader := s.reader
	s.wasRead = true
	s.mu.Unlock()
	n, err := reader.Read(p)
	if reader != s.first || !errors.Is(err, io.EOF) {
		return n, err
	}
	s.mu.Lock()
	if moving := s.moving; moving != nil {
		s.mu.Unlock()
		<-moving
		s.mu.Lock()
	}
	second, reset := s.second, s.reset
	if second != nil {
		s.reader = second
	}
	s.mu.Unlock()
	switch {
	case reset:
		return n, network.ErrReset
	case second == nil:
		return n, err
	case n > 0:
		return n, nil
	}
	return second.Read(p)
}

func (s *stream) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.current().Write(p)
}

func (s *stream) current() network.Stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writer
}

// both notes something for a second carrier to come, and does it to those that there are.
func (s *stream) both(note func(), do func(network.Stream) error) error {
	s.mu.Lock()
	note()
	second := s.second
	s.mu.Unlock()
	err := do(s.first)
	if second != nil {
		return do(second) // the first may have gone with its circuit
	}
	return err
}

func (s *stream) CloseRead() error {
	return s.both(func() { s.readClosed = true }, network.Stream.CloseRead)
}

func (s *stream) CloseWrite() error {
	return s.both(func() { s.writeClosed = true }, network.Stream.CloseWrite)
}

func (s *stream) Close() error {
	defer s.forget()
	return s.both(func() { s.closed = true }, network.Stream.Close)
}

func (s *stream) Reset() error { return s.ResetWithError(network.StreamNoError) }

func (s *stream) ResetWithError(code network.StreamErrorCode) error {
	defer s.forget()
	return s.both(func() { s.reset = true }, func(c network.Stream) error { return c.ResetWithError(code) })
}

func (s *stream) SetDeadline(t time.Time) error {
	return errors.Join(s.SetReadDeadline(t), s.SetWriteDeadline(t))
}

func (s *stream) SetReadDeadline(t time.Time) error {
	return s.both(func() { s.readBy = t }, func(c network.Stream) error { return c.SetReadDeadline(t) })
}

func (s *stream) SetWriteDeadline(t time.Time) error {
	return s.both(func() { s.writeBy = t }, func(c network.Stream) error { return c.SetWriteDeadline(t) })
}

func (s *stream) Protocol() protocol.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.protocol
}

func (s *stream) SetProtocol(id protocol.ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.protocol = id
	return nil
}

func (s *stream) ID() string                 { return s.first.ID() }
func (s *stream) Stat() network.Stats        { return s.current().Stat() }
func (s *stream) Conn() network.Conn         { return s.current().Conn() }
func (s *stream) Scope() network.StreamScope { return s.current().Scope() }
