package catalog

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
	"paranode/npl"
)

// OpenToRun is Open for someone who will follow the name. If the newest release is slow
// to come, as when its publisher went just after announcing it, this gives the latest
// that can be had, which is also what the world's hosts are running.
func (c *Catalog) OpenToRun(ctx context.Context, link npl.Link) (*Edition, error) {
	return c.open(ctx, link, c.openOrFormer)
}

func (c *Catalog) openOrFormer(ctx context.Context, e *Edition) error {
	if npl.IsRelease(e.ID) {
		return c.openRelease(ctx, e)
	}
	trying, giveUp := context.WithCancel(ctx)
	defer giveUp()
	newest, opened := *e, make(chan error, 1)
	go func() {
		err := c.openRelease(trying, &newest)
		if err == nil {
			// Its manifest is needed next. What is wrong with one that has come is the caller's to say.
			if _, unread := newest.Namespace(trying); unread != nil && trying.Err() != nil {
				err = unread
			}
		}
		if opened <- err; err == nil {
			giveUp()
		}
	}()
	var err error
	select {
	case err = <-opened:
	case <-time.After(formerGrace):
		former := c.openFormer(trying, e)
		if former != nil {
			giveUp()
		}
		if err = <-opened; err != nil && former != nil {
			newest, err = *former, nil
		}
	}
	*e = newest
	return err
}

// openFormer gives nil if it finds none. It never goes back beyond what this node has run.
func (c *Catalog) openFormer(ctx context.Context, newest *Edition) *Edition {
	known, _ := c.Get(newest.ID)
	records := slices.DeleteFunc(append(c.askForStored(ctx, newest), known.Visited), func(r dht.Record) bool {
		return !r.Release.Defined() || r.Release == newest.Record.Release || r.Seq >= newest.Record.Seq || r.Seq < known.Visited.Seq
	})
	if len(records) == 0 {
		return nil
	}
	e := &Edition{ID: newest.ID, Record: slices.MaxFunc(records, func(a, b dht.Record) int { return cmp.Compare(a.Seq, b.Seq) })}
	if c.openRelease(ctx, e) != nil {
		return nil
	}
	return e
}

// askForStored asks the groups' hosts and some connected peers which release they have.
func (c *Catalog) askForStored(ctx context.Context, newest *Edition) (records []dht.Record) {
	ctx, cancel := context.WithTimeout(ctx, formerGrace)
	defer cancel()
	var peers []peer.ID
	charter := c.cfg.Hosts.Charter(newest.ID)
	for _, group := range charter.Groups() {
		peers = append(append(peers, c.cfg.Hosts.Claim(newest.ID, group).Host), charter.Placement(group).Named...)
	}
	connected := c.cfg.Transport.Host.Network().Peers()
	peers = slices.DeleteFunc(peers, func(id peer.ID) bool { return !slices.Contains(connected, id) })
	peers = append(peers, connected[:min(len(connected), maxParallel)]...)
	slices.Sort(peers)
	var mu sync.Mutex
	var asking sync.WaitGroup
	for _, id := range slices.Compact(peers) {
		asking.Go(func() {
			if r, err := c.askRecord(ctx, id, newest.Record.Name, recordFrame{Stored: true}); err == nil {
				mu.Lock()
				defer mu.Unlock()
				records = append(records, r)
			}
		})
	}
	asking.Wait()
	return records
}
