package mail

import (
	"context"

	"github.com/libp2p/go-libp2p/core/peer"
)

// probe has the connections of a silent peer tried, once at a time.
func (o *Office) probe(id peer.ID) {
	if id == "" || id == o.self || o.cfg.DropDead == nil || o.probing[id] || o.closed {
		return
	}
	o.probing[id] = true
	o.wg.Go(func() {
		ctx, cancel := context.WithTimeout(o.ctx, probeTime)
		defer cancel()
		o.cfg.DropDead(ctx, id)
		<-ctx.Done() // which spaces the probes of a peer that is only slow to take its mail
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.probing, id)
	})
}
