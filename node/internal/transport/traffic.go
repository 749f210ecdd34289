package transport

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/metrics"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// trafficWindow is the least time that a rate is averaged over.
const trafficWindow = time.Second

// traffic is libp2p's bandwidth reporter. The stock one would start a goroutine
// that nothing can stop, and keep a meter for every peer ever seen.
type traffic struct {
	// Reporter is never told anything. It supplies the queries that nobody makes.
	metrics.Reporter
	in, out meter
	used    activity
	volumes volumes
	peers   peerMeters
}

func newTraffic() *traffic {
	now := time.Now()
	return &traffic{Reporter: metrics.NewBandwidthCounter(), in: meter{at: now}, out: meter{at: now}}
}

func (t *traffic) LogRecvMessage(bytes int64) { t.in.total.Add(bytes) }
func (t *traffic) LogSentMessage(bytes int64) { t.out.total.Add(bytes) }

func (t *traffic) LogSentMessageStream(bytes int64, name protocol.ID, id peer.ID) {
	t.volumes.of(name).out.Add(bytes)
	if m := t.peers.of(id); m != nil {
		m.out.total.Add(bytes)
	}
	t.noteUse(bytes, name, id)
}

func (t *traffic) LogRecvMessageStream(bytes int64, name protocol.ID, id peer.ID) {
	t.volumes.of(name).in.Add(bytes)
	if m := t.peers.of(id); m != nil {
		m.in.total.Add(bytes)
	}
	t.noteUse(bytes, name, id)
}

func (t *traffic) noteUse(bytes int64, name protocol.ID, id peer.ID) {
	if bytes > 0 && lingers(name) {
		t.used.note(id)
	}
}

// Traffic is in bytes a second, over all streams. It is worked out anew at most
// once a second, from what has passed since the last time.
func (t *Transport) Traffic() (in, out float64) { return t.traffic.in.rate(), t.traffic.out.rate() }

type meter struct {
	total atomic.Int64

	mu sync.Mutex
	// The total was then at the time at, and had been growing by last a second.
	at   time.Time
	then int64
	last float64
}

func (m *meter) rate() float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now := time.Now(); now.Sub(m.at) >= trafficWindow {
		total := m.total.Load()
		m.at, m.then, m.last = now, total, float64(total-m.then)/now.Sub(m.at).Seconds()
	}
	return m.last
}
