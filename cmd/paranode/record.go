package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/recording"
	"paranode/node"
	"paranode/world"
)

// taping is the flag for a recording. Its methods do nothing unless one was asked for.
type taping struct {
	file     string
	recorder *recording.Recorder
}

func (t *taping) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&t.file, "record", "", "record the game in a new `FILE`, for paranode replay")
}

// start comes before joining, so that a file that cannot be made costs no game.
func (t *taping) start(a *app) (err error) {
	if t.file != "" {
		t.recorder, err = recording.Create(t.file, a.out.Fail)
	}
	return err
}

// finish takes and gives the command's outcome.
func (t *taping) finish(err error) error {
	if t.recorder != nil && !t.recorder.Close() && err == nil {
		return errReported
	}
	return err
}

// watcher records a run of a folder or a script. It is nil if there is no recording.
func (t *taping) watcher(path string) func(*world.Snapshot) {
	if t.recorder == nil {
		return nil
	}
	visit := recording.Visit{Title: filepath.Base(path)}
	return func(s *world.Snapshot) { t.recorder.Add(s, visit) }
}

// of is a join whose session is recorded.
func (t *taping) of(join joinFunc) joinFunc {
	if t.recorder == nil {
		return join
	}
	return func(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
		show := options.Talk.Show
		options.Talk.Show = func(line node.Line) {
			t.recorder.Hear(recording.Line{Text: line.String(), Color: inkOf(line)})
			show(line)
		}
		session, err := join(ctx, options)
		if err == nil {
			t.recorder.Follow(session.Snapshot, func() recording.Visit {
				return recording.Visit{Unix: time.Now().Unix(), World: session.World(), Title: session.Title()}
			})
		}
		return session, err
	}
}
