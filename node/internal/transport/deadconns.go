package transport

import (
	"context"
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

// isSilent asks for a sign of life. A peer that no longer knows the connection ends it.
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
	return err != nil && ctx.Err() == nil && asking.Err() != nil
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
