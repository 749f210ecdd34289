package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/npl"
)

// issuance is a draft on its way to being a name's release.
type issuance struct {
	key   home.Key
	draft *draft
	// rollbackOf, unless zero, is the sequence number whose release comes back.
	rollbackOf uint64
	// save says that Develop made it.
	save bool
	// hurried has the DHT told in the background.
	hurried bool
	// deployed says that Deploy made it, which itself tells of state that stays behind.
	deployed bool
}

// groups are those of the charter. Nobody else would host those of a folder's own key.
func (is issuance) groups() []npl.HostedGroup {
	groups := slices.Clone(is.draft.ns.Manifest.Groups)
	if isDevKey(is.key) {
		for i := range groups {
			groups[i].Hosts = nil
		}
	}
	return groups
}

// issue makes a draft the name's release, unless that would orphan state. If a group
// that runs here fails to load it, the name goes back to the release that it had, so
// that no player gets code that the host has not. It needs n.publishing.
func (n *Node) issue(ctx context.Context, is issuance) (Publication, error) {
	name := is.key.Name.String()
	before, _ := n.catalog.Get(name)
	old, dormant, err := n.checkAgainst(ctx, before.Record, is)
	if err != nil {
		return Publication{}, err
	}
	if !is.save && !is.hurried {
		n.AwaitAddrs(ctx)
	}
	record, err := n.releaseAhead(ctx, is)
	if fault, failed := errors.AsType[*npl.Fault](err); failed && old != nil {
		is.key.Seq, is.draft, is.rollbackOf = record.Seq, old, before.Record.Seq
		record, err = n.releaseAhead(context.WithoutCancel(ctx), is)
		if err == nil {
			n.noteRelease(before.Record, record, is)
		}
		return Publication{}, errors.Join(fmt.Errorf("%w\nThe new code fails to load, so the old release is still running.", fault), err) //nolint:revive,staticcheck // a sentence on a line of its own
	}
	if err != nil {
		return Publication{}, err
	}
	n.noteRelease(before.Record, record, is)
	published := n.publication(record)
	published.Dormant = dormant
	return published, nil
}

// checkAgainst opens the current release, if there is another, and sees to the state of
// its neurons. A rollback is never refused, and gives those whose state it leaves.
func (n *Node) checkAgainst(ctx context.Context, current dht.Record, is issuance) (old *draft, dormant []string, err error) {
	if !current.Release.Defined() || current.Release == is.draft.release.Root() {
		return nil, nil, nil
	}
	name := is.key.Name.String()
	if old, err = n.openDraft(ctx, current.Release); err != nil {
		// Publishing must be able to mend a store. State that has no neuron is kept anyway.
		n.log.Warn(fmt.Sprintf("cannot see whether neurons have gone since release %d: %v", current.Seq, err))
		return nil, nil, ctx.Err()
	}
	if is.deployed {
		return old, nil, nil
	}
	if is.rollbackOf == 0 {
		return old, nil, n.checkOrphans(ctx, name, old, is.draft)
	}
	for _, o := range n.orphans(ctx, name, &releaseStep{old: old, next: is.draft}) {
		fate, _ := is.draft.ns.Manifest.FateOf(o.path)
		returns := slices.ContainsFunc(old.ns.Manifest.Fates, func(f npl.Fate) bool { return f.Heir == o.path && is.draft.has(ctx, f.Neuron) })
		if fate.Heir == "" && !fate.Drop && !returns && !slices.Contains(dormant, o.path) {
			dormant = append(dormant, o.path)
		}
	}
	return old, dormant, nil
}

// releaseAhead is release, which overtakes the mesh if that knows of a later record
// than this home does, as after restoring a backup.
func (n *Node) releaseAhead(ctx context.Context, is issuance) (dht.Record, error) {
	record, err := n.release(ctx, is)
	if stale := new(dht.StaleError); errors.As(err, &stale) {
		is.key.Seq = max(record.Seq, stale.Newest.Seq)
		return n.release(ctx, is)
	}
	return record, err
}

// spread tells the connected peers first, since players are waiting.
func (n *Node) spread(ctx context.Context, is issuance) error {
	name := is.key.Name.String()
	if n.catalog.Push(name); !is.hurried {
		return n.catalog.Announce(ctx, name)
	}
	n.catalog.AnnounceSoon(name)
	return nil
}

// noteRelease only warns, for the release is out. It notes the one before too, in case
// a crash came first.
func (n *Node) noteRelease(before, record dht.Record, is issuance) {
	all, err := n.history(record.Name.String(), before)
	if err == nil {
		err = n.home.SaveReleases(record.Name.String(), all.With(home.Release{
			Seq: record.Seq, Root: record.Release, Time: time.Now().UTC().Truncate(time.Second), Size: is.draft.release.Size(),
			RollbackOf: is.rollbackOf, Save: is.save,
		}))
	}
	if err != nil {
		n.log.Warn(fmt.Sprintf("cannot add release %d to the history: %v", record.Seq, err))
	}
}

func (n *Node) publication(record dht.Record) Publication {
	name := record.Name.String()
	return Publication{
		Version: Version{Name: name, Release: record.Release.String(), Seq: record.Seq},
		Link:    npl.Link{Namespace: name, Peers: n.transport.LinkAddrs()}.String(),
		LANOnly: n.Reach().LANOnly,
	}
}
