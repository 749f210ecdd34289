package switchboard

import (
	"context"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/presence/seat"
)

// pickUp starts to answer a call, unless there are too many. It takes the mutex.
func (b *Board) pickUp(id peer.ID, s stream) {
	b.mu.Lock()
	// A peer's only call always waits, so that a flood from others cannot shut it out.
	room := b.ctx.Err() == nil && (id == b.self || b.callers[id] == 0 || b.handshakes < maxHandshakes && b.callers[id] < maxPeerHandshakes)
	if room {
		b.countHandshake(id, 1)
		b.wg.Go(func() {
			b.answer(id, newLine(s))
			b.mu.Lock()
			defer b.mu.Unlock()
			b.countHandshake(id, -1)
		})
	}
	b.mu.Unlock()
	if !room {
		drop(s)
	}
}

func (b *Board) countHandshake(id peer.ID, change int) {
	b.handshakes += change
	tally(b.callers, id, change)
}

// answer runs without the mutex.
func (b *Board) answer(id peer.ID, line line) {
	ctx, cancel := context.WithTimeout(b.ctx, handshakeTime)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { drop(line) })
	hello, err := readGreeting(line.in)
	if err != nil {
		return
	}
	b.mu.Lock()
	p := b.ports[portKey{hello.World, hello.To}]
	b.mu.Unlock()
	var refusal string
	switch {
	case p == nil || p.private && id != b.self:
		refusal = refusedAbsent
	case !b.proves(id, hello.World, hello.From, hello.Claim):
		refusal = refusedUnproven
	default:
		if refusal = p.accept(id, line, hello, keep); refusal == "" {
			return
		}
	}
	// The caller drops the stream when it has read why. To do it first could lose that.
	if _, err := line.Write(greeting{Refusal: refusal}.frame()); err == nil {
		_, _ = line.in.ReadByte()
	}
}

// accept raises a link for a verified caller, or says why not. keep saves the stream
// from the handshake's deadline. It takes the mutex.
func (p *Port) accept(id peer.ID, line line, hello greeting, keep func() bool) (refusal string) {
	from := seat.ID{Node: id.String(), Group: hello.From}
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	switch c := p.calls[from]; {
	case p.closed:
		return refusedAbsent
	case p.superseded(from):
		return refusedUnproven
	case c != nil && c.crosses(line) && seat.Compare(p.self, from) < 0, p.overtaken(from, hello):
		return refusedCrossed
	case !p.hasRoom(from, id) || p.swamped(from) || !keep():
		return refusedBusy
	}
	p.raise(from, id, line, hello, p.greet().frame())
	return ""
}
