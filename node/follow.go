package node

import (
	"context"
	"errors"
	"fmt"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/catalog"
	"paranode/npl"
)

// takeNewer waits for a later edition of a name, and offers it, or any that comes
// meanwhile, until take succeeds. It fails only when ctx ends.
func (n *Node) takeNewer(ctx context.Context, from *catalog.Edition, take func(*catalog.Edition) error) error {
	var reported uint64
	for {
		if err := n.catalog.Newer(ctx, from.Record.Name, from.Record.Seq); err != nil {
			return err
		}
		edition, err := n.catalog.Newest(ctx, from.ID)
		if err == nil {
			err = take(edition)
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, assets.ErrQuota) && assets.QuotaOf(ctx) != nil {
			<-ctx.Done() // the player has been told, and the world has had its share
			return ctx.Err()
		}
		n.awaitRetry(ctx, from.ID, edition.Record, err, &reported)
	}
}

// awaitRetry waits, after a record's release could not be followed, until it is time to
// try again or there is a newer one. It warns unless that release was the last reported.
func (n *Node) awaitRetry(ctx context.Context, id string, failed dht.Record, cause error, reported *uint64) {
	if failed.Seq != *reported {
		*reported = failed.Seq
		n.log.Warn(fmt.Sprintf("cannot follow %s to release %d yet: %v", id, failed.Seq, cause), "world", id)
	}
	wait, cancel := context.WithTimeout(ctx, followRetry)
	defer cancel()
	_ = n.catalog.Newer(wait, failed.Name, failed.Seq) // either way, look again
}

// followEditions is takeNewer until ctx ends. Releases that come while take is at work
// are skipped, but for the last. It returns at once for a link to a release.
func (n *Node) followEditions(ctx context.Context, from *catalog.Edition, take func(*catalog.Edition) error) {
	for !npl.IsRelease(from.ID) && ctx.Err() == nil {
		_ = n.takeNewer(ctx, from, func(edition *catalog.Edition) error {
			err := take(edition)
			if err == nil {
				from = edition
			}
			return err
		})
	}
}

func (n *Node) logUnloaded(fault *npl.Fault, seq uint64, world string) {
	log := n.log.With("world", world)
	logFault(log, fault)
	log.Warn(fmt.Sprintf("release %d of %s fails to load here, so the old release is still running", seq, world))
}
