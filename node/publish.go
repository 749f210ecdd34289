package node

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/control"
	"paranode/node/internal/home"
	"paranode/npl"
)

// PublishOptions adjust Publish.
type PublishOptions struct {
	// Replace lets a folder take over the link of another with the same name.
	Replace  bool
	Progress func(assets.Progress)
}

// Version is a namespace at one release.
type Version struct {
	// Name is empty, and Seq zero, for a release that was linked to directly.
	Name    string `json:"name"`
	Release string `json:"release"`
	Seq     uint64 `json:"seq"`
}

// Publication is the result of Publish.
type Publication struct {
	Version
	// Link leads to the namespace, and into the mesh through this node.
	Link string `json:"link"`
	// LANOnly says that none of the link's addresses works from outside the LAN.
	LANOnly bool `json:"lan_only,omitempty"`
	// Skipped lists what was left out other than dot-files, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Dormant lists the neurons whose state a rollback has left unused.
	Dormant []string `json:"dormant,omitempty"`
	// Warnings are those of Check.
	Warnings []npl.Finding `json:"warnings,omitempty"`
}

// Publish makes a release of a folder, signs and announces it, and starts or reloads
// the groups that this node hosts. The key is kept under the manifest's name, so
// publishing again updates the same link. It refuses a folder in which Check finds an
// error. If those groups fail to load it, the error
// wraps an *npl.Fault, and the link leads to the old release again.
func (n *Node) Publish(ctx context.Context, dir string, options PublishOptions) (Publication, error) {
	ctx, done, err := n.beginPublishing(ctx)
	if err != nil {
		return Publication{}, err
	}
	defer done()
	n.publishing.Lock()
	defer n.publishing.Unlock()

	src, err := openFolder(dir)
	if err != nil {
		return Publication{}, err
	}
	next, err := n.makeDraft(ctx, src, options.Progress)
	if err != nil {
		return Publication{}, err
	}
	key, err := n.keyFor(labelOf(next.ns, src.dir), src.dir, options.Replace)
	if err != nil {
		return Publication{}, err
	}
	published, err := n.issue(ctx, issuance{key: key, draft: next})
	published.Skipped, published.Warnings = src.folder.Skipped(), next.warnings
	return published, err
}

func (n *Node) beginPublishing(ctx context.Context) (_ context.Context, done func(), _ error) {
	if n.cfg.Transient {
		return nil, nil, fmt.Errorf("cannot publish from a transient node: %w", control.ErrUnavailable)
	}
	return n.begin(ctx)
}

// keyFor finds or makes the key of a folder's namespace.
func (n *Node) keyFor(label, dir string, replace bool) (key home.Key, err error) {
	key, found := n.findKey(func(k home.Key) bool { return k.Label == label })
	if !found {
		key, err = home.NewKey(label)
	} else if key.Folder != "" && key.Folder != dir && !replace {
		err = fmt.Errorf("cannot publish %s: the name %q belongs to %s: set another name in %s, or use --replace to take over its link",
			dir, label, key.Folder, npl.ManifestFile)
	}
	key.Folder = dir
	return key, err
}

func (n *Node) findKey(match func(home.Key) bool) (home.Key, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if i := slices.IndexFunc(n.keys, match); i >= 0 {
		return n.keys[i], true
	}
	return home.Key{}, false
}

func (n *Node) keyOf(name string) (home.Key, bool) {
	return n.findKey(func(k home.Key) bool { return k.Name.String() == name })
}

// release signs the namespace's next record, and acts on it.
func (n *Node) release(ctx context.Context, is issuance) (dht.Record, error) {
	key, root := is.key, is.draft.release.Root()
	name := key.Name.String()
	known, _ := n.catalog.Get(name)
	key.Seq = max(key.Seq, known.Record.Seq) + 1
	// Saved first, so that no crash can lead to two records with one number.
	if err := n.saveKey(key); err != nil {
		return dht.Record{}, err
	}

	charter, err := n.hosts.Charter(name).Amend(key.Private, key.Seq, n.transport.Host.ID(), is.groups(), n.transfers(ctx, known.Held, is.draft, key.Seq)...)
	if err != nil {
		return dht.Record{}, err
	}
	record, err := dht.Sign(key.Private, root, key.Seq, charter.Bytes(), time.Now())
	if err != nil {
		return record, err
	}
	for _, step := range []func() error{
		func() error { return n.catalog.Adopt(record) },
		func() error { return n.hostNewest(ctx, name) },
		func() error { return n.spread(ctx, is) },
	} {
		err := step()
		// The node may hear of a later record at any moment.
		if known, _ := n.catalog.Get(name); known.Record.Seq >= record.Seq && !bytes.Equal(known.Record.Bytes(), record.Bytes()) {
			return record, &dht.StaleError{Newest: known.Record}
		}
		if err != nil {
			return record, err
		}
	}
	return record, nil
}

// renewRecords signs again, with the same number, the records that are getting old.
func (n *Node) renewRecords() {
	n.publishing.Lock()
	defer n.publishing.Unlock()
	for _, ns := range n.catalog.All() {
		old := ns.Record
		if key, own := n.keyOf(ns.ID); own && ns.Held == old.Release && time.Until(old.Expires) < renewBefore {
			record, err := dht.Sign(key.Private, old.Release, old.Seq, old.Charter, time.Now())
			if err == nil {
				err = n.catalog.Adopt(record)
			}
			if err != nil {
				n.log.Warn("cannot renew the record of "+ns.ID+": "+err.Error(), "world", ns.ID)
			}
		}
	}
}
