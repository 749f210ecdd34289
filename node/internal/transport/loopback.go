package transport

import (
	"context"
	"errors"

	"github.com/libp2p/go-libp2p/core/control"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

var errNotLoopback = errors.New("--local allows only loopback addresses")

// loopbackOnly keeps a host from dialling or looking up any other address,
// whatever its peers tell it.
type loopbackOnly struct{}

func (loopbackOnly) InterceptPeerDial(peer.ID) bool { return true }

func (loopbackOnly) InterceptAddrDial(_ peer.ID, addr multiaddr.Multiaddr) bool {
	return manet.IsIPLoopback(addr)
}

func (loopbackOnly) InterceptAccept(addrs network.ConnMultiaddrs) bool {
	return manet.IsIPLoopback(addrs.RemoteMultiaddr())
}

func (loopbackOnly) InterceptSecured(network.Direction, peer.ID, network.ConnMultiaddrs) bool {
	return true
}

func (loopbackOnly) InterceptUpgraded(network.Conn) (bool, control.DisconnectReason) { return true, 0 }

func (loopbackOnly) ResolveDNSAddr(context.Context, peer.ID, multiaddr.Multiaddr, int, int) ([]multiaddr.Multiaddr, error) {
	return nil, errNotLoopback
}

func (loopbackOnly) ResolveDNSComponent(context.Context, multiaddr.Multiaddr, int) ([]multiaddr.Multiaddr, error) {
	return nil, errNotLoopback
}
