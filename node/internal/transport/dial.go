package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/multiformats/go-multistream"
	"github.com/quic-go/quic-go"

	"paranode/node/internal/pause"
)

// crowdWait spreads out the callers that a peer has turned away. It doubles with each try.
const crowdWait = 100 * time.Millisecond

// Connect reaches a peer at its known addresses, or else where the DHT says.
func (t *Transport) Connect(ctx context.Context, id peer.ID) error {
	known, cancel := context.WithTimeout(ctx, staleTimeout)
	defer cancel()
	if dial(known, t.Host, peer.AddrInfo{ID: id}) == nil {
		return nil
	}
	if info, err := t.findPeer(ctx, id); err == nil && dial(ctx, t.Host, info) == nil {
		return nil
	}
	// A slow link may need longer than the first try had.
	if known.Err() != nil && ctx.Err() == nil && dial(ctx, t.Host, peer.AddrInfo{ID: id}) == nil {
		return nil
	}
	return fmt.Errorf("the node %s cannot be reached", id)
}

// dial clears the back-off of a peer and its relays, which would hide one that has
// restarted for up to minutes.
func dial(ctx context.Context, h host.Host, info peer.AddrInfo) error {
	if h.Network().Connectedness(info.ID) == network.Connected {
		return nil
	}
	return despiteCrowd(ctx, func() error {
		if s, ok := h.Network().(*swarm.Swarm); ok {
			s.Backoff().Clear(info.ID)
			for _, addr := range append(h.Peerstore().Addrs(info.ID), info.Addrs...) {
				if relay := relayOf(addr); relay != nil {
					s.Backoff().Clear(relay.ID)
				}
			}
		}
		return h.Connect(ctx, info)
	})
}

// streamOn opens a stream on one connection, where the host would choose among the peer's.
// Its deadline is exchangeTime away.
func streamOn(ctx context.Context, conn network.Conn, name protocol.ID) (network.Stream, error) {
	s, err := conn.NewStream(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	_ = s.SetDeadline(time.Now().Add(exchangeTime))
	if err = s.SetProtocol(name); err == nil {
		err = multistream.SelectProtoOrFail(name, s)
	}
	if err != nil {
		return nil, errors.Join(err, s.Reset())
	}
	return s, nil
}

// despiteCrowd tries again while a peer is there but hangs up, as libp2p does on all but
// 16 of the QUIC connections that arrive at once.
func despiteCrowd(ctx context.Context, try func() error) error {
	for wait := crowdWait; ; wait *= 2 {
		err := try()
		if !turnedAway(err) || wait > joinTimeout/2 || !pause.For(ctx, wait/2+rand.N(wait)) {
			return err
		}
	}
}

func turnedAway(err error) bool {
	refusal, refused := errors.AsType[*quic.TransportError](err)
	_, hungUp := errors.AsType[*quic.ApplicationError](err)
	return refused && refusal.ErrorCode == quic.ConnectionRefused || hungUp ||
		errors.Is(err, network.ErrReset) || errors.Is(err, swarm.ErrConnClosed) || errors.Is(err, io.EOF)
}
