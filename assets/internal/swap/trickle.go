package swap

import (
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// trickleHost notices messages that are arriving slowly. Bitswap shows a block
// only when it is whole, and on a slow or shared link that can take longer than
// a walk's patience.
type trickleHost struct {
	host.Host
	trickles *atomic.Int64 // counts reads of such messages
}

func (h trickleHost) SetStreamHandler(id protocol.ID, handler network.StreamHandler) {
	h.Host.SetStreamHandler(id, func(s network.Stream) {
		handler(&trickleStream{Stream: s, trickles: h.trickles})
	})
}

type trickleStream struct {
	network.Stream
	trickles *atomic.Int64
	began    time.Time // of the message under way, if any
}

// Read relies on Bitswap asking for exactly the rest of a message, so that a
// short read means that one is under way.
func (s *trickleStream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	switch {
	case n == 0 || n == len(p):
		s.began = time.Time{}
	case s.began.IsZero():
		s.began = time.Now()
	case time.Since(s.began) > slowMessage:
		s.trickles.Add(1)
	}
	return n, err
}
