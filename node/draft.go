package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
	"paranode/npl"
)

// draft is a release in the store, which a name may be given.
type draft struct {
	release *assets.Release
	ns      *npl.Namespace
	// warnings are makeDraft's.
	warnings []npl.Finding
}

func (n *Node) openDraft(ctx context.Context, root cid.Cid) (*draft, error) {
	release, err := n.catalog.Release(ctx, root)
	if err != nil {
		return nil, err
	}
	ns, err := npl.OpenNamespace(ctx, "", release)
	return &draft{release: release, ns: ns}, err
}

// makeDraft imports a folder and checks the copy, which no save can change under it.
func (n *Node) makeDraft(ctx context.Context, src *source, progress func(assets.Progress)) (*draft, error) {
	paths, err := src.paths(ctx)
	if err != nil {
		return nil, err
	}
	if inner, found := home.Within(paths); found {
		return nil, fmt.Errorf("cannot publish %s: it contains a node's home, %s, whose keys would become public: move that out, or give it a name that starts with a dot", src.dir, inner)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("cannot publish %s: it has no files: `paranode init` writes a first world", src.dir)
	}
	defer n.store.Guard()() // until the release is open
	// The first check reads all the code from the store, so damage to that must be mended.
	verify := func(path string) bool { return src.reviewer.last == nil && catalog.IsCode(path) }
	root, err := n.store.Reimport(ctx, src.folder, verify, progress)
	if err != nil {
		return nil, err
	}
	release, err := n.catalog.Release(ctx, root)
	if err != nil {
		return nil, err
	}
	warnings, faults := src.reviewer.review(ctx, release, paths)
	ns, err := npl.OpenNamespace(ctx, "", release)
	if err != nil {
		return nil, cmp.Or(faults, err)
	}
	return &draft{release, ns, warnings}, faults
}

// has reports whether a file is there under exactly that spelling.
func (d *draft) has(ctx context.Context, path string) bool {
	found, err := d.release.Find(ctx, path)
	return err == nil && found == path
}

func (d *draft) scripts(ctx context.Context) (paths []string) {
	files, _ := d.release.Files(ctx) // which cannot fail
	for _, file := range files {
		if npl.IsScript(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (d *draft) hasGroup(name string) bool {
	return slices.ContainsFunc(d.ns.Manifest.Groups, func(g npl.HostedGroup) bool { return g.Name == name })
}
