package node

import (
	"cmp"
	"fmt"
	"sync"

	"paranode/npl"
)

// localReleases are the releases whose groups run on this node because a link
// to a release has no hosts. Each runs while any scope needs it.
type localReleases struct {
	mu      sync.Mutex
	running map[string]*localRelease
	shares  int
}

type localRelease struct {
	scope         *scope
	users, shares int
}

// keepRelease runs a release's hosted groups until the scope closes. It does
// nothing for a name, whose groups have hosts.
func (s *scope) keepRelease(ns *npl.Namespace) error {
	groups := ns.Manifest.Groups
	if !npl.IsRelease(ns.ID) || len(groups) == 0 {
		return nil
	}
	local := &s.node.local
	local.mu.Lock()
	defer local.mu.Unlock()
	if s.releases[ns.ID] {
		return nil
	}
	release := local.running[ns.ID]
	if release == nil {
		release = &localRelease{scope: s.node.newScope(s.print), shares: min(len(groups), sharesPerRelease)}
		if local.shares+release.shares > localShares {
			return fmt.Errorf("cannot run the groups of %s: the node is at its limit of %d groups for links to releases: link to the world's name instead", ns.ID, localShares)
		}
		memory := cmp.Or(s.node.cfg.Limits.Memory, npl.DefaultMemory) * int64(release.shares) / int64(len(groups))
		for _, group := range groups {
			// What these import belongs to s, so releases cannot keep each other running.
			plan := groupPlan{ns: ns, name: group.Name, main: group.Main, reason: "start", memory: memory, lookups: s}
			if _, err := release.scope.start(plan); err != nil {
				release.scope.stopRunners()
				return fmt.Errorf("cannot start group %q of %s: %w", group.Name, ns.ID, err)
			}
		}
		if local.running == nil {
			local.running = map[string]*localRelease{}
		}
		local.running[ns.ID] = release
		local.shares += release.shares
	}
	release.users++
	s.releases[ns.ID] = true
	return nil
}

func (s *scope) dropReleases() {
	local := &s.node.local
	local.mu.Lock()
	defer local.mu.Unlock()
	for id := range s.releases {
		delete(s.releases, id)
		release := local.running[id]
		if release.users--; release.users == 0 {
			release.scope.stopRunners()
			local.shares -= release.shares
			delete(local.running, id)
		}
	}
}
