package node

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"paranode/node/internal/gallery"
	"paranode/node/internal/solo"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// RunOptions adjust Run.
type RunOptions struct {
	// Ticks ends the run. With zero it ends when nothing is left to do.
	Ticks int64
	// Seed starts math.random.
	Seed   uint64
	Limits npl.Limits
	// Display, unless zero, is what the player's interface is laid out on.
	Display ui.Display
	// Print takes each line that any group prints.
	Print func(line string)
	// Log takes scripts' errors and logs, as Config.Log does.
	Log *slog.Logger
	// Watch, unless nil, sees the player's scene whenever time has passed. The run waits for it.
	Watch func(*world.Snapshot)
}

// RunResult is how a run ended.
type RunResult struct {
	// Scene is the player's.
	Scene *world.Snapshot
	// Failed says that an activation did.
	Failed bool
}

// Run runs all the groups of a folder in this process, with no sockets and in
// virtual time, the same way each time. If path is a file, that is the main
// neuron of its folder. When ctx ends, so does the run.
func Run(ctx context.Context, path string, options RunOptions) (result RunResult, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return result, fmt.Errorf("cannot run %s: there is no such file or folder: give a world's folder or a script", path)
	}
	dir, file := path, ""
	if !info.IsDir() {
		dir, file = filepath.Dir(path), filepath.Base(path)
	}
	src, err := openSource(ctx, dir)
	if err != nil {
		return result, err
	}
	// A lone script may lie in a folder too large to list.
	if _, err := src.folder.Find(ctx, npl.ManifestFile); err == nil {
		if _, err := src.check(ctx); err != nil {
			return result, err
		}
	}
	main, err := playerMain(ctx, src.ns, file)
	if err != nil {
		return result, fmt.Errorf("cannot run %s: %w", path, err)
	}
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	shared := gallery.New(gallery.Config{Files: src.folder, Report: func(err error) { log.Warn(err.Error()) }})
	defer shared.Close()
	result.Scene, err = solo.Run(ctx, solo.Config{
		Namespace: src.ns, Gallery: shared, Main: main, Display: options.Display,
		Ticks: options.Ticks, Seed: options.Seed, Limits: options.Limits, Watch: options.Watch,
		Print: options.Print,
		Log:   scriptLog(log),
		Fault: func(f *npl.Fault) {
			result.Failed = true
			logFault(log, f)
		},
	})
	return result, err
}
