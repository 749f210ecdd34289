package transport

import (
	"fmt"
	"testing"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/multiformats/go-multiaddr"
)

// resourcesOf gives the limits of a machine with that much memory, and none of it to spare.
func resourcesOf(t *testing.T, bytes int64) network.ResourceManager {
	t.Helper()
	limits := scalingLimits(capacityFor(bytes))
	resources, err := newResources(limits.Scale(0, 0))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = resources.Close() })
	return resources
}

// arrive takes what a player does who calls over TCP.
func arrive(resources network.ResourceManager, ip string, id peer.ID, protocols ...protocol.ID) error {
	conn, err := resources.OpenConnection(network.DirInbound, true, multiaddr.StringCast("/ip4/"+ip+"/tcp/1"))
	if err != nil {
		return err
	}
	if err := conn.SetPeer(id); err != nil {
		return err
	}
	for _, name := range protocols {
		stream, err := resources.OpenStream(id, network.DirInbound)
		if err != nil {
			return err
		}
		if err := stream.SetProtocol(name); err != nil {
			return err
		}
		// yamux charges the peer for the window.
		if err := conn.PeerScope().ReserveMemory(256<<10, network.ReservationPriorityAlways); err != nil {
			return err
		}
	}
	return nil
}

func TestAMachineWithAmpleMemoryCanHostAFullWorld(t *testing.T) {
	resources := resourcesOf(t, ampleMemory)
	for i := range 2048 {
		if err := arrive(resources, fmt.Sprintf("198.18.%d.%d", i>>8, i&255), peer.ID(fmt.Sprint(i)), "/presence", "/mail", "/blocks"); err != nil {
			t.Fatalf("player %d: %v", i, err)
		}
	}
}

func TestAClassroomCanShareAnAddress(t *testing.T) {
	resources := resourcesOf(t, leastMemory)
	for i := range connsPerAddress + 1 {
		if err := arrive(resources, "198.18.0.1", peer.ID(fmt.Sprint(i))); (err != nil) != (i == connsPerAddress) {
			t.Fatalf("pupil %d: %v", i, err)
		}
	}
}

func TestFullWindowsTakeUnderHalfOfAMachinesMemory(t *testing.T) {
	const quicWindow, tcpWindow = 768 << 10, 256 << 10
	for _, bytes := range []int64{leastMemory, 1 << 30, 3 << 30, ampleMemory, 64 << 30} {
		resources, taken := resourcesOf(t, bytes), int64(0)
		for i := 0; ; i++ {
			conn, err := resources.OpenConnection(network.DirInbound, false, multiaddr.StringCast(fmt.Sprintf("/ip4/198.18.%d.%d/tcp/1", i>>8, i&255)))
			if err != nil || conn.SetPeer(peer.ID(fmt.Sprint(i))) != nil {
				break
			}
			for taken += quicWindow; conn.PeerScope().ReserveMemory(tcpWindow, network.ReservationPriorityAlways) == nil; {
				taken += tcpWindow
			}
		}
		if taken >= bytes/2 || taken < min(bytes, ampleMemory)/4 {
			t.Errorf("peers can take %d MiB of %d", taken>>20, bytes>>20)
		}
	}
}
