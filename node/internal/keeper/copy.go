package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/ledger"
	"paranode/node/internal/pause"
)

// copying is one node's taking of this one's state.
type copying struct{ end context.CancelFunc }

// serveCopy sends the state, and each checkpoint, until the plan no longer allows it.
func (p *post) serveCopy(s network.Stream, to peer.ID, from ledger.Mark) error {
	ctx, end := context.WithCancel(p.ctx)
	defer end()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	this := &copying{end}
	p.mu.Lock()
	if former := p.served[to]; former != nil {
		former.end()
	}
	p.served[to] = this
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.served[to] == this {
			delete(p.served, to)
		}
	}()
	if err := writeFrame(s, reply{}); err != nil {
		return err
	}
	_ = s.SetDeadline(time.Time{})
	return p.ledger.Serve(ctx, s, from)
}

// copyFrom makes the ledger follow a node's, or with "" none.
func (a *actor) copyFrom(source peer.ID) {
	if source == a.source {
		return
	}
	a.endCopy()
	if a.source, a.endCopy = source, func() {}; source == "" {
		return
	}
	ctx, cancel := context.WithCancel(a.ctx)
	ended := make(chan struct{})
	a.endCopy = func() {
		cancel()
		<-ended
	}
	go func() {
		defer close(ended)
		for tries, last := 0, ""; ctx.Err() == nil; tries++ {
			before := a.ledger.Head()
			err := a.copyOnce(ctx, source)
			if a.ledger.Head() != before {
				tries = 0
			}
			if err != nil && ctx.Err() == nil && tries >= loggedTries && err.Error() != last {
				last = err.Error()
				a.log().Warn(fmt.Sprintf("cannot copy the state of %s from %s: %v", a.groupKey, source, err), "peer", source.String())
			}
			pause.For(ctx, backoff(tries))
		}
	}()
}

func (p *post) copyOnce(ctx context.Context, source peer.ID) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s, _, _, err := p.keeper.call(ctx, source, standbyProtocol, hello{Namespace: p.namespace, Group: p.group, Purpose: toCopy, Mark: p.ledger.Head()}, callTime)
	if err != nil {
		return err
	}
	// A source that has restarted will never write to this stream again.
	p.mu.Lock()
	statuses := p.heard[source]
	p.mu.Unlock()
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		_ = p.await(ctx, func() bool { return p.heard[source] != nil && p.heard[source] != statuses })
		cancel()
	}()
	err = p.ledger.Follow(s)
	if ctx.Err() != nil || errors.Is(err, network.ErrReset) {
		err = nil
	}
	cancel()
	<-watched
	return err
}
