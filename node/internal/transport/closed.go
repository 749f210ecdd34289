package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/multiformats/go-multiaddr"
)

// closedBy must be the last of a host's options. It takes out all but TCP, because libp2p
// puts the key's cipher around a stream of bytes, which QUIC does not run on.
func closedBy(cfg Config) libp2p.Option {
	return func(host *libp2p.Config) error {
		if cfg.MeshKey == nil {
			return nil
		}
		if !cfg.Local { // or else it is so already
			host.Transports = nil
			host.ListenAddrs = slices.DeleteFunc(host.ListenAddrs, func(addr multiaddr.Multiaddr) bool { return !isTCP(addr) })
			if err := host.Apply(libp2p.Transport(tcp.NewTCPTransport)); err != nil {
				return err
			}
		}
		return host.Apply(libp2p.PrivateNetwork(cfg.MeshKey))
	}
}

// KeyDoubt is a failure to join that a mesh key may have caused.
type KeyDoubt struct {
	error
	closed bool
}

func (d KeyDoubt) Unwrap() error { return d.error }

func (d KeyDoubt) Error() string {
	if d.closed {
		return fmt.Sprintf("%v; this node has a mesh key, so that one needs the same --mesh-key", d.error)
	}
	return fmt.Sprintf("%v; if its mesh is closed with a key, give that with --mesh-key", d.error)
}

// doubtKey marks the errors that a wrong key gives. Each side reads the other as noise, and
// either hangs up or waits for more, so it cannot be told from a broken or silent peer.
func (t *Transport) doubtKey(err error) error {
	// libp2p has no type for these.
	garbled := strings.Contains(err.Error(), "failed to negotiate security protocol") && !strings.Contains(err.Error(), "peer id mismatch")
	if t.closed || garbled || errors.Is(err, context.DeadlineExceeded) {
		return KeyDoubt{err, t.closed}
	}
	return err
}
