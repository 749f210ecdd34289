package node

import (
	"context"
	"fmt"

	"paranode/assets"
	"paranode/npl"
)

// Description is a namespace as RDF.
type Description struct {
	Turtle string `json:"turtle"`
}

// DescribeFolder describes a world that need not have been published. It runs nothing.
func DescribeFolder(ctx context.Context, dir string) (d Description, err error) {
	src, err := openSource(ctx, dir)
	if err == nil {
		d.Turtle, err = src.ns.Describe(ctx, src.label(), "")
	}
	return d, err
}

// Describe describes the namespace of a link. It fetches the scripts, and runs nothing.
func (n *Node) Describe(ctx context.Context, link string) (d Description, err error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return d, err
	}
	defer done()
	edition, _, err := n.open(ctx, link)
	if err != nil {
		return d, err
	}
	ns, err := edition.Namespace(ctx)
	if err == nil {
		err = fetchScripts(ctx, edition.Release)
	}
	if err != nil {
		return d, fmt.Errorf("cannot describe %s: %w", edition.ID, err)
	}
	d.Turtle, err = ns.Describe(ctx, "", edition.Release.Root().String())
	return d, err
}

func fetchScripts(ctx context.Context, release *assets.Release) error {
	files, _ := release.Files(ctx) // which cannot fail
	var size int64
	for _, file := range files {
		if npl.IsScript(file.Path) {
			size += file.Size
		}
	}
	if size > maxScriptBytes {
		return fmt.Errorf("its scripts are larger than the limit of %d MiB", maxScriptBytes>>20)
	}
	return release.Fill(ctx, npl.IsScript, nil)
}

// Describe is Node.Describe.
func (c Client) Describe(ctx context.Context, link string) (Description, error) {
	return call[Description](ctx, c, "describe", linkRequest{link}, nil)
}
