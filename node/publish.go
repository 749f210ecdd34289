package node

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ipfs/go-cid"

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
	// Skipped lists what was left out other than dot-files, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// Publish makes a release of a folder, signs and announces it, and starts the
// groups that this node hosts. The key is kept under the manifest's name, so
// publishing again updates the same link.
func (n *Node) Publish(ctx context.Context, dir string, options PublishOptions) (Publication, error) {
	if n.cfg.Transient {
		return Publication{}, fmt.Errorf("cannot publish from a transient node: %w", control.ErrUnavailable)
	}
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Publication{}, err
	}
	defer done()
	n.publishing.Lock()
	defer n.publishing.Unlock()

	src, err := openSource(ctx, dir)
	if err != nil {
		return Publication{}, err
	}
	if err := src.checkPublishable(ctx); err != nil {
		return Publication{}, err
	}
	key, err := n.keyFor(src, options.Replace)
	if err != nil {
		return Publication{}, err
	}
	root, err := n.store.Import(ctx, src.folder, options.Progress)
	if err != nil {
		return Publication{}, err
	}
	record, err := n.release(ctx, key, root, src.ns.Manifest)
	// The mesh knows of a later release than this home does, as after
	// restoring a backup. The catalog has learnt its number.
	if stale := new(dht.StaleError); errors.As(err, &stale) {
		key.Seq = max(record.Seq, stale.Newest.Seq)
		record, err = n.release(ctx, key, root, src.ns.Manifest)
	}
	if err != nil {
		return Publication{}, err
	}
	name := key.Name.String()
	n.catalog.Push(name)
	return Publication{
		Version: Version{Name: name, Release: root.String(), Seq: record.Seq},
		Link:    npl.Link{Namespace: name, Peers: n.transport.LinkAddrs()}.String(),
		Skipped: src.folder.Skipped(),
	}, nil
}

func (s *source) checkPublishable(ctx context.Context) error {
	paths, err := s.check(ctx)
	if inner, found := home.Within(paths); found {
		return fmt.Errorf("cannot publish %s: it contains a node's home, %s, whose keys would become public: move that out, or give it a name that starts with a dot", s.dir, inner)
	}
	if err == nil && len(paths) == 0 {
		return fmt.Errorf("cannot publish %s: it has no files: `paranode init` writes a first world", s.dir)
	}
	return errors.Join(err, s.ns.CheckScripts(ctx, paths))
}

// keyFor finds or makes the key of a folder's namespace.
func (n *Node) keyFor(src *source, replace bool) (key home.Key, err error) {
	label := cmp.Or(src.ns.Manifest.Name, filepath.Base(src.dir))
	key, found := n.findKey(func(k home.Key) bool { return k.Label == label })
	if !found {
		key, err = home.NewKey(label)
	} else if key.Folder != "" && key.Folder != src.dir && !replace {
		err = fmt.Errorf("cannot publish %s: the name %q belongs to %s: set another name in %s, or use --replace to take over its link",
			src.dir, label, key.Folder, npl.ManifestFile)
	}
	key.Folder = src.dir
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

// release makes root the namespace's next release.
func (n *Node) release(ctx context.Context, key home.Key, root cid.Cid, manifest *npl.Manifest) (dht.Record, error) {
	name := key.Name.String()
	known, _ := n.catalog.Get(name)
	key.Seq = max(key.Seq, known.Record.Seq) + 1
	// Saved first, so that no crash can lead to two records with one number.
	if err := n.saveKey(key); err != nil {
		return dht.Record{}, err
	}

	charter, err := n.hosts.Charter(name).Amend(key.Private, key.Seq, n.transport.Host.ID(), manifest.Groups)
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
		func() error { return n.catalog.Announce(ctx, name) },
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
				n.log.Warn("cannot renew the record of " + ns.ID + ": " + err.Error())
			}
		}
	}
}
