package transport

import (
	"context"
	"log/slog"
	"math"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/marcopolo/simnet"
)

// cable is a place on a simulated network, which says nothing once it is cut.
type cable struct {
	net.PacketConn
	cut atomic.Bool
}

func (c *cable) ListenPacket() (net.PacketConn, error) { return c, nil }

func (c *cable) WriteTo(packet []byte, to net.Addr) (int, error) {
	if c.cut.Load() {
		return len(packet), nil
	}
	return c.PacketConn.WriteTo(packet, to)
}

// onCables gives a way to start nodes, each at a new address.
func onCables(t *testing.T) func(key crypto.PrivKey) (*Transport, *cable) {
	sim := &simnet.Simnet{LatencyFunc: simnet.StaticLatency(25 * time.Millisecond), Logger: slog.New(slog.DiscardHandler)}
	sim.Start()
	t.Cleanup(sim.Close)
	var plugged byte
	return func(key crypto.PrivKey) (*Transport, *cable) {
		plugged++
		way := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
		c := &cable{PacketConn: sim.NewEndpoint(&net.UDPAddr{IP: net.IPv4(198, 18, 0, plugged), Port: 4001}, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way})}
		if key == nil {
			key, _, _ = crypto.GenerateEd25519Key(nil) // New refuses none
		}
		node, err := New(Config{Key: key, Network: c})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = node.Close() })
		return node, c
	}
}

func enter(t *testing.T, node, through *Transport) {
	t.Helper()
	if _, err := node.Join(t.Context(), through.Addrs()); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyConnectionsThatDoNotAnswerAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		self, _ := start(nil)
		live, _ := start(nil)
		dead, wire := start(nil)
		enter(t, live, self)
		enter(t, dead, self)
		wire.cut.Store(true)
		began := time.Now()
		lost := self.dropDead(t.Context())
		if len(lost) != 1 || lost[0].ID != dead.Host.ID() || time.Since(began) > answerTime+time.Second {
			t.Errorf("lost %v after %v", lost, time.Since(began))
		}
		if self.Host.Network().Connectedness(live.Host.ID()) != network.Connected {
			t.Error("a live connection was dropped")
		}
	})
}

func TestADeadQUICConnectionIsDroppedAtTheCallersDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		self, _ := start(nil)
		other, wire := start(nil)
		enter(t, other, self)
		for _, dead := range []bool{false, true} {
			wire.cut.Store(dead)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			began := time.Now()
			self.DropDeadQUIC(ctx, other.Host.ID())
			cancel()
			if dropped := len(self.Host.Network().ConnsToPeer(other.Host.ID())) == 0; dropped != dead || time.Since(began) > time.Second {
				t.Errorf("dead: %v; dropped: %v, after %v", dead, dropped, time.Since(began))
			}
		}
	})
}

func TestAPeerThatCallsFromANewAddressLosesItsOldConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		self, _ := start(nil)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go self.dropReplaced(ctx)
		before, wire := start(nil)
		enter(t, before, self)
		wire.cut.Store(true)
		id := before.Host.ID()
		after, _ := start(before.Host.Peerstore().PrivKey(id))
		enter(t, after, self)
		time.Sleep(answerTime + time.Second)
		if conns := self.Host.Network().ConnsToPeer(id); len(conns) != 1 || !conns[0].RemoteMultiaddr().Equal(after.Host.Addrs()[0]) {
			t.Errorf("it has %v", conns)
		}
	})
}

func TestANodeThatIsCutOffKeepsTryingItsEntrances(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		self, wire := start(nil)
		entrance, _ := start(nil)
		enter(t, self, entrance)
		self.back = make(chan struct{}, 1)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		upsets := make(chan struct{}, 1)
		go self.mend(ctx, upsets)
		wire.cut.Store(true)
		time.Sleep(time.Hour)
		select {
		case <-self.Back():
			t.Fatal("it is back with no network")
		default:
		}
		wire.cut.Store(false)
		upsets <- struct{}{}
		select {
		case <-self.Back():
		case <-time.After(3 * joinTimeout):
			t.Error("it waited out its back-off")
		}
	})
}
