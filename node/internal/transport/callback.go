package transport

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/pnet"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/core/sec"
	"github.com/libp2p/go-libp2p/core/transport"
	"github.com/libp2p/go-libp2p/p2p/muxer/yamux"
	"github.com/libp2p/go-libp2p/p2p/net/upgrader"
	"github.com/libp2p/go-libp2p/p2p/security/noise"
	libp2pquic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"
)

// callbackProtocol asks a peer to dial a port of the address that the request came from.
// AutoNAT would ask one peer once in two minutes, and a small mesh has only one.
const callbackProtocol protocol.ID = "/paranode/callback/1.0.0"

const (
	// callbackTime is several round trips across the world.
	callbackTime = 3 * time.Second
	// exchangeTime bounds a request and its answer.
	exchangeTime = 3 * callbackTime
	// A classroom's nodes ask for two or three calls each when they start.
	callbackRate, callbackBurst = 16, 256
)

// The answers to a request for a call.
const (
	unanswered = iota
	answered
	tooBusy
)

var errNoCall = errors.New("the peer made no call")

func (d door) request() []byte {
	var quic byte
	if d.quic {
		quic = 1
	}
	return binary.BigEndian.AppendUint16([]byte{quic}, d.port)
}

func readRequest(r io.Reader) (door, error) {
	var request [3]byte
	if _, err := io.ReadFull(r, request[:]); err != nil {
		return door{}, err
	}
	d := door{request[0] == 1, binary.BigEndian.Uint16(request[1:])}
	if request[0] > 1 || d.port == 0 {
		return door{}, errors.New("the request names no port of TCP or QUIC")
	}
	return d, nil
}

// askForCall says whether the peer reached the node at that door of the address that
// it sees on conn.
func askForCall(ctx context.Context, conn network.Conn, d door) (bool, error) {
	s, err := streamOn(ctx, conn, callbackProtocol)
	if err != nil {
		return false, err
	}
	defer s.Close()
	var answer [1]byte
	if _, err = s.Write(d.request()); err == nil {
		_, err = io.ReadFull(s, answer[:])
	}
	if err == nil && answer[0] >= tooBusy {
		err = errNoCall
	}
	return answer[0] == answered, err
}

// caller calls peers back as a stranger would: from other ports, and under another key.
type caller struct {
	ctx   context.Context
	psk   pnet.PSK
	calls *rate.Limiter

	mu        sync.Mutex
	tcp, quic transport.Transport
	sockets   *quicreuse.ConnManager
}

func (c *caller) serve(s network.Stream) {
	defer s.Close()
	_ = s.SetDeadline(time.Now().Add(exchangeTime))
	d, err := readRequest(s)
	from := s.Conn().RemoteMultiaddr()
	if err != nil || isRelayed(from) || !ipOf(from).IsValid() {
		_ = s.Reset()
		return
	}
	_, _ = s.Write([]byte{c.call(s.Conn().RemotePeer(), place{ipOf(from), d})}) // the peer may have gone
}

func (c *caller) call(id peer.ID, at place) byte {
	dialer, err := c.dialer(at.quic)
	if err != nil || !c.calls.Allow() {
		return tooBusy
	}
	ctx, cancel := context.WithTimeout(c.ctx, callbackTime)
	defer cancel()
	conn, err := dialer.Dial(ctx, at.addr(), id)
	switch {
	case err == nil:
		_ = conn.Close()
		return answered
	case c.ctx.Err() != nil:
		return tooBusy
	}
	return unanswered
}

func (c *caller) dialer(overQUIC bool) (transport.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if overQUIC && c.quic != nil {
		return c.quic, nil
	} else if !overQUIC && c.tcp != nil {
		return c.tcp, nil
	}
	key, _, err := crypto.GenerateEd25519Key(rand.Reader)
	if err != nil {
		return nil, err
	}
	if overQUIC {
		if c.sockets == nil {
			if c.sockets, err = quicreuse.NewConnManager(quic.StatelessResetKey{}, quic.TokenGeneratorKey{}, quicreuse.DisableReuseport()); err != nil {
				return nil, err
			}
		}
		c.quic, err = libp2pquic.NewTransport(key, c.sockets, c.psk, nil, nil)
		return c.quic, err
	}
	muxers := []upgrader.StreamMuxer{{ID: yamux.ID, Muxer: yamux.DefaultTransport}}
	secure, err := noise.New(noise.ID, key, muxers)
	if err != nil {
		return nil, err
	}
	upgrade, err := upgrader.New([]sec.SecureTransport{secure}, muxers, c.psk, nil, nil)
	if err != nil {
		return nil, err
	}
	overTCP, err := tcp.NewTCPTransport(upgrade, nil, nil, tcp.DisableReuseport())
	if err != nil {
		return nil, err
	}
	c.tcp = overTCP
	return overTCP, nil
}

// close is called when ctx has ended.
func (c *caller) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sockets == nil {
		return nil
	}
	return c.sockets.Close()
}
