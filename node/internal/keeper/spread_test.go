package keeper

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// loner is a libp2p host with one peer, which is never connected when it is called.
type loner struct{ host.Host }

type onePeer struct{ network.Network }

func (loner) ID() peer.ID                                         { return "self" }
func (loner) Network() network.Network                            { return onePeer{} }
func (loner) SetStreamHandler(protocol.ID, network.StreamHandler) {}
func (loner) RemoveStreamHandler(protocol.ID)                     {}
func (onePeer) Peers() []peer.ID                                  { return []peer.ID{"other"} }
func (onePeer) Connectedness(peer.ID) network.Connectedness       { return network.NotConnected }

func TestAFloodOfClaimsIsPassedOnTenTimesASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		key, _, _ := crypto.GenerateEd25519Key(nil)
		charter, err := hosting.Issue(key, 1, "self", []npl.HostedGroup{{Name: "g", Roaming: true}})
		if err != nil {
			t.Fatal(err)
		}
		var calls, open atomic.Int64
		k := New(Config{Host: loner{}, Hosts: &hosting.Table{}, Log: slog.New(slog.DiscardHandler), Connect: func(ctx context.Context, _ peer.ID) error {
			calls.Add(1)
			open.Add(1)
			defer open.Add(-1)
			<-ctx.Done()
			return ctx.Err()
		}})
		k.cfg.Hosts.Learn(charter)
		for range 950 {
			k.spread(hosting.Claim{Charter: charter, Group: "g"}, "")
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Second)
		if calls.Load() != 11 || open.Load() != 1 {
			t.Errorf("the peer was called %d times, and %d calls are open", calls.Load(), open.Load())
		}
		if err := k.Close(); err != nil {
			t.Error(err)
		}
	})
}
