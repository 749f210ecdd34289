// Package doctor finds out whether a node can be reached, and says in plain words what
// its owner can do about each problem. It changes nothing.
package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/node/internal/pause"
	"paranode/node/internal/transport"
)

const (
	// verdictTime is the wait for a peer's call and a relay's consent, with a second opinion.
	verdictTime, verdictPoll = 8 * time.Second, 50 * time.Millisecond
	// trialTime is a handshake across the globe, with a packet lost.
	trialTime = 3 * time.Second
	// maxAsked peers outvote one that is wrong.
	maxAsked = 5
	// maxSkew is far more than a round trip, and far less than what breaks handshakes.
	maxSkew = 2 * time.Minute
)

// How a node can be reached.
const (
	direct      = "direct"
	mapped      = "mapped"
	relayed     = "relay"
	unconfirmed = "unconfirmed"
	lanOnly     = "lan"
	localOnly   = "local"
	nowhere     = "none"
)

// What came of trying UDP or IPv6.
const (
	works    = "works"
	fails    = "fails"
	untested = "untested"
	absent   = "absent"
)

// Report is what the doctor has found.
type Report struct {
	// Reachable is "direct", "mapped", "relay", "unconfirmed", "lan", "local" or "none",
	// and Summary says that in a sentence.
	Reachable string          `json:"reachable"`
	Summary   string          `json:"summary"`
	Reach     transport.Reach `json:"reach"`
	// UDP and IPv6 are "works", "fails" or "untested". IPv6 may be "absent".
	UDP  string `json:"udp"`
	IPv6 string `json:"ipv6"`
	// Peers are connected, and Neighbours are those of them on the LAN.
	Peers      int `json:"peers"`
	Neighbours int `json:"neighbours"`
	// ClockAhead is in seconds, of the median of Clocks peers' clocks.
	ClockAhead float64   `json:"clock_ahead"`
	Clocks     int       `json:"clocks"`
	Problems   []Problem `json:"problems"`
}

// Problem is something that the owner can mend.
type Problem struct {
	// Kind is a word for programs.
	Kind   string `json:"kind"`
	What   string `json:"what"`
	Advice string `json:"advice"`
}

// Options describe the node.
type Options struct {
	// Local nodes are on loopback or a simulated network.
	Local bool
	// Bootstrap are joined first. Failing to is a problem, not an error.
	Bootstrap []string
}

// Examine takes a few seconds.
func Examine(ctx context.Context, t *transport.Transport, options Options) Report {
	f := facts{local: options.Local}
	_, f.unjoined = t.Join(ctx, options.Bootstrap)
	if len(options.Bootstrap) == 0 && len(outsiders(t)) == 0 {
		_, f.forgotten = t.Join(ctx, t.Entrances())
	}
	neighbours := slices.Collect(t.LAN.Neighbours(ctx, false))
	if !f.local {
		awaitVerdict(ctx, t)
	}
	outside := outsiders(t)
	f.outsiders = len(outside)
	var trials sync.WaitGroup
	trials.Go(func() { f.UDP = tryUDP(ctx, t.Host, outside) })
	trials.Go(func() { f.IPv6 = tryIPv6(ctx, t.Host, outside) })
	ahead, clocks := compareClocks(ctx, t.Host)
	trials.Wait()
	f.ClockAhead, f.Clocks = ahead.Round(time.Second).Seconds(), clocks
	f.Reach, f.Peers, f.Neighbours = t.Reach(), len(t.Host.Network().Peers()), len(neighbours)
	return f.diagnose()
}

// outsiders are the connections that leave the LAN.
func outsiders(t *transport.Transport) []network.Conn {
	return slices.DeleteFunc(t.Host.Network().Conns(), func(conn network.Conn) bool {
		return t.LAN.Near(conn) || !isPublic(conn.RemoteMultiaddr())
	})
}

func awaitVerdict(ctx context.Context, t *transport.Transport) {
	ctx, cancel := context.WithTimeout(ctx, verdictTime)
	defer cancel()
	t.AwaitAddrs(ctx)
	for len(outsiders(t)) > 0 && t.Reach().Reachability == transport.Unknown && pause.For(ctx, verdictPoll) {
	}
	t.AwaitAddrs(ctx)
}
