package node

import (
	"context"
	"errors"
	"fmt"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/runner"
	"paranode/node/internal/stage"
	"paranode/npl"
)

// takeNewer waits for a later edition of a name, and offers it, or any that comes
// meanwhile, until take succeeds. It fails only when ctx ends.
func (n *Node) takeNewer(ctx context.Context, from *catalog.Edition, take func(*catalog.Edition) error) error {
	name := from.Record.Name
	var reported uint64
	for {
		if err := n.catalog.Newer(ctx, name, from.Record.Seq); err != nil {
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
		if seq := edition.Record.Seq; seq != reported {
			reported = seq
			n.log.Warn(fmt.Sprintf("cannot follow %s to release %d yet: %v", from.ID, seq, err), "world", from.ID)
		}
		wait, cancel := context.WithTimeout(ctx, followRetry)
		_ = n.catalog.Newer(wait, name, reported) // either way, look again
		cancel()
	}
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

// follow switches a leg to each new release of its world, until it stops.
func (s *Session) follow(l *leg, onlookerLimit int64) {
	s.node.followEditions(l.scope.ctx, l.playable.Load().edition, func(edition *catalog.Edition) error {
		limit := onlookerLimit
		if l.inhabited.Load() {
			limit = maxScriptBytes
		}
		err := s.switchTo(l, edition, limit)
		fault, broken := errors.AsType[*npl.Fault](err)
		if !broken {
			return err
		}
		if s.node.logUnloaded(fault, edition.Record.Seq, l.name()); l.inhabited.Load() {
			s.notify(fault.Error())
		}
		return nil // trying it again would not help
	})
}

func (n *Node) logUnloaded(fault *npl.Fault, seq uint64, world string) {
	log := n.log.With("world", world)
	logFault(log, fault)
	log.Warn(fmt.Sprintf("release %d of %s fails to load here, so the old release is still running", seq, world))
}

// switchTo fetches the scripts that differ, and reloads the player's group.
func (s *Session) switchTo(l *leg, edition *catalog.Edition, scriptLimit int64) error {
	old := l.playable.Load()
	if edition.Release.Root() == old.edition.Release.Root() {
		if l.inhabited.Load() {
			s.notice.Store(nil) // a release that failed has been taken back
		}
		return nil
	}
	next, err := preparePlay(l.scope.ctx, edition, old.edition.Release, scriptLimit, nil)
	if err != nil {
		return err
	}
	to := runner.Release{Namespace: next.ns, Groups: groupNames(next.ns)}
	if l.inhabited.Load() {
		to.Switched = func() { s.notice.Store(nil) } // which was about the old code
	}
	err = l.scope.gallery.Switch(l.scope.assetsOf(edition), func() error {
		if l.needsOpening(old, next) {
			to.Main = next.main
			return l.reopen(to)
		}
		return l.player.Reload(to)
	})
	if err == nil {
		l.playable.Store(next)
	}
	return err
}

// needsOpening reports whether the next release's main neuron has yet to have a first
// activation that ran to its end.
func (l *leg) needsOpening(old, next *playable) bool {
	// A rollback undoes a rename.
	renamed := func(from, to *playable) bool {
		fate, _ := to.ns.Manifest.FateOf(from.main)
		heir, _ := to.ns.Script(l.scope.ctx, fate.Heir)
		return heir == to.main
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unopened || next.main != old.main && !renamed(old, next) && !renamed(next, old)
}

// reopen reloads with a main neuron to activate, and notes whether that fails.
func (l *leg) reopen(to runner.Release) error {
	l.mu.Lock()
	was := l.unopened
	l.opening, l.unopened = true, false
	l.mu.Unlock()
	err := l.player.Reload(to)
	l.player.Do(func(*stage.Stage) {}) // a slice comes between two errands
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opening = false; err != nil {
		l.unopened = was
	}
	return err
}
