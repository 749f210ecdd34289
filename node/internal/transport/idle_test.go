package transport

import (
	"io"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/quic-go/quic-go"
)

func TestIdleConnectionsAreClosedButForAFew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		self, _ := start(nil)
		var others []*Transport
		for range keptIdle + 6 {
			other, _ := start(nil)
			_ = other.DHT.Close() // so that only the test opens connections
			other.Host.SetStreamHandler("/held", func(s network.Stream) { _, _ = io.Copy(io.Discard, s) })
			others = append(others, other)
		}
		caller, held, relay := others[0], others[1], others[2]
		if err := caller.Host.Connect(t.Context(), *host.InfoFromHost(self.Host)); err != nil {
			t.Fatal(err)
		}
		for _, other := range others {
			if err := self.Host.Connect(t.Context(), *host.InfoFromHost(other.Host)); err != nil {
				t.Fatal(err)
			}
		}
		self.Host.ConnManager().Protect(relay.Host.ID(), keepTag)
		if _, err := self.Host.NewStream(t.Context(), held.Host.ID(), "/held"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * idleTime)
		if left := len(self.Host.Network().Conns()); left != keptIdle+3 {
			t.Errorf("%d connections are left", left)
		}
		for i, other := range others[:3] {
			if self.Host.Network().Connectedness(other.Host.ID()) != network.Connected {
				t.Errorf("connection %d was closed", i)
			}
		}
		for _, other := range others {
			if err := self.Host.Connect(t.Context(), *host.InfoFromHost(other.Host)); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(regularTime - idleTime)
		if left := len(self.Host.Network().Conns()); left != len(others) {
			t.Errorf("only %d are left, though they were needed again", left)
		}
	})
}

func TestACrowdCanJoinAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := onCables(t)
		entrance, _ := start(nil)
		var crowd []*Transport
		for range 48 {
			node, _ := start(nil)
			crowd = append(crowd, node)
		}
		var joining sync.WaitGroup
		for _, node := range crowd {
			node.Host.RemoveStreamHandler("/paranode/kad/1.0.0") // or each would call all the others
			joining.Go(func() {
				if _, err := node.Join(t.Context(), entrance.Addrs()); err != nil {
					t.Error(err)
				}
			})
		}
		joining.Wait()
	})
}

func TestOnlyAPeerThatHungUpIsTriedAgain(t *testing.T) {
	for failure, want := range map[error]int{
		&quic.ApplicationError{Remote: true, ErrorCode: 1, ErrorMessage: "queue full"}: 2,
		&quic.TransportError{Remote: true, ErrorCode: quic.ConnectionRefused}:          2,
		&quic.HandshakeTimeoutError{}: 1,
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			_ = despiteCrowd(t.Context(), func() error {
				if tries++; tries == 1 {
					return failure
				}
				return nil
			})
			if tries != want {
				t.Errorf("%v: %d tries", failure, tries)
			}
		})
	}
}
