package transport

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/protocol/ping"
	"github.com/multiformats/go-multistream"
)

const (
	// answerTime is a round trip on a clogged line, with a packet lost.
	answerTime = 4 * time.Second
	// maxDoubted peers wait to have their older connections tried.
	maxDoubted = 256
)

// dropIfDead closes a connection that does not answer. Left alone it would take half a
// minute to go, and libp2p would prefer it to a new one meanwhile.
func dropIfDead(ctx context.Context, conn network.Conn) (dropped bool) {
	if isSilent(ctx, conn) {
		_ = conn.Close()
	}
	return conn.IsClosed()
}

// DropDeadQUIC closes a peer's QUIC connections that do not answer in time. libp2p dials no
// other while there is one, so a killed node that is back at another address would be out of
// reach. The system ends a killed node's TCP, on which a download may delay any answer.
func (t *Transport) DropDeadQUIC(ctx context.Context, id peer.ID) {
	var trying sync.WaitGroup
	defer trying.Wait()
	for _, conn := range t.Host.Network().ConnsToPeer(id) {
		if conn.ConnState().Transport == "quic-v1" {
			trying.Go(func() { dropIfDead(ctx, conn) })
		}
	}
}

// isSilent asks for a sign of life, within answerTime or by ctx's deadline. A peer that no
// longer knows the connection ends it.
func isSilent(ctx context.Context, conn network.Conn) bool {
	asking, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	s, err := conn.NewStream(network.WithAllowLimitedConn(asking, "is it alive?"))
	if err == nil {
		defer context.AfterFunc(asking, func() { _ = s.Reset() })()
		// A refusal is an answer too.
		err = multistream.SelectProtoOrFail(ping.ID, s)
		_ = s.Reset()
	}
	return err != nil && errors.Is(asking.Err(), context.DeadlineExceeded)
}

// dropDead tries every connection, and gives the peers that have lost one.
func (t *Transport) dropDead(ctx context.Context) (lost []peer.AddrInfo) {
	var (
		trying sync.WaitGroup
		mu     sync.Mutex
	)
	for _, conn := range t.Host.Network().Conns() {
		trying.Go(func() {
			if info := t.Host.Peerstore().PeerInfo(conn.RemotePeer()); dropIfDead(ctx, conn) {
				mu.Lock()
				defer mu.Unlock()
				lost = append(lost, info)
			}
		})
	}
	trying.Wait()
	return lost
}

// dropReplaced tries a peer's older connections when it calls anew, as it does when it has
// moved or restarted.
func (t *Transport) dropReplaced(ctx context.Context) {
	calls := make(chan network.Conn, maxDoubted)
	notify := &network.NotifyBundle{ConnectedF: func(_ network.Network, conn network.Conn) {
		select {
		case calls <- conn:
		default:
		}
	}}
	t.Host.Network().Notify(notify)
	defer t.Host.Network().StopNotify(notify)
	var (
		trying sync.WaitGroup
		tried  sync.Map
	)
	defer trying.Wait()
	for {
		select {
		case <-ctx.Done():
			return
		case fresh := <-calls:
			for _, conn := range t.Host.Network().ConnsToPeer(fresh.RemotePeer()) {
				if !conn.Stat().Opened.Before(fresh.Stat().Opened) {
					continue
				}
				if _, busy := tried.LoadOrStore(conn, true); !busy {
					trying.Go(func() {
						defer tried.Delete(conn)
						dropIfDead(ctx, conn)
					})
				}
			}
		}
	}
}
