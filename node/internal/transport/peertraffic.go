package transport

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
)

// Rate is bytes a second on streams.
type Rate struct{ In, Out float64 }

type peerMeter struct{ in, out meter }

// peerMeters are for the peers that were connected when someone last asked, so a node
// that nobody watches has none. The map is replaced, so that counting takes no lock.
type peerMeters struct {
	replacing sync.Mutex
	known     atomic.Pointer[map[peer.ID]*peerMeter]
}

func (p *peerMeters) of(id peer.ID) *peerMeter {
	if known := p.known.Load(); known != nil {
		return (*known)[id]
	}
	return nil
}

// PeerTraffic is Traffic for each connected peer, from the first call that finds it.
func (t *Transport) PeerTraffic() map[peer.ID]Rate {
	p := &t.traffic.peers
	p.replacing.Lock()
	defer p.replacing.Unlock()
	meters, rates, now := map[peer.ID]*peerMeter{}, map[peer.ID]Rate{}, time.Now()
	for _, id := range t.Host.Network().Peers() {
		m := p.of(id)
		if m == nil {
			m = &peerMeter{in: meter{at: now}, out: meter{at: now}}
		}
		meters[id], rates[id] = m, Rate{m.in.rate(), m.out.rate()}
	}
	p.known.Store(&meters)
	return rates
}
