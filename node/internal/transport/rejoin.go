package transport

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"

	"paranode/node/internal/lan"
	"paranode/node/internal/pause"
)

const (
	// watchInterval is how soon a sleep or a new address is noticed.
	watchInterval = time.Second
	// A pause of sleepLength between two looks is a sleep: routers and peers may have
	// forgotten the connections.
	sleepLength = 5 * time.Second
	// silenceLength of sending with nothing received suggests that the router has a new
	// address. It is longer than the heartbeat of presence.
	silenceLength = 6 * time.Second
	// A node that is cut off tries again after firstRetry, and ever more slowly up to lastRetry.
	firstRetry, lastRetry = time.Second, time.Minute
	// maxRedials are called back after an upset: a host's players, but not a whole DHT.
	maxRedials = 128
)

// watcher notices what silently ends connections.
type watcher struct {
	looked time.Time
	addrs  []string
	// in and out are the bytes so far. unanswered is when the first went out since any came in.
	in, out    int64
	unanswered time.Time
}

// upset takes a look, and reports whether the connections are in doubt.
func (w *watcher) upset(now time.Time, addrs []string, in, out int64) bool {
	// The monotonic clock stands still in a suspended machine, and the wall clock may be set back.
	slept := max(now.Sub(w.looked), now.Round(0).Sub(w.looked.Round(0)).Abs()) >= sleepLength
	if in != w.in {
		w.unanswered = time.Time{}
	} else if out != w.out && w.unanswered.IsZero() {
		w.unanswered = now
	}
	silent := !w.unanswered.IsZero() && now.Sub(w.unanswered) >= silenceLength
	if silent {
		w.unanswered = time.Time{}
	}
	moved := !slices.Equal(addrs, w.addrs)
	w.looked, w.addrs, w.in, w.out = now, addrs, in, out
	return slept || silent || moved
}

func machineAddrs() (texts []string) {
	addrs, _ := net.InterfaceAddrs() // which is then a change too
	for _, addr := range addrs {
		texts = append(texts, addr.String())
	}
	slices.Sort(texts)
	return texts
}

// startWatching looks for neighbours and keeps the node joined, on the machine's network.
func (t *Transport) startWatching(cfg Config) (stop func()) {
	if cfg.Local || cfg.Network != nil {
		return func() {}
	}
	if !cfg.NoLAN {
		t.LAN = lan.New(t.Host, cfg.Client)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	t.back = make(chan struct{}, 1)
	watching.Go(func() { t.stayJoined(ctx) })
	return func() {
		cancel()
		watching.Wait()
		t.LAN.Close()
	}
}

// stayJoined has the node find the mesh again whenever it has lost it, until ctx ends.
func (t *Transport) stayJoined(ctx context.Context) {
	var work sync.WaitGroup
	defer work.Wait()
	upsets := make(chan struct{}, 1)
	work.Go(func() { t.mend(ctx, upsets) })
	work.Go(func() { t.dropReplaced(ctx) })
	w := watcher{looked: time.Now(), addrs: machineAddrs()}
	for pause.For(ctx, watchInterval) {
		if w.upset(time.Now(), machineAddrs(), t.traffic.in.total.Load(), t.traffic.out.total.Load()) {
			t.LAN.Look()
			pause.Nudge(upsets)
		}
	}
}

func (t *Transport) mend(ctx context.Context, upsets <-chan struct{}) {
	// lost peers are called back once the mesh has been reached.
	var lost []peer.AddrInfo
	var next time.Time
	for wait := firstRetry; ; {
		select {
		case <-ctx.Done():
			return
		case <-upsets:
			lost = append(t.dropDead(ctx), lost...)
			lost, wait = lost[:min(len(lost), maxRedials)], firstRetry
		case <-time.After(firstRetry):
			if !t.cutOff() && len(lost) == 0 {
				wait = firstRetry
				continue
			}
			if time.Now().Before(next) {
				continue
			}
		}
		if t.rejoin(ctx, lost) {
			lost = nil
		}
		next, wait = time.Now().Add(wait), min(2*wait, lastRetry)
	}
}

// cutOff reports whether the node has had entrances, and has neither one of them nor
// anybody beyond the LAN.
func (t *Transport) cutOff() bool {
	entrances := t.knownEntrances()
	return len(entrances) > 0 && !slices.ContainsFunc(t.Host.Network().Conns(), func(conn network.Conn) bool {
		return !t.LAN.Near(conn) && !t.isForeign(conn.RemotePeer()) || slices.ContainsFunc(entrances, func(p peer.AddrInfo) bool { return p.ID == conn.RemotePeer() })
	})
}

// rejoin reports whether the node is in the mesh, and has called the lost peers.
func (t *Transport) rejoin(ctx context.Context, lost []peer.AddrInfo) bool {
	if len(lost) == 0 && !t.cutOff() {
		return true
	}
	// Dials that failed while the network was away say nothing of the peers.
	if s, ok := t.Host.Network().(*swarm.Swarm); ok {
		for _, id := range t.Host.Peerstore().Peers() {
			s.Backoff().Clear(id)
		}
	}
	t.mu.Lock()
	remembered := t.remembered
	t.mu.Unlock()
	known, _ := t.parsePeers(slices.Concat(t.Entrances(), remembered))
	ctx, cancel := context.WithTimeout(ctx, 2*joinTimeout)
	defer cancel()
	var calls sync.WaitGroup
	defer calls.Wait()
	for _, p := range lost {
		// They hold dead connections to this node, and may have no way to call it.
		calls.Go(func() { _ = t.Host.Connect(network.WithAllowLimitedConn(ctx, "rejoining"), p) })
	}
	entering, entered := context.WithTimeout(ctx, joinTimeout)
	defer entered()
	if t.DHT.Join(entering, known[:min(len(known), 2*maxRemembered)]) != nil {
		return false
	}
	if !t.cutOff() {
		pause.Nudge(t.back)
	}
	return true
}

// Back is signalled when the node has rejoined, after which the mesh may have forgotten
// what it announced. Signals coalesce, so it suits one receiver.
func (t *Transport) Back() <-chan struct{} { return t.back }
