package node

import (
	"context"
	"fmt"
	"time"

	"paranode/node/internal/pause"
)

// resume takes up what the home was doing when its last node stopped.
func (n *Node) resume(ctx context.Context) error {
	n.every(peersInterval, n.rememberPeers)
	if n.cfg.Transient {
		return nil
	}
	n.renewRecords()
	n.every(renewInterval, n.renewRecords)
	hosting := make(chan struct{})
	n.background(context.Background(), func(ctx context.Context) {
		defer close(hosting)
		for _, ns := range n.catalog.All() {
			// What is not held at all is left to the follower, which can wait for it.
			if n.keeps(ns.ID) && ns.Held.Defined() {
				if err := n.hostNewest(ctx, ns.ID); err != nil && ctx.Err() == nil {
					n.log.Error(fmt.Sprintf("cannot host %s: %v", ns.ID, err), "world", ns.ID)
				}
			}
			if ns.Pinned {
				n.follow(ns.ID, 0) // which mends what the store has lost
			}
		}
	})
	// A world whose blocks are lost must not keep the node from starting.
	select {
	case <-hosting:
	case <-time.After(resumePatience):
	case <-ctx.Done():
	}
	return nil
}

func (n *Node) every(interval time.Duration, work func()) {
	n.background(context.Background(), func(ctx context.Context) {
		for pause.For(ctx, interval) {
			work()
		}
	})
}
