package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"paranode/assets"
	"paranode/node/internal/home"
	"paranode/node/internal/watch"
	"paranode/npl"
)

// DevelopOptions adjust Develop.
type DevelopOptions struct {
	// Live publishes under the key that Publish uses. Otherwise the folder has a key, and
	// so a link and state, of its own, and this node hosts all its groups.
	Live bool
	// Replace is for Live, as for Publish.
	Replace bool
	// Report takes the first outcome and then each that differs from the last: the
	// release that the folder now is, or why it is none. It must be set.
	Report func(Publication, error)
}

// devPrefix and a folder make the label of that folder's own key.
const devPrefix = "dev:"

func devLabel(dir string) string { return devPrefix + dir }
func isDevKey(k home.Key) bool   { return k.Label == devLabel(k.Folder) }

// shelved reports whether a key is a folder's own, and that is not being developed, so
// that nobody wants its groups to run.
func (n *Node) shelved(key home.Key) bool {
	_, developed := n.developed.Load(key.Name)
	return isDevKey(key) && !developed
}

// Develop publishes a folder, and again whenever it has changed, until ctx ends or the
// node closes. Editors' swap and backup files are left out. It fails only at the start.
func (n *Node) Develop(ctx context.Context, dir string, options DevelopOptions) error {
	ctx, done, err := n.beginPublishing(ctx)
	if err != nil {
		return err
	}
	defer done()
	d := &desk{node: n, options: options, dir: dir}
	if err := d.open(); err != nil {
		return err
	}
	d.origin = d.src.dir
	d.watcher = watch.New(dir, func(err error) {
		n.log.Warn(fmt.Sprintf("cannot watch %s: %v: polling it instead, which is slower", dir, err))
	})
	defer d.watcher.Close()
	for {
		d.publishSettled(ctx)
		select {
		case <-d.watcher.Changed():
		case <-ctx.Done():
			return nil
		}
	}
}

// desk is the state of one Develop.
type desk struct {
	node    *Node
	options DevelopOptions
	// dir is as it was given, origin where it led at the start, and src where it leads now.
	dir, origin string
	src         *source
	watcher     *watch.Watcher

	// label is that of the key, once there has been a draft.
	label string
	// last is the last draft that was published, or that the hosts here failed to load,
	// and outcome and failure what came of it.
	last    *assets.Release
	outcome Publication
	failure error
	// reported is what Report last took.
	reported string
}

// open keeps the source, with what it has checked already, unless dir leads elsewhere.
func (d *desk) open() error {
	src, err := openFolder(d.dir)
	if err == nil && (d.src == nil || d.src.dir != src.dir) {
		src.folder.Omit, d.src = watch.Scratch, src
	}
	return err
}

// publishSettled waits until the saving seems to be over. A mistake, and a file that has
// gone or is empty, may be the middle of a save, and so get longer.
func (d *desk) publishSettled(ctx context.Context) {
	deadline := time.Now().Add(maxSettling)
	stirs := func(within time.Duration) bool { return time.Now().Before(deadline) && d.watcher.Stirs(ctx, within) }
	for {
		for stirs(saveQuiet) {
		}
		var next *draft
		deploys := d.node.deploys.Load()
		err := d.open()
		if err == nil {
			next, err = d.node.makeDraft(ctx, d.src, nil)
		}
		var doubt time.Duration
		if d.reported != "" && (err != nil || lostFiles(ctx, d.last, next.release)) {
			doubt = saveDoubt
		}
		if stirs(doubt) {
			continue
		}
		var outcome Publication
		if err == nil {
			outcome, err = d.publish(ctx, next, deploys)
		}
		if errors.Is(err, errOutdated) {
			continue
		}
		if ctx.Err() == nil {
			d.report(outcome, err)
		}
		return
	}
}

// lostFiles reports whether any file that had contents is now empty or gone.
func lostFiles(ctx context.Context, old, next *assets.Release) bool {
	if old == nil {
		return false
	}
	files, _ := old.Files(ctx) // which cannot fail
	differs := old.Since(next)
	return slices.ContainsFunc(files, func(file assets.Entry) bool {
		if !differs(file.Path) {
			return false
		}
		_, size, err := next.Stat(ctx, file.Path)
		return err != nil || size == 0
	})
}

var errOutdated = errors.New("the manifest has been rewritten since the folder was read")

// publish takes the node's count of deploys from before the draft was made.
func (d *desk) publish(ctx context.Context, next *draft, deploys uint64) (Publication, error) {
	if d.last != nil && d.last.Root() == next.release.Root() {
		return d.outcome, d.failure
	}
	n := d.node
	n.publishing.Lock()
	defer n.publishing.Unlock()
	if n.deploys.Load() != deploys {
		return Publication{}, errOutdated
	}
	key, err := d.key(next)
	if err != nil {
		return Publication{}, err
	}
	name := key.Name.String()
	if _, running := n.developed.Swap(key.Name, true); !running {
		_ = n.hostNewest(ctx, name) // the old release, which runs on if the new one fails
	}
	var outcome Publication
	if known, _ := n.catalog.Get(name); known.Record.Release == next.release.Root() && known.Held == known.Record.Release {
		outcome, err = n.publication(known.Record), n.hostNewest(ctx, name)
	} else {
		// The first waits for the DHT, to learn of any later record.
		outcome, err = n.issue(ctx, issuance{key: key, draft: next, save: true, hurried: d.last != nil})
	}
	outcome.Skipped, outcome.Warnings = d.src.folder.Skipped(), next.warnings
	// Whatever else went wrong may go right with the same files.
	if _, failed := errors.AsType[*npl.Fault](err); failed || err == nil {
		d.last, d.outcome, d.failure = next.release, outcome, err
	}
	return outcome, err
}

func (d *desk) key(next *draft) (home.Key, error) {
	label := devLabel(d.origin)
	if d.options.Live {
		label = labelOf(next.ns, d.origin)
	}
	if d.label != "" && label != d.label {
		return home.Key{}, fmt.Errorf("cannot publish %s: its name has changed from %q to %q, which has another link: change it back, or start again", d.dir, d.label, label)
	}
	key, err := d.node.keyFor(label, d.origin, d.options.Replace)
	if err == nil {
		d.label = label
	}
	return key, err
}

func (d *desk) report(outcome Publication, err error) {
	text := fmt.Sprint(outcome.Seq, strings.Join(outcome.Skipped, "\n"), err)
	if text != d.reported {
		d.options.Report(outcome, err)
	}
	d.reported = text
}
