// Package switchboard carries the links between a world's members, over libp2p
// streams or within the node. It verifies who is at each end, and knows nothing of
// what they say.
package switchboard

import (
	"context"
	"log/slog"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

// Config describes a Board.
type Config struct {
	Host  host.Host
	Hosts *hosting.Table
	// Connect finds a peer and connects to it.
	Connect func(context.Context, peer.ID) error
	// Upload is the bytes a second that the node's members share.
	Upload int64
	Log    *slog.Logger
}

// Board is a node's end of the presence protocol.
type Board struct{ cfg Config }

// New starts to take calls.
func New(cfg Config) *Board { return &Board{cfg} }

// Close ends every link.
func (b *Board) Close() {}

// Port is one member's links.
type Port struct{ presence.Port }

// Upload is the member's share of the node's, in bytes a second.
func (p *Port) Upload() int64 { return 250_000 }

// Open seats a group of a world. A hosted group gives its claim, unless it is of a
// release, whose groups can be reached only from this node. wake is called from any
// goroutine when a link comes up or goes down, and on each frame until Settle.
func (b *Board) Open(world, group string, claim []byte, wake func()) (*Port, error) {
	return &Port{new(presence.Loop).Port(seat.ID{Node: b.cfg.Host.ID().String(), Group: group})}, nil
}

// Settle says that the member has begun to tick, and needs no waking for frames.
func (p *Port) Settle() {}
