package movable

import (
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
)

func (m *Host) wake() {
	select {
	case m.connected <- struct{}{}:
	default:
	}
}

// moveUntilClosed sleeps while the node has no relayed connection.
func (m *Host) moveUntilClosed() {
	var unused map[network.Conn]time.Time
	var again <-chan time.Time
	for {
		select {
		case <-m.ctx.Done():
			return
		case <-m.connected:
		case <-again:
		}
		m.mu.Lock()
		streams := slices.Collect(maps.Values(m.streams))
		m.mu.Unlock()
		spent := map[network.Conn]int{}
		for _, s := range streams {
			circuit := s.first.Conn()
			switch {
			case s.Conn().IsClosed():
				s.forget() // its user may never close it
			case s.spent():
				spent[circuit]++
			case m.direct(circuit.RemotePeer()) != nil && s.claim():
				m.wg.Go(func() { m.move(s) })
			}
		}
		circuits := slices.DeleteFunc(m.Network().Conns(), func(conn network.Conn) bool { return !isRelayed(conn) })
		unused, again = m.free(circuits, spent, unused), nil
		if len(circuits) > 0 {
			again = time.After(sweepTime)
		}
	}
}

// free closes the circuits that nothing has needed for a while, and says since when
// the others have been unused.
func (m *Host) free(circuits []network.Conn, spent map[network.Conn]int, before map[network.Conn]time.Time) map[network.Conn]time.Time {
	unused := map[network.Conn]time.Time{}
	for _, circuit := range circuits {
		if m.direct(circuit.RemotePeer()) == nil || len(circuit.GetStreams()) > spent[circuit] {
			continue
		}
		switch since, was := before[circuit]; {
		case !was:
			unused[circuit] = time.Now()
		case time.Since(since) < sweepTime:
			unused[circuit] = since
		default:
			m.wg.Go(func() { _ = circuit.Close() })
		}
	}
	return unused
}

// move offers the peer a direct stream in place of one that has been claimed.
func (m *Host) move(s *stream) {
	ctx, cancel := context.WithTimeout(m.ctx, headerTime)
	defer cancel()
	second, err := m.Host.NewStream(network.WithNoDial(ctx, "moving a stream"), s.first.Conn().RemotePeer(), Protocol)
	if err != nil {
		s.settle(nil)
		return
	}
	_ = second.SetDeadline(time.Now().Add(headerTime))
	var taken [1]byte
	if _, err = second.Write(append([]byte{verbMove}, s.ticket[:]...)); err == nil {
		_, err = io.ReadFull(second, taken[:])
	}
	if err != nil {
		// The peer may have moved, and its end of the first must not pass for the stream's.
		_ = s.Reset()
	}
	if err != nil || taken[0] == 0 {
		_ = second.Reset()
		s.settle(nil)
		return
	}
	s.settle(second)
	s.switchWriter()
}
