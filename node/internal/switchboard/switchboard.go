// Package switchboard carries the links between a world's members, over libp2p
// streams or within the node. It verifies who is at each end, and knows nothing of
// what they say.
package switchboard

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

// Config describes a Board.
type Config struct {
	Host  host.Host
	Hosts *hosting.Table
	// Connect finds a peer and connects to it.
	Connect func(context.Context, peer.ID) error
	// Seek, unless nil, has the node look for a group's host. It does not block.
	Seek func(world, group string)
	// Upload is the bytes a second that the node's members share.
	Upload int64
	Log    *slog.Logger
}

// Board is a node's end of the presence protocol.
type Board struct {
	cfg  Config
	self peer.ID
	// ctx ends the handshakes when Close begins, and cutoff the streams that are
	// left when it has waited enough.
	ctx, cutoff  context.Context
	stop, cutOff context.CancelFunc
	wg           sync.WaitGroup

	// mu guards the ports and their links too, and is not held over I/O.
	mu    sync.Mutex
	ports map[portKey]*Port
	// streams counts the links with each other node, those that linger too.
	streams    map[peer.ID]int
	callers    map[peer.ID]int
	handshakes int
	// uploaders counts the ports that have links to other nodes.
	uploaders int
}

type portKey struct{ world, group string }

// New starts to take calls.
func New(cfg Config) *Board {
	b := &Board{cfg: cfg, self: cfg.Host.ID(), ports: map[portKey]*Port{}, streams: map[peer.ID]int{}, callers: map[peer.ID]int{}}
	b.ctx, b.stop = context.WithCancel(context.Background())
	b.cutoff, b.cutOff = context.WithCancel(context.Background())
	cfg.Host.SetStreamHandler(Protocol, func(s network.Stream) { b.pickUp(s.Conn().RemotePeer(), s) })
	cfg.Hosts.Watch(b.follow)
	return b
}

// Close ends every link, and waits a moment for what was sent on them to arrive.
func (b *Board) Close() {
	b.cfg.Host.RemoveStreamHandler(Protocol)
	b.mu.Lock()
	b.stop()
	for _, p := range b.ports {
		p.close()
	}
	b.mu.Unlock()
	defer time.AfterFunc(closeTime, b.cutOff).Stop()
	b.wg.Wait()
}

// Open seats a group of a world. A hosted group gives its claim, unless it is of a
// release, whose groups can be reached only from this node. wake is called from any
// goroutine when a link comes up or goes down, and on each frame until Settle. It
// must not block.
func (b *Board) Open(world, group string, claim []byte, wake func()) (*Port, error) {
	defer b.believe(claim) // once the seat can be called
	b.mu.Lock()
	defer b.mu.Unlock()
	key, self := portKey{world, group}, seat.ID{Node: b.self.String(), Group: group}
	if b.ctx.Err() != nil {
		return nil, errors.New("the node is stopping")
	}
	if b.ports[key] != nil {
		return nil, fmt.Errorf("%s is in %s already", self, world)
	}
	p := &Port{
		board: b, world: world, self: self, claim: claim, wake: wake, session: rand.Uint64(),
		private: self.Hosted() && claim == nil || npl.IsRelease(world),
		turns:   make(chan struct{}, maxDials), taken: sync.NewCond(&b.mu),
		links: map[seat.ID]*link{}, calls: map[seat.ID]*call{}, heard: map[seat.ID]stamp{}, sought: map[string]bool{},
	}
	b.ports[key] = p
	return p, nil
}

// proves says whether a peer has shown its right to a seat. It takes two signature
// checks, so the mutex is not held.
func (b *Board) proves(id peer.ID, world, group string, sealed []byte) bool {
	if id == b.self || group == "" {
		return true
	}
	claim, err := hosting.ParseClaim(sealed)
	return err == nil && claim.Host == id && claim.Charter.Namespace == world && claim.Group == group && b.cfg.Hosts.Believe(claim)
}

// countStream keeps the connection manager off peers that have links.
func (b *Board) countStream(id peer.ID, change int) {
	if id == b.self {
		return
	}
	if tally(b.streams, id, change) > 0 {
		b.cfg.Host.ConnManager().Protect(id, string(Protocol))
	} else {
		b.cfg.Host.ConnManager().Unprotect(id, string(Protocol))
	}
}

func tally(counts map[peer.ID]int, id peer.ID, change int) int {
	if counts[id] += change; counts[id] == 0 {
		delete(counts, id)
	}
	return counts[id]
}
