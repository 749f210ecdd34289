package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ipfs/go-cid"

	"paranode/dht"
	"paranode/node/internal/hosting"
	"paranode/node/internal/keeper"
	"paranode/node/internal/ledger"
	"paranode/node/internal/runner"
	"paranode/npl"
)

// releaseRecord has the name record of the release whose code wrote a group's other records.
const releaseRecord = ledger.LabelKey

// hostedGroup is a keeper.Group, and its runner's Journal.
type hostedGroup struct {
	runner.Journal
	world   *hostedWorld
	name    string
	running *running
	durable atomic.Bool

	mu sync.Mutex
	// release is the one that it runs, and recorded the one that its state names.
	release  hostedRelease
	recorded cid.Cid
}

// startGroup starts on the release that wrote the state, if that can be had, and then
// reloads. So the new code finds its state as a reload would have left it, and code that
// fails to load leaves the old running here as it did there.
func (n *Node) startGroup(ctx context.Context, launch keeper.Launch) (keeper.Group, error) {
	w := n.hostedWorld(launch.Namespace)
	if err := w.switching.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer w.switching.Release(1)
	if record := recordedRelease(launch); record.Release.Defined() && record.Release != w.release.root {
		g, err := w.startFormer(ctx, launch, record)
		if err == nil {
			if err := g.reload(w.release); err != nil {
				n.groupLog(launch.Namespace, launch.Group).Error(fmt.Sprintf("%v\ngroup %q of %s is still running its old release", err, launch.Group, launch.Namespace))
			}
			return g, nil
		}
		if ctx.Err() != nil {
			return nil, err
		}
		n.log.Warn(fmt.Sprintf("group %q of %s starts on the newest release, since release %d, which wrote its state, cannot be run: %v",
			launch.Group, launch.Namespace, record.Seq, err))
	}
	g, err := w.start(ctx, launch, w.release)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// parseRelease checks the signature, since state may come from a stranger, whose code
// must not come to run in the namespace's name.
func parseRelease(namespace string, value []byte) dht.Record {
	name, _ := dht.ParseName(namespace)
	record, _ := dht.ParseRecord(name, value) // which gives one that has expired too
	return record
}

func recordedRelease(launch keeper.Launch) (record dht.Record) {
	for _, value := range launch.Saved.Under(releaseRecord) {
		record = parseRelease(launch.Namespace, value)
	}
	return record
}

func (w *hostedWorld) startFormer(ctx context.Context, launch keeper.Launch, record dht.Record) (*hostedGroup, error) {
	fetching, cancel := context.WithTimeout(ctx, formerPatience)
	defer cancel()
	files, err := w.scope.node.catalog.Release(fetching, record.Release)
	if err == nil {
		err = files.Fetch(fetching, npl.IsScript, nil)
	}
	if err != nil {
		return nil, err
	}
	ns, err := npl.OpenNamespace(fetching, launch.Namespace, files)
	if err != nil {
		return nil, err
	}
	ns, layout := chartered(ns, record.Charter, true)
	return w.start(ctx, launch, hostedRelease{record.Release, record.Bytes(), ns, layout})
}

func (r hostedRelease) group(name string) (npl.HostedGroup, bool) {
	groups := hostedGroups(r.ns)
	if i := slices.IndexFunc(groups, func(g npl.HostedGroup) bool { return g.Name == name }); i >= 0 {
		return groups[i], true
	}
	return npl.HostedGroup{}, false
}

// start returns when the group has its state back.
func (w *hostedWorld) start(ctx context.Context, launch keeper.Launch, from hostedRelease) (*hostedGroup, error) {
	n := w.scope.node
	group, ok := from.group(launch.Group)
	if !ok {
		return nil, errors.New("the release has no such group")
	}
	g := &hostedGroup{Journal: launch.Journal, world: w, name: group.Name, release: from, recorded: recordedRelease(launch).Release}
	g.durable.Store(group.Durable)
	outcome := make(chan error, 2)
	var err error
	g.running, err = w.scope.start(groupPlan{
		ns: from.ns, name: group.Name, main: group.Main, reason: launch.Reason, claim: launch.Claim, epoch: launch.Epoch,
		notary:  hosting.Notary{Key: n.key, Charter: n.hosts.Charter(launch.Namespace), Group: group.Name},
		journal: g, saved: launch.Saved, durable: group.Durable, begun: func(err error) { outcome <- err },
		evicting: func() { n.keepBeforeEviction(launch) },
	})
	if err != nil {
		return nil, err
	}
	select {
	case err = <-outcome:
	case <-ctx.Done():
		err = errStopping
	}
	if err != nil {
		w.scope.stopOne(g.running, false)
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups[g.name] = g
	return g, nil
}

// keepBeforeEviction sees that a flood cannot destroy a group's state for good.
func (n *Node) keepBeforeEviction(launch keeper.Launch) {
	n.log.Warn(fmt.Sprintf("group %q of %s is over its memory and must give up some state: `paranode restore` returns to its last checkpoint", launch.Group, launch.Namespace))
	if err := launch.KeepState(); err != nil {
		n.log.Error(fmt.Sprintf("cannot keep that checkpoint: %v", err))
	}
}

func (g *hostedGroup) root() cid.Cid {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.release.root
}

// reload leaves a group that the release lacks to be stopped by its charter.
func (g *hostedGroup) reload(to hostedRelease) error {
	group, ok := to.group(g.name)
	g.mu.Lock()
	from := g.release
	g.mu.Unlock()
	if !ok || from.root == to.root && from.layout >= to.layout {
		return nil
	}
	if from.root == to.root {
		group.Main = ""
	}
	err := g.running.Reload(runner.Release{Namespace: to.ns, Groups: groupNames(to.ns), Main: group.Main, Durable: group.Durable, Switched: func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.release = to
		g.durable.Store(group.Durable)
	}})
	if errors.Is(err, runner.ErrStopped) {
		return nil
	}
	return err
}

// unrecorded gives the record of the release, if the state names another.
func (g *hostedGroup) unrecorded() []ledger.Change {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.recorded == g.release.root {
		return nil
	}
	g.recorded = g.release.root
	return []ledger.Change{{Key: releaseRecord, Value: g.release.record}}
}

func (g *hostedGroup) Append(changes []ledger.Change, used bool) uint64 {
	return g.Journal.Append(append(changes, g.unrecorded()...), used)
}

func (g *hostedGroup) SetClaim(claim []byte, epoch uint64) {
	g.running.box.SetClaim(claim, epoch)
	g.running.port.SetClaim(claim)
}

func (g *hostedGroup) Wake() { g.running.Wake() }

func (g *hostedGroup) Durable() bool { return g.durable.Load() }

func (g *hostedGroup) Stop(handing bool) {
	g.world.scope.stopOne(g.running, handing)
	if changes := g.unrecorded(); changes != nil {
		g.Journal.Append(changes, false)
	}
	g.world.mu.Lock()
	defer g.world.mu.Unlock()
	delete(g.world.groups, g.name)
}
