package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"paranode/node"
)

// tryScript runs a scene's script for a tick, since only that shows whether it is
// within all of a neuron's limits. Its textures are not there, which is no error.
func tryScript(ctx context.Context, script string) error {
	const name = "converted.npl"
	dir, err := os.MkdirTemp("", "paranode-convert-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.WriteFile(filepath.Join(dir, name), []byte(script), 0o600)
	}
	var faults firstError
	var result node.RunResult
	if err == nil {
		result, err = node.Run(ctx, filepath.Join(dir, name), node.RunOptions{Ticks: 1, Print: func(string) {}, Log: slog.New(&faults)})
	}
	switch {
	case err != nil:
		return fmt.Errorf("the script cannot be tried: %w", err)
	case result.Failed:
		return fmt.Errorf("the script would not run: %s: %s", strings.Replace(faults.message, name+":", "line ", 1), loadInstead)
	}
	return nil
}

// firstError is a log that keeps only that.
type firstError struct{ message string }

func (f *firstError) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelError && f.message == ""
}

func (f *firstError) Handle(_ context.Context, r slog.Record) error {
	f.message = r.Message
	return nil
}

func (f *firstError) WithAttrs([]slog.Attr) slog.Handler { return f }

func (f *firstError) WithGroup(string) slog.Handler { return f }
