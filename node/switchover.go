package node

import (
	"errors"

	"paranode/node/internal/catalog"
	"paranode/node/internal/runner"
	"paranode/node/internal/stage"
	"paranode/npl"
)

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
