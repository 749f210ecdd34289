package catalog

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
	"paranode/node/internal/pause"
)

// resolve finds the newest record of a name, from the DHT and the given peers.
// It returns when those who would know of a newer one have answered, or soon after the
// first answer if some are silent. Newer ones that come later are kept.
func (c *Catalog) resolve(ctx context.Context, name dht.Name, peers []peer.ID) (dht.Record, error) {
	id := name.String()
	c.mu.Lock()
	stored, known := c.known[id]
	own := c.own[id]
	c.mu.Unlock()
	if known && own {
		return stored.Record, nil
	}
	onIPFS := c.searchIPFS(name)
	c.cfg.Transport.AwaitRejoin(ctx)

	heard, ended := progress{make(chan struct{}, 1), make(chan struct{}, 1)}, make(chan error, 1)
	answered := heard.answered
	c.background(func() { ended <- c.search(name, peers, !known, heard) })
	var grace <-chan time.Time
	if known {
		grace = time.After(storedGrace)
	}
	var problem error
	for waiting := true; waiting; {
		select {
		case <-answered:
			grace, answered = time.After(freshGrace), nil
		case <-heard.settled:
			waiting = false
		case problem = <-ended:
			waiting = false
		case <-grace:
			waiting = false
		case <-ctx.Done():
			return dht.Record{}, ctx.Err()
		case <-c.ctx.Done():
			return dht.Record{}, errors.New("the node is stopping")
		}
	}
	if unanswered := answered != nil && len(answered) == 0; unanswered && problem == nil {
		problem = c.awaitIPFS(ctx, name, onIPFS)
	}
	if found, ok := c.Get(id); ok {
		return found.Record, nil
	}
	if problem != nil {
		return dht.Record{}, problem
	}
	if c.cfg.Transport.DHT.Size() == 0 {
		return dht.Record{}, fmt.Errorf("cannot resolve %s: this node knows no peers: use the whole link with its peer=, or give --bootstrap", id)
	}
	return dht.Record{}, fmt.Errorf("cannot resolve %s: the name was not found on the mesh: check the link, and that it was published to this mesh", id)
}

// progress is signalled by a search. The zero value tells nobody.
type progress struct {
	// answered is for each record, and settled for when the given peers and the nearest in
	// the DHT have all had their say.
	answered, settled chan struct{}
}

// search learns every record that it finds. A patient one tries again while it has found
// nothing.
func (c *Catalog) search(name dht.Name, peers []peer.ID, patient bool, heard progress) error {
	ctx, cancel := context.WithTimeout(c.ctx, lookupTimeout)
	defer cancel()
	var mu sync.Mutex
	var problem error
	found := false
	take := func(r dht.Record) (usable bool) {
		_, err := c.learn(r)
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			problem = err
			return false
		}
		found = true
		pause.Nudge(heard.answered)
		return true
	}
	for try := 1; ; try++ {
		var asking, settling sync.WaitGroup
		ask := func(id peer.ID) {
			asking.Go(func() {
				if r, err := c.swapRecord(ctx, id, name, nil); err == nil {
					take(r)
				}
			})
		}
		for _, id := range peers {
			ask(id)
		}
		// Neighbours behind a router are in nobody's routing table.
		asking.Go(func() {
			for id := range c.cfg.Transport.LAN.Neighbours(ctx, patient && try == 1 && len(peers) == 0) {
				ask(id)
			}
		})
		for finding := range c.cfg.Transport.DHT.Search(ctx, name) {
			if usable := take(finding.Record); usable && finding.Settled {
				settling.Go(func() {
					asking.Wait()
					pause.Nudge(heard.settled)
				})
			}
		}
		asking.Wait()
		settling.Wait()
		if found || !patient || try == searches || c.cfg.Transport.DHT.Size() == 0 || !pause.For(ctx, searchPause) {
			return problem
		}
	}
}

// poll looks for a record whose push was missed. A player asks the publisher if that
// is connected, since a lookup costs more than half a minute of play does.
func (c *Catalog) poll(name dht.Name) {
	ns, _ := c.Get(name.String())
	if charter, err := charterOf(ns.Record); err == nil && !ns.Pinned {
		ctx, cancel := context.WithTimeout(c.ctx, lookupTimeout)
		defer cancel()
		if r, err := c.swapRecord(ctx, charter.Publisher(), name, nil); err == nil && r.Seq >= ns.Record.Seq {
			_, _ = c.learn(r)
			return
		}
	}
	c.searchIPFS(name)
	_ = c.search(name, nil, false, progress{})
}

// Newer waits for a record of a known name above the sequence number seq.
func (c *Catalog) Newer(ctx context.Context, name dht.Name, seq uint64) error {
	id := name.String()
	poll := time.NewTimer(0)
	defer poll.Stop()
	for {
		c.mu.Lock()
		newest, changed, own := c.known[id].Record.Seq, c.changed, c.own[id]
		c.mu.Unlock()
		if newest > seq {
			return nil
		}
		select {
		case <-changed:
		case <-poll.C:
			if own {
				continue // only this node signs the next, so polling ends
			}
			c.cfg.Transport.AwaitRejoin(ctx)
			c.background(func() { c.poll(name) })
			poll.Reset(pollInterval)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
