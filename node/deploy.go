package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"paranode/node/internal/amend"
	"paranode/node/internal/control"
	"paranode/node/internal/home"
	"paranode/node/internal/resave"
	"paranode/node/internal/watch"
	"paranode/npl"
)

// DeployOptions say what Deploy is to move: a neuron to a group, or else a group to a node.
type DeployOptions struct {
	// Path is a neuron's. ToGroup is its new group, which is made if there is none of that
	// name, or empty for the players' nodes.
	Path    string `json:"path,omitempty"`
	ToGroup string `json:"to_group,omitempty"`
	// Public allows making public the neurons that players could otherwise no longer reach.
	Public bool `json:"public,omitempty"`

	// Group is a hosted one, and ToNode the peer ID of its new host.
	Group  string `json:"group,omitempty"`
	ToNode string `json:"to_node,omitempty"`
}

// Deployment is the result of Deploy.
type Deployment struct {
	Version
	// Manifest is the new text.
	Manifest string `json:"manifest"`
	// Notes say what the author should know, such as state that stays behind.
	Notes []string `json:"notes"`
}

type deployRequest struct {
	worldRequest
	DeployOptions
}

// Deploy edits the manifest of a world that this home has published, and publishes that
// change alone. State follows. world is as for Releases. If the folder has other changes,
// or the release fails, the folder is left as it was.
func (n *Node) Deploy(ctx context.Context, world string, move DeployOptions) (Deployment, error) {
	return n.deploy(ctx, deployRequest{worldAt(world), move})
}

// Deploy is Node.Deploy.
func (c Client) Deploy(ctx context.Context, world string, move DeployOptions) (Deployment, error) {
	return call[Deployment](ctx, c, "deploy", deployRequest{worldAt(world), move}, nil)
}

func (n *Node) serveDeploy(s *control.Server) {
	control.Handle(s, "deploy", func(ctx context.Context, r deployRequest, _ progressFunc) (Deployment, error) {
		return n.deploy(ctx, r)
	})
}

// deployment is one that is under way.
type deployment struct {
	node *Node
	key  home.Key
	src  *source
	// current is the release, which the folder equals, and was its manifest, or nil.
	current  *draft
	was      []byte
	manifest *amend.Manifest
	// saved says that Develop made the release.
	saved  bool
	result Deployment
	// await, unless nil, waits for the move once its release is out.
	await func(context.Context)
}

func (n *Node) deploy(ctx context.Context, r deployRequest) (Deployment, error) {
	what, plan := r.Path, (*deployment).planNeuron
	switch {
	case r.Path != "" && r.Group+r.ToNode == "":
	case r.Group != "" && r.ToNode != "" && r.Path+r.ToGroup == "":
		what, plan = fmt.Sprintf("group %q", r.Group), (*deployment).planGroup
	default:
		return Deployment{}, errors.New("bad request: give path and to_group, or else group and to_node")
	}
	ctx, done, err := n.beginPublishing(ctx)
	if err != nil {
		return Deployment{}, err
	}
	defer done()
	d := &deployment{node: n, result: Deployment{Notes: []string{}}}
	n.publishing.Lock()
	if err = d.open(ctx, r.worldRequest); err == nil {
		err = plan(d, ctx, r.DeployOptions)
	}
	if err == nil {
		err = d.publish(ctx)
	}
	if n.publishing.Unlock(); err != nil {
		return Deployment{}, fmt.Errorf("cannot move %.200s: %w", what, err)
	}
	if d.await != nil {
		d.await(ctx)
	}
	return d.result, nil
}

func (d *deployment) name() string { return d.key.Name.String() }

func (d *deployment) note(format string, args ...any) {
	d.result.Notes = append(d.result.Notes, fmt.Sprintf(format, args...))
}

