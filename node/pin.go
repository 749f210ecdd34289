package node

import (
	"context"
	"errors"
	"fmt"

	"paranode/assets"
	"paranode/node/internal/home"
	"paranode/npl"
)

// Pin fetches a namespace whole. From then on, across restarts, the node serves
// it, follows its new releases, and hosts the groups that the manifest gives it.
func (n *Node) Pin(ctx context.Context, link string, progress func(assets.Progress)) (Version, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Version{}, err
	}
	defer done()
	edition, _, err := n.open(ctx, link)
	if err == nil && edition.Release.Size() > n.maxDownload() && !n.holds(edition) {
		err = fmt.Errorf("cannot pin %s: %w", edition.ID, n.overLimit())
	}
	if err == nil {
		err = n.catalog.Hold(ctx, edition, progress)
	}
	if err == nil {
		err = n.catalog.Update(edition.ID, func(ns *home.Namespace) bool { ns.Pinned = true; return true })
	}
	if err != nil {
		return Version{}, err
	}
	n.catalog.AnnounceBriefly(ctx, edition.ID)
	n.follow(edition.ID, edition.Record.Seq)
	return versionOf(edition), n.hostNewest(ctx, edition.ID)
}

// Unpin stops following a namespace and hosting its groups. What has been
// fetched stays in the cache.
func (n *Node) Unpin(ctx context.Context, link string) (Version, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Version{}, err
	}
	defer done()
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return Version{}, err
	}
	id := parsed.Namespace
	ns, _ := n.catalog.Get(id)
	if !ns.Pinned {
		return Version{}, fmt.Errorf("cannot unpin %s: it is not pinned here: `paranode status` lists what is", id)
	}
	if err := n.catalog.Update(id, func(ns *home.Namespace) bool { ns.Pinned = false; return true }); err != nil {
		return Version{}, err
	}
	n.mu.Lock()
	if stop := n.following[id]; stop != nil {
		stop()
		delete(n.following, id)
	}
	n.mu.Unlock()
	return storedVersion(ns), n.hostNewest(ctx, id)
}

// follow keeps a pinned name's newest release held and hosted. fetched is the
// sequence that has just been fetched, or 0 to check the store against the newest.
func (n *Node) follow(id string, fetched uint64) {
	n.mu.Lock()
	if n.cfg.Transient || npl.IsRelease(id) || n.following[id] != nil {
		n.mu.Unlock()
		return
	}
	ctx, stop := context.WithCancel(n.ctx)
	n.following[id] = stop
	n.mu.Unlock()
	n.background(ctx, func(ctx context.Context) {
		var reported uint64
		for ctx.Err() == nil {
			ns, _ := n.catalog.Get(id)
			if err := n.holdNewest(ctx, ns, fetched); err == nil {
				fetched = ns.Record.Seq
				_ = n.catalog.Newer(ctx, ns.Record.Name, fetched) // it fails only when ctx ends
			} else if ctx.Err() == nil {
				n.awaitRetry(ctx, id, ns.Record, err, &reported)
			}
		}
	})
}

// holdNewest reads a release whole once in each run of the node, to mend the store.
// Each later one costs what has changed.
func (n *Node) holdNewest(ctx context.Context, ns home.Namespace, fetched uint64) error {
	if fetched != ns.Record.Seq {
		edition, err := n.catalog.Newest(ctx, ns.ID)
		if err != nil {
			return err
		}
		if fetched == 0 {
			err = n.catalog.Hold(ctx, edition, nil)
		} else {
			err = n.catalog.Complete(ctx, edition)
		}
		if err != nil {
			return err
		}
		n.catalog.AnnounceSoon(ns.ID)
	}
	err := n.hostNewest(ctx, ns.ID)
	if fault, broken := errors.AsType[*npl.Fault](err); broken {
		n.logUnloaded(fault, ns.Record.Seq, ns.ID)
		return nil // trying it again would not help
	}
	return err
}
