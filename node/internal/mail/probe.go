package mail

import (
	"context"
	"errors"
	"sync"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
)

// probe closes a peer's dead QUIC connections. libp2p dials no other while there is one,
// so a killed node that is back at another address would be out of reach until they time
// out. The system ends a killed node's TCP, on which a download may delay any answer.
func (o *Office) probe(id peer.ID) {
	if id == "" || id == o.self || o.probing[id] || o.closed {
		return
	}
	o.probing[id] = true
	o.wg.Go(func() {
		ctx, cancel := context.WithTimeout(o.ctx, probeTime)
		defer cancel()
		var probes sync.WaitGroup
		for _, conn := range o.cfg.Host.Network().ConnsToPeer(id) {
			if conn.ConnState().Transport == "quic-v1" {
				probes.Go(func() {
					if isSilent(ctx, conn) {
						_ = conn.Close()
					}
				})
			}
		}
		probes.Wait()
		<-ctx.Done() // which spaces the probes of a peer that is only slow to take its mail
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.probing, id)
	})
}

// isSilent relies on libp2p's greeting every new stream, before it has read a protocol.
func isSilent(ctx context.Context, conn network.Conn) bool {
	s, err := conn.NewStream(ctx)
	if err != nil {
		return false
	}
	defer func() { _ = s.Reset() }()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	if _, err = s.Write([]byte{1}); err == nil {
		_, err = s.Read(make([]byte, 1))
	}
	return err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
}
