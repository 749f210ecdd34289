package node

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/pause"
	"paranode/npl"
)

// hostedWorld is the groups of one release that run on this node as their host.
type hostedWorld struct {
	release cid.Cid
	names   []string
	scope   *scope
}

// resume takes up what the home was doing when its last node stopped.
func (n *Node) resume(ctx context.Context) error {
	n.every(peersInterval, n.rememberPeers)
	if n.cfg.Transient {
		return nil
	}
	n.renewRecords()
	n.every(renewInterval, n.renewRecords)
	hosting := make(chan struct{})
	n.background(context.Background(), func(ctx context.Context) {
		defer close(hosting)
		for _, ns := range n.catalog.All() {
			// What is not held yet is left to the follower, which can wait for it.
			if n.keeps(ns.ID) && ns.Held == ns.Record.Release {
				if err := n.hostNewest(ctx, ns.ID); err != nil && ctx.Err() == nil {
					n.log.Error(fmt.Sprintf("cannot host %s: %v", ns.ID, err))
				}
			}
			if ns.Pinned {
				n.follow(ns.ID, 0) // which mends what the store has lost
			}
		}
	})
	// A world whose blocks are lost must not keep the node from starting.
	select {
	case <-hosting:
	case <-time.After(resumePatience):
	case <-ctx.Done():
	}
	return nil
}

func (n *Node) every(interval time.Duration, work func()) {
	n.background(context.Background(), func(ctx context.Context) {
		for pause.For(ctx, interval) {
			work()
		}
	})
}

// keeps says whether the owner has published or pinned a namespace, which is
// the only way that its groups come to be hosted here.
func (n *Node) keeps(id string) bool {
	ns, _ := n.catalog.Get(id)
	_, own := n.keyOf(id)
	return own || ns.Pinned
}

// hostNewest makes the groups that run here those that a name's newest release
// gives to this node. Mail that the old ones had not taken goes to the new.
func (n *Node) hostNewest(ctx context.Context, id string) error {
	if n.cfg.Transient || npl.IsRelease(id) {
		return nil
	}
	n.hosting.Lock()
	defer n.hosting.Unlock()
	if !n.keeps(id) {
		n.stopHosting(id)
		return nil
	}
	edition, err := n.catalog.Newest(ctx, id)
	if err != nil {
		return err
	}
	ns, err := edition.Namespace(ctx)
	if err != nil {
		return err
	}
	world := &hostedWorld{release: edition.Release.Root()}
	var groups []npl.HostedGroup
	for _, group := range hostedGroups(ns) {
		if edition.Charter.FirstHost(group.Name) == n.transport.Host.ID() {
			groups, world.names = append(groups, group), append(world.names, group.Name)
		}
	}
	if old := n.hostedWorld(id); old != nil && old.release == world.release && slices.Equal(old.names, world.names) {
		return nil
	}
	n.stopHosting(id)
	if len(groups) == 0 {
		return nil
	}
	if world.scope, err = n.startHosted(edition, ns, groups); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosted[id] = world
	return nil
}

func (n *Node) startHosted(edition *catalog.Edition, ns *npl.Namespace, groups []npl.HostedGroup) (*scope, error) {
	var epoch uint64
	err := n.catalog.Update(edition.ID, func(stored *home.Namespace) bool {
		stored.Epoch++
		epoch = stored.Epoch
		return true
	})
	if err != nil {
		return nil, err
	}
	s := n.newScope(func(line string) { n.log.Info(line) })
	s.openGallery(edition)
	for _, group := range groups {
		claim, err := hosting.SignClaim(n.key, edition.Charter, group.Name, epoch)
		if err == nil {
			_, err = s.start(groupPlan{
				ns: ns, name: group.Name, main: group.Main, reason: "start", claim: claim, epoch: epoch,
				notary: hosting.Notary{Key: n.key, Charter: edition.Charter, Group: group.Name},
			})
		}
		if err != nil {
			s.close()
			return nil, fmt.Errorf("cannot start group %q: %w", group.Name, err)
		}
	}
	return s, nil
}

// yield stops a name's groups at once if its newest record gives any of them to
// another node, which will not wait until this one has fetched the release.
func (n *Node) yield(id string) {
	n.hosting.Lock()
	defer n.hosting.Unlock()
	if world := n.hostedWorld(id); world != nil && slices.ContainsFunc(world.names, func(group string) bool {
		host, _ := n.hosts.Host(id, group)
		return host != n.transport.Host.ID()
	}) {
		n.stopHosting(id)
	}
}

func (n *Node) hostedWorld(id string) *hostedWorld {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.hosted[id]
}

func (n *Node) stopHosting(id string) {
	if world := n.hostedWorld(id); world != nil {
		world.scope.close()
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.hosted, id)
	}
}

// stopGroups stops players first, whose last mail their hosts here still take.
func (n *Node) stopGroups() {
	n.mu.Lock()
	sessions, hosted := slices.Collect(maps.Values(n.sessions)), slices.Collect(maps.Keys(n.hosted))
	n.mu.Unlock()
	var stopping sync.WaitGroup
	for _, s := range sessions {
		stopping.Go(s.Close)
	}
	stopping.Wait()
	for _, id := range hosted {
		stopping.Go(func() { n.stopHosting(id) })
	}
	stopping.Wait()
}
