package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/libp2p/go-reuseport"
)

// receiveBuffer holds the heartbeats of some thousands of entities that come at once.
const receiveBuffer = 4 << 20

// sockets are nil for a direction that is not wanted.
type sockets struct {
	in, out *net.UDPConn
	to      *net.UDPAddr
}

func openSockets(ctx context.Context, listen, send string, local bool) (s sockets, err error) {
	if listen == "" && send == "" {
		return s, errors.New("it needs an address to listen on, or one to send to")
	}
	if send != "" {
		if s.to, err = resolve(send, local); err == nil {
			s.out, err = dial(s.to)
		}
		if err != nil {
			return s, fmt.Errorf("cannot send to %s: %w", send, err)
		}
	}
	if listen != "" {
		at, err := resolve(listen, local)
		if err == nil {
			s.in, err = bind(ctx, at)
		}
		if err != nil {
			s.close()
			return s, fmt.Errorf("cannot listen on %s: %w", listen, err)
		}
		_ = s.in.SetReadBuffer(receiveBuffer) // the system may allow less
	}
	return s, nil
}

func resolve(text string, local bool) (*net.UDPAddr, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		return nil, errors.New("give an address and a port, as in 127.0.0.1:3000")
	}
	if local && (host == "" || host == "localhost") {
		host = "127.0.0.1"
	}
	if local && !net.ParseIP(host).IsLoopback() {
		return nil, errors.New("this node keeps to loopback: start it without --local")
	}
	return net.ResolveUDPAddr("udp", net.JoinHostPort(host, port))
}

// dial does not connect, or a receiver that has yet to start would make writes fail.
func dial(to *net.UDPAddr) (*net.UDPConn, error) {
	switch {
	case to.IP == nil || to.IP.IsUnspecified() || to.Port == 0:
		return nil, errors.New("give a host, a broadcast address or a multicast group, and a port")
	case to.IP.IsLoopback():
		return net.ListenUDP("udp", &net.UDPAddr{IP: loopbackLike(to.IP)})
	case to.IP.To4() != nil:
		return net.ListenUDP("udp4", nil)
	}
	return net.ListenUDP("udp6", nil)
}

func loopbackLike(ip net.IP) net.IP {
	if ip.To4() != nil {
		return net.IPv4(127, 0, 0, 1)
	}
	return net.IPv6loopback
}

func bind(ctx context.Context, at *net.UDPAddr) (*net.UDPConn, error) {
	switch {
	case at.IP.IsMulticast():
		return net.ListenMulticastUDP("udp", nil, at)
	case at.IP != nil && !at.IP.IsUnspecified():
		return net.ListenUDP("udp", at)
	}
	// The simulations on one machine all hear broadcasts on the same port.
	conn, err := (&net.ListenConfig{Control: reuseport.Control}).ListenPacket(ctx, "udp", at.String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func (s sockets) close() {
	for _, conn := range []*net.UDPConn{s.in, s.out} {
		if conn != nil {
			_ = conn.Close()
		}
	}
}
