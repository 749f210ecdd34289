package transport

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/multiformats/go-multiaddr"
)

func TestARelayKeepsToItsOwnersLimitsAndSetsNoOthers(t *testing.T) {
	start := func() host.Host {
		h, err := libp2p.New(libp2p.Transport(tcp.NewTCPTransport), libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"), libp2p.DisableMetrics())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = h.Close() })
		return h
	}
	middle, callee, first, second := start(), start(), start(), start()
	r := newRelayer(t.Context(), middle, RelayLimits{Reservations: 1, Circuits: 1})
	r.offer(true)
	defer r.offer(false)
	for _, h := range []host.Host{callee, first} {
		if _, err := client.Reserve(t.Context(), h, *host.InfoFromHost(middle)); (err == nil) != (h == callee) || r.reservations() != 1 {
			t.Fatalf("with %d reservations: %v", r.reservations(), err)
		}
	}
	through := peer.AddrInfo{ID: callee.ID(), Addrs: parseAll(fmt.Sprintf("%s/p2p/%s/p2p-circuit", middle.Addrs()[0], middle.ID()))}
	if err := dial(t.Context(), first, through); err != nil || first.Network().Connectedness(callee.ID()) != network.Connected {
		t.Fatalf("the circuit is limited, or failed: %v", err)
	}
	if dial(t.Context(), second, through) == nil {
		t.Fatal("the relay took a second circuit")
	}
	_ = first.Close()
	for began := time.Now(); dial(t.Context(), second, through) != nil; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("a circuit that had ended was still counted")
		}
	}
}

type bottomless struct{ network.Stream }

func (bottomless) Write(p []byte) (int, error) { return len(p), nil }

func TestBusyCircuitsShareTheRateAndAQuietOneWaitsOneRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const busy, seconds = 4, 10
		ctx, stop := context.WithCancel(t.Context())
		c := circuit{Stream: bottomless{}, relayer: newRelayer(ctx, nil, RelayLimits{})}
		var sent [busy]int
		var sending sync.WaitGroup
		for i := range busy {
			sending.Go(func() {
				for chunk := make([]byte, relayChunk); ctx.Err() == nil; {
					n, _ := c.Write(chunk)
					sent[i] += n
				}
			})
		}
		time.Sleep(seconds * time.Second)
		began := time.Now()
		_, err := c.Write(make([]byte, 64))
		if round := (busy + 1) * relayChunk * time.Second / DefaultRelayRate; err != nil || time.Since(began) > round {
			t.Errorf("a small message waited %v: %v", time.Since(began), err)
		}
		stop()
		sending.Wait()
		for _, bytes := range sent {
			if off := bytes - seconds*DefaultRelayRate/busy; max(off, -off) > 2*relayBurst {
				t.Errorf("they sent %v", sent)
			}
		}
	})
}

func TestPlayersWhoComeThroughARelayDoNotShareItsAddress(t *testing.T) {
	resources := resourcesOf(t, ampleMemory)
	for i := range peerCircuits {
		if _, err := resources.OpenConnection(network.DirInbound, false, multiaddr.StringCast("/ip4/198.18.0.1/tcp/1"+via)); err != nil {
			t.Fatalf("player %d: %v", i, err)
		}
	}
}
