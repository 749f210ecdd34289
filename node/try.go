package node

import (
	"context"
	"slices"

	"paranode/node/internal/gallery"
	"paranode/node/internal/solo"
	"paranode/npl"
)

// Try starts a folder as Run does, with its hosted public neurons, and gives the errors of
// top levels, which publishing does not meet if no group here has loaded them. It is a
// brief look, so finding none proves nothing.
func Try(ctx context.Context, dir string, limits npl.Limits) (faults []*npl.Fault) {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	src, err := openSource(ctx, dir)
	if err != nil {
		return nil
	}
	paths, _ := src.paths(ctx)
	manifest := src.ns.Manifest
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !npl.IsScript(path) || !manifest.IsPublic(path) || manifest.GroupOf(path) == npl.PlayerGroup
	})
	main, _ := playerMain(ctx, src.ns, "") // a service has none
	shared := gallery.New(gallery.Config{Files: src.folder, Report: func(error) {}})
	defer shared.Close()
	_, _ = solo.Run(ctx, solo.Config{
		Namespace: src.ns, Gallery: shared, Main: main, Woken: paths, Ticks: 1, Limits: limits,
		Log: func(string) {}, Stranded: cancel,
		Fault: func(f *npl.Fault) {
			// Handlers may well fail, at a message that they do not expect.
			if ctx.Err() == nil && f.TopLevel {
				faults = append(faults, f)
			}
		},
	})
	return faults
}
