package transport

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/pause"
)

const (
	// idleTime outlasts a lookup or a pause in a download. Most such peers are not needed again.
	idleTime = 30 * time.Second
	// A peer that is needed again within regularTime, as by a poll, is then kept idle for
	// as long, since its keep-alives cost less than its handshakes.
	regularTime = 5 * time.Minute
	// keptIdle connections keep the node in the mesh, and a small mesh whole.
	keptIdle = 8
)

// lingers says that a protocol keeps its streams open when it has nothing to say.
func lingers(name protocol.ID) bool {
	return strings.Contains(string(name), "/kad/") || strings.Contains(string(name), "/bitswap")
}

// activity is when each peer was last of use.
type activity struct {
	mu   sync.Mutex
	last map[peer.ID]time.Time
}

func (a *activity) note(id peer.ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.last == nil {
		a.last = map[peer.ID]time.Time{}
	}
	a.last[id] = time.Now()
}

// startIdling closes the connections that the node opened and no longer uses, since
// each costs a keep-alive every 15 s. Those that others opened are theirs to close.
func (t *Transport) startIdling() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var closing sync.WaitGroup
	closing.Go(func() {
		closed := map[peer.ID]time.Time{}
		for pause.For(ctx, idleTime/3) {
			for _, conn := range t.idle(closed) {
				closed[conn.RemotePeer()] = time.Now()
				_ = conn.Close() // it is gone either way
			}
		}
	})
	return func() {
		cancel()
		closing.Wait()
	}
}

// idle is told when peers were last closed, and forgets those that have not come back in time.
func (t *Transport) idle(closed map[peer.ID]time.Time) []network.Conn {
	conns, keeper, used := t.Host.Network().Conns(), t.Host.ConnManager(), &t.traffic.used
	last := make(map[peer.ID]time.Time, len(conns))
	for _, conn := range conns {
		id := conn.RemotePeer()
		if keeper.IsProtected(id, keepTag) || keeper.IsProtected(id, reservationTag) ||
			slices.ContainsFunc(conn.GetStreams(), func(s network.Stream) bool { return !lingers(s.Protocol()) }) {
			used.note(id)
		}
	}
	used.mu.Lock()
	for _, conn := range conns {
		id := conn.RemotePeer()
		last[id] = slices.MaxFunc([]time.Time{last[id], used.last[id], conn.Stat().Opened}, time.Time.Compare)
	}
	used.last = maps.Clone(last)
	used.mu.Unlock()
	maps.DeleteFunc(closed, func(id peer.ID, at time.Time) bool { return last[id].IsZero() && time.Since(at) > regularTime })
	conns = slices.DeleteFunc(conns, func(conn network.Conn) bool {
		patience := idleTime
		if _, regular := closed[conn.RemotePeer()]; regular {
			patience = regularTime
		}
		return conn.Stat().Direction != network.DirOutbound || time.Since(last[conn.RemotePeer()]) < patience
	})
	// The peers of the latest links are those that push new releases.
	entrances := t.knownEntrances()
	for _, p := range entrances[:min(len(entrances), keptIdle/2)] {
		last[p.ID] = time.Now()
	}
	slices.SortFunc(conns, func(a, b network.Conn) int {
		return cmp.Or(last[b.RemotePeer()].Compare(last[a.RemotePeer()]), cmp.Compare(a.RemotePeer(), b.RemotePeer()))
	})
	return conns[min(len(conns), keptIdle):]
}
