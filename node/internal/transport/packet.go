package transport

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/config"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
	quic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

var errOneAddress = errors.New("a node on a given network has one address, and no DNS")

// Network is a network other than the machine's.
type Network interface {
	// ListenPacket opens a connection whose LocalAddr is a *net.UDPAddr.
	ListenPacket() (net.PacketConn, error)
}

// packets runs QUIC over one given connection, and keeps libp2p from opening another.
type packets struct {
	conn    net.PacketConn
	addr    *net.UDPAddr
	manager *quicreuse.ConnManager
}

func openPackets(network Network, key crypto.PrivKey) (*packets, error) {
	resetKey, err := config.PrivKeyToStatelessResetKey(key)
	if err != nil {
		return nil, err
	}
	tokenKey, err := config.PrivKeyToTokenGeneratorKey(key)
	if err != nil {
		return nil, err
	}
	p := &packets{}
	if p.conn, err = network.ListenPacket(); err != nil {
		return nil, err
	}
	if p.addr, _ = p.conn.LocalAddr().(*net.UDPAddr); p.addr == nil {
		return nil, errors.Join(fmt.Errorf("%v is not a UDP address", p.conn.LocalAddr()), p.conn.Close())
	}
	p.manager, err = quicreuse.NewConnManager(resetKey, tokenKey,
		quicreuse.OverrideListenUDP(p.listen),
		quicreuse.OverrideSourceIPSelector(func() (quicreuse.SourceIPSelector, error) { return p, nil }))
	if err != nil {
		return nil, errors.Join(err, p.conn.Close())
	}
	return p, nil
}

func (p *packets) options() []libp2p.Option {
	addr, _ := manet.FromNetAddr(p.addr) // every UDP address has a multiaddr
	return []libp2p.Option{
		libp2p.QUICReuse(func() *quicreuse.ConnManager { return p.manager }),
		libp2p.Transport(quic.NewTransport),
		libp2p.ListenAddrStrings(addr.String() + "/quic-v1"),
		libp2p.MultiaddrResolver(p),
		libp2p.DisableRelay(),
	}
}

func (p *packets) listen(_ string, addr *net.UDPAddr) (net.PacketConn, error) {
	if !addr.IP.Equal(p.addr.IP) {
		return nil, errOneAddress
	}
	return p.conn, nil
}

func (p *packets) PreferredSourceIPForDestination(*net.UDPAddr) (net.IP, error) {
	return p.addr.IP, nil
}

func (*packets) ResolveDNSAddr(context.Context, peer.ID, multiaddr.Multiaddr, int, int) ([]multiaddr.Multiaddr, error) {
	return nil, errOneAddress
}

func (*packets) ResolveDNSComponent(context.Context, multiaddr.Multiaddr, int) ([]multiaddr.Multiaddr, error) {
	return nil, errOneAddress
}

// close does nothing for a nil receiver.
func (p *packets) close() error {
	if p == nil {
		return nil
	}
	err := p.manager.Close()
	_ = p.conn.Close() // the manager has done so, unless it never listened
	return err
}
