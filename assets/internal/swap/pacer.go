package swap

import (
	"context"
	"io"
	"time"

	"github.com/libp2p/go-libp2p/p2p/protocol/ping"
)

// pacer keeps blocks from filling the queue before the narrowest link to a peer, where
// all else would wait behind them. Only the sender can: the least that a receiver can ask
// for is a block, which takes most of a second at 10 Mbit/s.
//
// A libp2p ping follows each piece. Its echo says that the piece has passed, and how
// long the queue was. A peer that echoes nothing is sent to unpaced.
type pacer struct {
	// free holds a token while nobody is using the rest.
	free   signal
	flight flight
	pings  outlet
	echoes chan time.Time
	// sent are the pings that await echoes, and ahead the bytes before the last.
	sent              []sentPing
	ahead             int
	openedAt, retryAt time.Time
	// nextAt is when the next piece is due.
	nextAt time.Time
}

type sentPing struct {
	at           time.Time
	piece, ahead int
}

func newPacer(l *link) *pacer {
	p := &pacer{free: newSignal(), flight: flight{limit: firstFlight}, pings: outlet{link: l, protocol: ping.ID}}
	p.free.raise()
	return p
}

// write passes the first of data to write when there is room, and says how much.
func (p *pacer) write(ctx context.Context, data []byte, write func([]byte) error) (int, error) {
	select {
	case <-p.free:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	defer p.free.raise()
	piece := min(len(data), p.flight.piece())
	if err := p.awaitRoom(ctx, piece); err != nil {
		return 0, err
	}
	if wait := time.Until(p.nextAt); wait > pieceTime && p.pings.stream != nil {
		select {
		case <-time.After(wait - pieceTime/2):
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	p.nextAt = time.Now().Add(max(time.Until(p.nextAt), 0) + p.flight.spacing(piece))
	if p.pings.stream == nil && !time.Now().Before(p.retryAt) {
		p.open()
	}
	if err := write(data[:piece]); err != nil {
		return 0, err
	}
	p.ping(piece)
	return piece, nil
}

func (p *pacer) awaitRoom(ctx context.Context, piece int) error {
	for p.pings.stream != nil {
		old := time.Since(p.openedAt) >= pingLife
		if old && len(p.sent) == 0 {
			p.hangUp(0)
			break
		}
		var at time.Time
		select {
		case at = <-p.echoes:
		default:
			if !old && p.ahead+piece/2 <= p.flight.limit && len(p.sent) < maxPings {
				return nil
			}
			select {
			case at = <-p.echoes:
			case <-time.After(echoPatience):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		switch {
		case len(p.sent) == 0: // the stream was idle
			p.hangUp(0)
		case at.IsZero():
			p.hangUp(echoRetry)
		default:
			first := p.sent[0]
			p.sent, p.ahead = p.sent[1:], p.ahead-first.piece
			p.flight.echo(at, at.Sub(first.at), first.ahead)
		}
	}
	return nil
}

// open begins with a ping that has nothing ahead of it.
func (p *pacer) open() {
	if p.pings.open() != nil {
		p.hangUp(pingLife)
		return
	}
	stream, echoes, s := p.pings.stream, make(chan time.Time, maxPings+1), p.pings.link.swap
	p.echoes, p.openedAt, p.nextAt = echoes, time.Now(), time.Time{}
	s.mu.Lock()
	s.spawn(func() {
		defer close(echoes)
		defer func() { _ = stream.Reset() }()
		for echo := make([]byte, ping.PingSize); len(echoes) < cap(echoes); echoes <- time.Now() {
			_ = stream.SetReadDeadline(time.Now().Add(streamIdle))
			if _, err := io.ReadFull(stream, echo); err != nil {
				return
			}
		}
	})
	s.mu.Unlock()
	p.ping(0)
}

func (p *pacer) ping(piece int) {
	if p.pings.stream == nil {
		return
	}
	p.ahead += piece
	p.sent = append(p.sent, sentPing{time.Now(), piece, p.ahead})
	if p.pings.write(make([]byte, ping.PingSize)) != nil {
		p.hangUp(echoRetry)
	}
}

func (p *pacer) hangUp(rest time.Duration) {
	if p.pings.stream != nil {
		_ = p.pings.stream.Reset()
	}
	p.pings.close()
	p.sent, p.ahead, p.retryAt = nil, 0, time.Now().Add(rest)
}
