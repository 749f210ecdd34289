package node

import (
	"fmt"
	"sync"

	"paranode/node/internal/catalog"
	"paranode/npl"
)

// localReleases are the releases whose groups run on this node because a link
// to a release has no hosts. Each runs while a session, a hosted world or a
// send needs it, directly or through other releases.
type localReleases struct {
	mu      sync.Mutex
	running map[string]*localRelease
	// users are the scopes that need any, other than the releases' own.
	users map[*scope]bool
}

type localRelease struct {
	scope  *scope
	shares int
}

// keepRelease runs a release's hosted groups until the scope closes. It does
// nothing for a name, whose groups have hosts.
func (s *scope) keepRelease(edition *catalog.Edition, ns *npl.Namespace) error {
	if !npl.IsRelease(ns.ID) || len(ns.Manifest.Groups) == 0 {
		return nil
	}
	local := &s.node.local
	local.mu.Lock()
	defer local.mu.Unlock()
	if s.ctx.Err() != nil {
		return errStopping
	}
	if local.running[ns.ID] == nil {
		if err := local.start(s, edition, ns); err != nil {
			return err
		}
	}
	s.releases[ns.ID] = true
	if !s.ofRelease {
		local.users[s] = true
	}
	return nil
}

func (local *localReleases) start(user *scope, edition *catalog.Edition, ns *npl.Namespace) error {
	release := &localRelease{scope: user.node.newScope(user.print), shares: min(len(ns.Manifest.Groups), npl.HostedShares)}
	release.scope.logsPrint = user.logsPrint
	release.scope.ofRelease = true
	release.scope.charge(user.quota)
	shares := release.shares
	for _, other := range local.running {
		shares += other.shares
	}
	if shares > localShares {
		release.scope.stop()
		return fmt.Errorf("cannot run the groups of %s: the node is at its limit of %d groups for links to releases: link to the world's name instead", ns.ID, localShares)
	}
	release.scope.openGallery(edition)
	for _, group := range ns.Manifest.Groups {
		if _, err := release.scope.start(groupPlan{ns: ns, name: group.Name, main: group.Main, reason: "start"}); err != nil {
			release.scope.stopRunners()
			return fmt.Errorf("cannot start group %q of %s: %w", group.Name, ns.ID, err)
		}
	}
	local.running[ns.ID] = release
	return nil
}

// drop stops the releases that only that user needed, and gives their scopes.
// Releases can name each other, so counting users would not do.
func (local *localReleases) drop(user *scope) (stopped []*scope) {
	local.mu.Lock()
	defer local.mu.Unlock()
	delete(local.users, user)
	needed := map[string]bool{}
	var mark func(*scope)
	mark = func(s *scope) {
		for id := range s.releases {
			if !needed[id] {
				needed[id] = true
				mark(local.running[id].scope)
			}
		}
	}
	for s := range local.users {
		mark(s)
	}
	for id, release := range local.running {
		if !needed[id] {
			release.scope.stopRunners()
			stopped = append(stopped, release.scope)
			delete(local.running, id)
		}
	}
	return stopped
}
