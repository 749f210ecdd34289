package gateway

import (
	"context"
	"sync"
	"time"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
)

// relay carries PDUs both ways until the stream or ctx ends.
func (g *gateway) relay(ctx context.Context, host wire) {
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { _ = host.Close() })
	reading.Go(func() {
		defer stop()
		g.broadcast(ctx, host)
	})
	beat := time.NewTicker(pulse)
	defer beat.Stop()
	for err := error(nil); err == nil; {
		select {
		case first := <-g.heard:
			batch := [][]byte{first}
			for range min(len(g.heard), maxBatch) {
				batch = append(batch, <-g.heard)
			}
			err = host.write(batch...)
		case <-beat.C:
			err = host.write(nil)
		case <-ctx.Done():
			return
		}
	}
}

// broadcast sends on what the host says. That may be a stranger, who must not be able to
// put anything but the world's own PDUs on the gateway's network, or to flood it.
func (g *gateway) broadcast(ctx context.Context, host wire) {
	for g.pace.Wait(ctx) == nil {
		frame, err := host.read()
		if err != nil {
			return
		}
		if len(frame) == 0 || g.sockets.out == nil {
			continue
		}
		p, err := pdu.Decode(frame)
		if err != nil || p.Exercise != g.cfg.Settings.Exercise || !g.cfg.Settings.Owns(p.Issuer()) {
			return
		}
		p.Parameters = nil
		if s := p.State; s != nil && s.Appearance&pdu.Deactivated != 0 {
			delete(g.abroad, s.ID)
		} else if s != nil && (len(g.abroad) < 2*dis.MaxEntities || g.abroad[s.ID] != nil) {
			g.abroad[s.ID] = p
		}
		g.send(p)
	}
}

// send stamps a PDU here, so that time goes on through a change of host.
func (g *gateway) send(p *pdu.PDU) {
	p.Timestamp = pdu.Stamp(time.Since(g.began))
	_, err := g.sockets.out.WriteToUDP(p.Encode(), g.sockets.to)
	g.mu.Lock()
	defer g.mu.Unlock()
	if err != nil {
		g.counts.Dropped++
		g.remarkOnce("send", "cannot send to %s: %v", g.sockets.to, err)
	} else {
		g.counts.Sent++
	}
}

// withdraw spares the others their time-outs.
func (g *gateway) withdraw() {
	for _, p := range g.abroad {
		p.State.Appearance |= pdu.Deactivated
		_ = g.pace.Wait(context.Background()) // which fails only with its context
		g.send(p)
	}
}
