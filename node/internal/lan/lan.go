package lan

import (
	"context"
	"iter"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/zeroconf/v2"

	"paranode/node/internal/pause"
)

// LAN keeps a host connected to its neighbours. A nil LAN has none.
type LAN struct {
	host host.Host
	// quiet nodes look, and cannot be found.
	quiet bool
	own   atomic.Pointer[subnets]
	// server belongs to run.
	server *zeroconf.Server
	stop   context.CancelFunc
	wg     sync.WaitGroup

	// asked holds a request for a look.
	asked chan struct{}
	// begun and ended count looks.
	begun, ended atomic.Int64
}

// New starts to look for neighbours, and unless quiet to answer those who look.
func New(h host.Host, quiet bool) *LAN {
	ctx, stop := context.WithCancel(context.Background())
	l := &LAN{host: h, quiet: quiet, stop: stop, asked: make(chan struct{}, 1)}
	l.own.Store(&subnets{})
	l.begun.Store(1)
	l.wg.Go(func() { l.run(ctx) })
	return l
}

// Close says goodbye.
func (l *LAN) Close() {
	if l != nil {
		l.stop()
		l.host.RemoveStreamHandler(worldsProtocol)
		l.wg.Wait()
	}
}

// Look has the node look again soon, on whatever networks it is on by then.
func (l *LAN) Look() {
	if l != nil {
		select {
		case l.asked <- struct{}{}:
		default:
		}
	}
}

func (l *LAN) run(ctx context.Context) {
	defer l.withdraw()
	for gap := firstGap; ; l.begun.Add(1) {
		own, on := findSubnets()
		if !slices.Equal(own, *l.own.Swap(&own)) {
			l.withdraw()
			gap = firstGap
		}
		if len(own) > 0 && l.server == nil && !l.quiet {
			l.server, _ = advertise(l.host, own, on) // it can still find others, and tries again
		}
		if len(own) > 0 && l.look(ctx, own, on) {
			gap = lastGap
		} else {
			gap = min(gap, lonelyGap)
		}
		l.ended.Add(1)
		if !pause.For(ctx, leastGap) {
			return
		}
		select {
		case <-l.asked:
		case <-time.After(gap):
			gap *= 2
		case <-ctx.Done():
			return
		}
	}
}

func (l *LAN) withdraw() {
	if l.server != nil {
		l.server.Shutdown()
		l.server = nil
	}
}

// look connects to those who answer, and says whether any did.
func (l *LAN) look(ctx context.Context, own subnets, on []net.Interface) bool {
	var dials sync.WaitGroup
	defer dials.Wait()
	heard := map[peer.ID]bool{}
	// Multicast is not repeated by the radio, so silence is worth a second question.
	for try := 0; try < 2 && len(heard) == 0; try++ {
		browse(ctx, own, on, func(info peer.AddrInfo) {
			if info.ID == l.host.ID() || heard[info.ID] || len(heard) == maxNeighbours {
				return
			}
			heard[info.ID] = true
			dials.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, dialTime)
				defer cancel()
				_ = l.host.Connect(network.WithForceDirectDial(ctx, "it is on the LAN"), info) // it may be of another mesh
			})
		})
	}
	return len(heard) > 0
}

// Near reports whether a connection stays within the LAN.
func (l *LAN) Near(conn network.Conn) bool { return l != nil && l.own.Load().near(conn) }

// Connected gives the neighbours that the node is connected to.
func (l *LAN) Connected() (ids []peer.ID) {
	if l == nil {
		return nil
	}
	for _, conn := range l.host.Network().Conns() {
		if id := conn.RemotePeer(); len(ids) < maxNeighbours && l.Near(conn) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Neighbours gives those that are connected, and those that come until the look that is
// under way has ended. With afresh it starts one if none is.
func (l *LAN) Neighbours(ctx context.Context, afresh bool) iter.Seq[peer.ID] {
	return func(yield func(peer.ID) bool) {
		if l == nil {
			return
		}
		awaited := l.begun.Load()
		if afresh && l.ended.Load() >= awaited {
			awaited++
			l.Look()
		}
		for given := map[peer.ID]bool{}; ; {
			last := l.ended.Load() >= awaited
			for _, id := range l.Connected() {
				if !given[id] && (len(given) == maxNeighbours || !yield(id)) {
					return
				}
				given[id] = true
			}
			if last || !pause.For(ctx, poll) {
				return
			}
		}
	}
}