// deployedKey is publishedKey, but a folder that is being developed means its own key.
func (n *Node) deployedKey(r worldRequest) (home.Key, home.Releases, error) {
	if key, found := n.findKey(func(k home.Key) bool { return k.Label == devLabel(r.Dir) }); found && !n.shelved(key) {
		r = worldRequest{World: key.Name.String()}
	}
	return n.publishedHistory(r)
}

func (d *deployment) open(ctx context.Context, r worldRequest) error {
	n := d.node
	key, history, err := n.deployedKey(r)
	if err != nil {
		return err
	}
	if key.Folder == "" || len(history) == 0 {
		return errors.New("this home has the world's key but not its folder: publish the folder from here first")
	}
	last := history[len(history)-1]
	d.key, d.result.Version = key, Version{key.Name.String(), last.Root.String(), last.Seq}
	if d.src, err = openFolder(key.Folder); err != nil {
		return err
	}
	if _, developed := n.developed.Load(key.Name); developed || last.Save {
		d.saved, d.src.folder.Omit = true, watch.Scratch
	}
	if d.current, err = n.openDraft(ctx, last.Root); err != nil {
		return err
	}
	if _, err := d.draft(ctx, ""); err != nil {
		return err
	}
	if d.was, err = d.current.release.ReadFile(ctx, npl.ManifestFile, math.MaxInt32); errors.Is(err, fs.ErrNotExist) {
		d.was, err = nil, nil
	}
	if err == nil {
		d.manifest, err = amend.Open(d.was, d.current.scripts(ctx))
	}
	return err
}

// draft imports the folder, which may differ from the release in one file only.
func (d *deployment) draft(ctx context.Context, except string) (*draft, error) {
	next, err := d.node.makeDraft(ctx, d.src, nil)
	if next == nil {
		return nil, err
	}
	var changed []string
	for _, pair := range [][2]*draft{{next, d.current}, {d.current, next}} {
		files, _ := pair[0].release.Files(ctx) // which cannot fail
		differs := pair[0].release.Since(pair[1].release)
		for _, file := range files {
			if differs(file.Path) && file.Path != except {
				changed = append(changed, file.Path)
			}
		}
	}
	if slices.Sort(changed); len(changed) > 0 {
		return nil, fmt.Errorf("%s has changes that are not published (%.300s), and a move publishes nothing but itself: publish or undo them first",
			d.src.dir, strings.Join(slices.Compact(changed), ", "))
	}
	return next, err
}

// publish saves the manifest if it has changed, and puts it back unless the release goes out.
func (d *deployment) publish(ctx context.Context) error {
	n := d.node
	d.result.Manifest = d.manifest.Text()
	next, err := d.manifest.Bytes()
	if err != nil || slices.Equal(next, d.was) {
		return err
	}
	if len(next) == 0 {
		next = nil
	}
	stored, _ := d.current.release.Find(ctx, npl.ManifestFile) // it may be spelt otherwise, or missing
	stored = cmp.Or(stored, npl.ManifestFile)
	path := filepath.Join(d.src.dir, stored)
	defer n.deploys.Add(1)
	if err := resave.Swap(path, d.was, next); err != nil {
		return fmt.Errorf("cannot write %s: %w: nothing has changed", path, err)
	}
	draft, err := d.draft(ctx, stored)
	if err == nil {
		if found, _ := draft.release.ReadFile(ctx, stored, math.MaxInt32); !slices.Equal(found, next) {
			return fmt.Errorf("%s: %w: look at it, and publish", path, resave.ErrChanged)
		}
		_, err = n.issue(ctx, issuance{key: d.key, draft: draft, save: d.saved, hurried: true, deployed: true})
	}
	known, _ := n.catalog.Get(d.name())
	if draft != nil && known.Record.Release == draft.release.Root() {
		if d.result.Version = n.publication(known.Record).Version; err != nil {
			d.note("The release is out, but: %v", err)
		}
		return nil
	}
	if undoErr := resave.Swap(path, next, d.was); undoErr != nil {
		return errors.Join(err, fmt.Errorf("cannot put %s back: %w", path, undoErr))
	}
	return err
}
