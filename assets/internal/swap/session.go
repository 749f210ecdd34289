package swap

import (
	"context"
	"sync"

	"github.com/ipfs/boxo/exchange"
	blocks "github.com/ipfs/go-block-format"
	"github.com/ipfs/go-cid"
)

// session is a Bitswap session whose answers come on one channel.
type session struct {
	ctx     context.Context
	cancel  context.CancelFunc
	fetcher exchange.Fetcher
	arrived chan blocks.Block
	pumps   sync.WaitGroup
	swap    *Swap
}

func (s *Swap) newSession() (*session, error) {
	if !s.enter() {
		return nil, errClosed
	}
	ctx, cancel := context.WithCancel(s.life)
	return &session{
		ctx: ctx, cancel: cancel, swap: s,
		fetcher: s.bitswap.NewSession(ctx),
		arrived: make(chan blocks.Block, windowBlocks),
	}, nil
}

// ask wants blocks. Bitswap derives each arrival's CID from its data, so a
// wrong block matches no want and is dropped there.
func (n *session) ask(cids []cid.Cid) error {
	answers, err := n.fetcher.GetBlocks(n.ctx, cids)
	if err != nil {
		return err
	}
	n.pumps.Go(func() {
		for block := range answers {
			select {
			case n.arrived <- block:
			case <-n.ctx.Done():
			}
		}
	})
	return nil
}

func (n *session) close() {
	n.cancel()
	n.pumps.Wait()
	n.swap.tasks.Done()
}
