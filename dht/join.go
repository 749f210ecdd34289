package dht

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/multiformats/go-multistream"
)

// greeting is the outcome of trying to join through one peer.
type greeting struct {
	index  int // in the list given to Join
	server bool
	// known says that it was in the routing table before.
	known bool
	err   error
}

// Join connects to all peers at once, and returns when the routing table is
// usable through one of them; the other attempts go on in the background. A
// peer that is only a client counts as reached. If none is reached, the error
// names each with its cause.
func (d *DHT) Join(ctx context.Context, peers []peer.AddrInfo) error {
	peers = slices.DeleteFunc(slices.Clone(peers), func(p peer.AddrInfo) bool { return p.ID == d.host.ID() })
	if len(peers) == 0 {
		return nil
	}
	joined := d.Size() > 0
	greetings := make(chan greeting, len(peers))
	for i, p := range peers {
		started := d.spawn(func() {
			known := d.Knows(p.ID)
			server, err := d.greet(p)
			greetings <- greeting{i, server, known, err}
		})
		if !started {
			return fmt.Errorf("join the mesh: %w", errClosed)
		}
	}

	causes := make([]error, len(peers))
	var grace <-chan time.Time // set once a client has been reached
	for waiting := len(peers); waiting > 0 && ctx.Err() == nil; waiting-- {
		select {
		case g := <-greetings:
			if g.server {
				d.introduceSelf(ctx, g.known, joined)
				return nil
			}
			if causes[g.index] = g.err; g.err == nil && grace == nil {
				grace = time.After(joinGrace)
			}
		case <-grace:
			return nil
		case <-ctx.Done():
		}
	}
	if grace != nil {
		return nil
	}
	return joinError(peers, causes, ctx.Err())
}

// greet connects to p and, if it answers a query, adds it to the routing table.
func (d *DHT) greet(p peer.AddrInfo) (server bool, err error) {
	ctx, cancel := context.WithTimeout(d.life, joinTimeout)
	defer cancel()
	// A forced direct dial would also skip the back-off, but not use relays.
	if s, ok := d.host.Network().(*swarm.Swarm); ok {
		s.Backoff().Clear(p.ID)
	}
	if err := d.host.Connect(ctx, p); err != nil {
		return false, err
	}
	_, err = d.rpc.GetClosestPeers(ctx, p.ID, d.host.ID())
	if errors.Is(err, multistream.ErrNotSupported[protocol.ID]{}) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("connected, but a query failed: %w", err)
	}
	// A refusal means that the bucket is full, so the table is usable anyway.
	_, _ = d.kad.RoutingTable().TryAddPeer(p.ID, true, true)
	return true, nil
}

// introduceSelf holds Join up only for a server that is new to the mesh, whose
// neighbours should know of it when Join returns.
func (d *DHT) introduceSelf(ctx context.Context, known, joined bool) {
	switch {
	case known:
	case joined || d.client:
		d.spawn(func() { d.lookUpSelf(d.life) })
	default:
		d.lookUpSelf(ctx)
	}
}

// lookUpSelf introduces this node to its neighbours.
func (d *DHT) lookUpSelf(ctx context.Context) {
	ctx, cancel := d.step(ctx, joinGrace)
	defer cancel()
	// If dead peers cut it short, the table's own refresh completes it.
	walk(ctx, d, d.findNode(string(d.host.ID())))
}

// joinError names each peer with its cause, or with unfinished if it has none.
func joinError(peers []peer.AddrInfo, causes []error, unfinished error) error {
	failures := make([]error, len(peers))
	for i, p := range peers {
		cause := causes[i]
		if cause == nil {
			cause = unfinished
		}
		failures[i] = fmt.Errorf("peer %s at %v: %w", p.ID, p.Addrs, dialCause(cause))
	}
	return fmt.Errorf("join the mesh: %w: check the address, and that the node there is running", oneLine(failures))
}

// dialCause drops the layers of a dial error that only repeat the peer's ID.
func dialCause(err error) error {
	dial, ok := errors.AsType[*swarm.DialError](err)
	if !ok || len(dial.DialErrors) == 0 {
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("no answer in time (%w)", context.DeadlineExceeded)
		}
		return err
	}
	var causes oneLine
	for _, attempt := range dial.DialErrors {
		causes = append(causes, attempt.Cause)
	}
	return causes
}

// oneLine is errors.Join without the line breaks.
type oneLine []error

func (e oneLine) Unwrap() []error { return e }

func (e oneLine) Error() string {
	parts := make([]string, len(e))
	for i, err := range e {
		parts[i] = err.Error()
	}
	return strings.Join(parts, "; ")
}
