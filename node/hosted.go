package node

import (
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
	"golang.org/x/sync/semaphore"

	"paranode/node/internal/catalog"
	"paranode/node/internal/keeper"
	"paranode/node/internal/ledger"
	"paranode/npl"
)

// hostedWorld is a name whose groups may run here. The keeper says which do, and when.
type hostedWorld struct {
	scope *scope

	// switching guards the release. A group that is starting takes one part, and a switch all.
	switching *semaphore.Weighted
	release   hostedRelease

	mu     sync.Mutex
	groups map[string]*hostedGroup
}

const allParts = math.MaxInt32

// hostedRelease is the code that groups run.
type hostedRelease struct {
	root cid.Cid
	// record is one that names it, unless the node has only a later one.
	record []byte
	ns     *npl.Namespace
	// layout changes when neurons have moved between groups, even if they have moved back.
	layout uint64
}

func (n *Node) newKeeper() *keeper.Keeper {
	return keeper.New(keeper.Config{
		Key: n.key, Host: n.transport.Host, Hosts: &n.hosts, Connect: n.transport.Connect,
		Holders: n.holders, Folder: n.home.State, Start: n.startGroup, Log: n.log,
	})
}

// holders are the nodes that say that they serve a name's newest release.
func (n *Node) holders(ctx context.Context, id string, most int) iter.Seq[peer.ID] {
	return func(yield func(peer.ID) bool) {
		ns, _ := n.catalog.Get(id)
		for holder := range n.transport.FindProvidersAsync(ctx, ns.Record.Release, most) {
			if !yield(holder.ID) {
				return
			}
		}
	}
}

// keeps says whether the owner has published or pinned a namespace, which is
// the only way that its groups come to be hosted here.
func (n *Node) keeps(id string) bool {
	ns, _ := n.catalog.Get(id)
	key, own := n.keyOf(id)
	return own && !n.shelved(key) || ns.Pinned
}

// hostNewest has a name's groups run the newest release that the node holds whole, and
// start where they can. If that fails to load, the error is a Fault and the old runs on.
func (n *Node) hostNewest(ctx context.Context, id string) error {
	if n.cfg.Transient || npl.IsRelease(id) {
		return nil
	}
	n.hosting.Lock()
	defer n.hosting.Unlock()
	if !n.keeps(id) {
		return n.stopHosting(id)
	}
	known, _ := n.catalog.Get(id)
	if !known.Held.Defined() {
		return nil
	}
	files, err := n.catalog.Release(ctx, known.Held)
	if err != nil {
		return err
	}
	edition := &catalog.Edition{ID: id, Record: known.Record, Release: files}
	ns, err := edition.Namespace(ctx)
	if err != nil {
		return err
	}
	release := hostedRelease{root: known.Held}
	release.ns, release.layout = chartered(ns, known.Record.Charter, known.Record.Release == known.Held)
	if known.Record.Release == known.Held {
		release.record = known.Record.Bytes()
	}
	// The node's context, since groups must not be left on another release, or with none,
	// by a command that is interrupted.
	w := n.worldOf(edition)
	if w.switching.Acquire(n.ctx, allParts) != nil {
		return errStopping
	}
	err = w.switchTo(edition, release)
	w.switching.Release(allParts)
	return errors.Join(err, n.keeper.Keep(ctx, id, groupNames(ns)))
}

func (n *Node) hostedWorld(id string) *hostedWorld {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.hosted[id]
}

// worldOf needs the lock on hosting.
func (n *Node) worldOf(edition *catalog.Edition) *hostedWorld {
	w := n.hostedWorld(edition.ID)
	if w == nil {
		w = &hostedWorld{scope: n.newLoggingScope(), groups: map[string]*hostedGroup{}, switching: semaphore.NewWeighted(allParts)}
		w.scope.openGallery(edition)
		n.mu.Lock()
		defer n.mu.Unlock()
		n.hosted[edition.ID] = w
	}
	return w
}

func (w *hostedWorld) running() []*hostedGroup {
	w.mu.Lock()
	defer w.mu.Unlock()
	var groups []*hostedGroup
	for _, name := range slices.Sorted(maps.Keys(w.groups)) {
		groups = append(groups, w.groups[name])
	}
	return groups
}

// switchTo reloads the running groups, and has later ones start on the release. It
// needs all parts of switching.
func (w *hostedWorld) switchTo(edition *catalog.Edition, to hostedRelease) error {
	w.release = to
	return w.scope.gallery.Switch(w.scope.assetsOf(edition), func() (err error) {
		for _, g := range w.running() {
			err = errors.Join(err, g.reload(to))
		}
		return err
	})
}

// hostedReleases are those that groups run, or would start on: old ones, if the newest
// fails to load or came while they were stopped.
func (n *Node) hostedReleases() (roots []cid.Cid) {
	for _, ns := range n.catalog.All() {
		if !n.keeps(ns.ID) {
			continue
		}
		for _, group := range n.groupsOf(ns.ID) {
			_ = n.keeper.Inspect(ns.ID, group, func(l *ledger.Ledger) error { // a damaged state needs none
				if root := parseRelease(ns.ID, l.Label()).Release; root.Defined() {
					roots = append(roots, root)
				}
				return nil
			})
		}
	}
	n.mu.Lock()
	worlds := slices.Collect(maps.Values(n.hosted))
	n.mu.Unlock()
	for _, w := range worlds {
		for _, g := range w.running() {
			roots = append(roots, g.root())
		}
	}
	return roots
}

func (n *Node) stopHosting(id string) error {
	err := n.keeper.Drop(id)
	if w := n.hostedWorld(id); w != nil {
		w.scope.close()
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.hosted, id)
	}
	return err
}

// stopGroups stops players first, whose last mail their hosts here still take.
func (n *Node) stopGroups() error {
	n.mu.Lock()
	sessions, worlds := slices.Collect(maps.Values(n.sessions)), slices.Collect(maps.Values(n.hosted))
	n.mu.Unlock()
	var stopping sync.WaitGroup
	for _, s := range sessions {
		stopping.Go(s.Close)
	}
	if stopping.Wait(); n.keeper == nil {
		return nil
	}
	err := n.keeper.Close()
	for _, w := range worlds {
		w.scope.close()
	}
	return err
}
