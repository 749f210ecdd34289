package node

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"paranode/assets"
	"paranode/node/internal/stage"
	"paranode/npl"
)

// Check finds the mistakes in a folder that Publish would refuse or warn of, and the
// network that its neurons form. It runs no script.
func Check(ctx context.Context, dir string) ([]npl.Finding, npl.Graph, error) {
	src, err := openFolder(dir)
	if err != nil {
		return nil, npl.Graph{}, err
	}
	paths, err := src.paths(ctx)
	if err != nil {
		return nil, npl.Graph{}, err
	}
	if len(paths) == 0 {
		return nil, npl.Graph{}, fmt.Errorf("cannot check %s: it has no files: `paranode init` writes a first world", dir)
	}
	checker, err := stage.NewChecker()
	if err != nil {
		return nil, npl.Graph{}, err
	}
	return checker.Check(ctx, src.folder, paths, nil)
}

// reviewer checks the releases of one folder, each at the cost of what has changed.
type reviewer struct {
	checker *npl.Checker
	last    *assets.Release
}

// review gives a release's warnings, and its errors as joined *npl.Faults.
func (r *reviewer) review(ctx context.Context, release *assets.Release, paths []string) (warnings []npl.Finding, err error) {
	if r.checker == nil {
		if r.checker, err = stage.NewChecker(); err != nil {
			return nil, err
		}
	}
	findings, _, err := r.checker.Check(ctx, release, paths, release.Since(r.last))
	r.last = release
	faults := []error{err}
	for _, f := range findings {
		if f.IsError() {
			faults = append(faults, &npl.Fault{Path: f.Path, Line: f.Line, Message: f.Message})
		}
	}
	return slices.DeleteFunc(findings, npl.Finding.IsError), errors.Join(faults...)
}
