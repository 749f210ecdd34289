package doctor

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// clockProtocol has no request: the node that is called writes the Unix time in
// seconds, as 8 bytes, big-endian. Anything finer would help to tell machines apart.
const clockProtocol protocol.ID = "/paranode/clock/1.0.0"

// TellTime has a host answer others' doctors.
func TellTime(h host.Host, now func() time.Time) {
	h.SetStreamHandler(clockProtocol, func(s network.Stream) {
		defer s.Close()
		_ = s.SetDeadline(time.Now().Add(trialTime))
		_ = binary.Write(s, binary.BigEndian, now().Unix()) // the asker has gone
	})
}

// compareClocks gives how far this clock is ahead of a few connected peers'.
func compareClocks(ctx context.Context, h host.Host) (ahead time.Duration, clocks int) {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	var (
		asking sync.WaitGroup
		mu     sync.Mutex
		leads  []time.Duration
	)
	peers := slices.DeleteFunc(h.Network().Peers(), func(id peer.ID) bool {
		spoken, _ := h.Peerstore().FirstSupportedProtocol(id, clockProtocol)
		return spoken == ""
	})
	for _, id := range peers[:min(len(peers), maxAsked)] {
		asking.Go(func() {
			if theirs, err := askTime(ctx, h, id); err == nil {
				mu.Lock()
				defer mu.Unlock()
				leads = append(leads, time.Now().Truncate(time.Second).Sub(theirs))
			}
		})
	}
	if asking.Wait(); len(leads) == 0 {
		return 0, 0
	}
	slices.Sort(leads)
	// Of two in the middle, the one that agrees with this clock is believed.
	low, high := leads[(len(leads)-1)/2], leads[len(leads)/2]
	return min(max(low, 0), high), len(leads)
}

func askTime(ctx context.Context, h host.Host, id peer.ID) (time.Time, error) {
	s, err := h.NewStream(network.WithAllowLimitedConn(network.WithNoDial(ctx, "only connected peers"), "8 bytes"), id, clockProtocol)
	if err != nil {
		return time.Time{}, err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	var seconds int64
	err = binary.Read(s, binary.BigEndian, &seconds)
	return time.Unix(seconds, 0), err
}
