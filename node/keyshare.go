package node

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
	"paranode/npl"
)

// ImportKeyOptions settle a clash with another key's label.
type ImportKeyOptions struct {
	// Label, unless empty, is used in place of the file's.
	Label string `json:"label"`
	// Replace takes the label from the other key, which is kept under a new one.
	Replace bool `json:"replace"`
}

// ExportKey writes the key of a label or a link, with its newest record, to a file that
// only its owner can read. The home keeps the key, and from then on looks for releases
// that are published elsewhere.
func (n *Node) ExportKey(ctx context.Context, which, path string, replace bool) (Key, error) {
	return n.withKeys(ctx, func() (home.Key, error) {
		link, _ := npl.ParseLink(n.linkFor(which))
		key, found := n.keyOf(link.Namespace)
		if !found {
			return key, fmt.Errorf("cannot export the key of %q: this home does not have it: `paranode key list` shows those that it has", which)
		}
		if err := n.checkPrivate(path); err != nil {
			return key, err
		}
		known, _ := n.catalog.Get(link.Namespace)
		if err := home.ExportKey(path, replace, key, known.Record); err != nil {
			return key, err
		}
		key.Shared = true
		return key, n.saveKey(key)
	})
}

// checkPrivate refuses a path that the next release of a world would make public.
func (n *Node) checkPrivate(path string) error {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil // writing will say what is wrong
	}
	for _, key := range n.allKeys() {
		folder, err := filepath.EvalSymlinks(key.Folder)
		if key.Folder == "" || err != nil {
			continue
		}
		inside, err := filepath.Rel(folder, filepath.Join(dir, filepath.Base(path)))
		if err == nil && !strings.Contains("/"+filepath.ToSlash(inside), "/.") { // so neither above it nor hidden
			return fmt.Errorf("cannot write %s: it would be published with the folder %s: write it somewhere else", path, key.Folder)
		}
	}
	return nil
}

// ImportKey reads what ExportKey wrote. Publishing any folder whose manifest has the key's
// label then updates its link. A key that the home has already never goes back in sequence.
func (n *Node) ImportKey(ctx context.Context, path string, options ImportKeyOptions) (Key, error) {
	return n.withKeys(ctx, func() (home.Key, error) {
		key, record, err := home.ImportKey(path)
		if err == nil {
			_, err = catalog.Check(record)
		}
		if err != nil {
			return key, err
		}
		if had, found := n.keyOf(key.Name.String()); found {
			key.Label, key.Folder, key.Seq = had.Label, had.Folder, max(key.Seq, had.Seq)
		}
		key.Label = cmp.Or(options.Label, key.Label)
		if other, clash := n.findKey(func(k home.Key) bool { return k.Label == key.Label && k.Name != key.Name }); clash {
			if !options.Replace {
				return key, fmt.Errorf("cannot import %s: the label %q belongs to %s here: give another with --label, or use --replace to relabel that key",
					path, key.Label, other.Name)
			}
			other.Label += "-" + other.Name.String()[len(other.Name.String())-8:]
			if err := n.saveKey(other); err != nil {
				return key, err
			}
		}
		if err := n.saveKey(key); err != nil || record.Bytes() == nil {
			return key, err
		}
		return key, n.catalog.Learn(record)
	})
}

// withKeys shares a key while nothing is being published.
func (n *Node) withKeys(ctx context.Context, share func() (home.Key, error)) (Key, error) {
	_, done, err := n.begin(ctx)
	if err != nil {
		return Key{}, err
	}
	defer done()
	n.publishing.Lock()
	defer n.publishing.Unlock()
	key, err := share()
	if err != nil {
		return Key{}, err
	}
	n.followShared(key)
	return n.describeKey(key), nil
}

func (n *Node) followSharedKeys(context.Context) error {
	for _, key := range n.allKeys() {
		n.followShared(key)
	}
	return nil
}

// followShared keeps up with what another machine publishes, which may move the groups.
func (n *Node) followShared(key home.Key) {
	known, _ := n.catalog.Get(key.Name.String())
	if !key.Shared || known.Record.Bytes() == nil {
		return
	}
	var fetched uint64
	if known.Held == known.Record.Release {
		fetched = known.Record.Seq
	}
	n.follow(known.ID, fetched)
}
