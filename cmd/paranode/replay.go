package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/recording"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/world"
)

// replaying is the flags of replay.
type replaying struct {
	from, to               mark
	eye, lookAt            point
	bare, fullscreen, mute bool
	filming
}

func (a *app) replayCommand() *cobra.Command {
	var r replaying
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Watch a recorded game, or render it to pictures",
		Long: `Shows a game that was recorded with --record. The file holds all that it needs:
no script runs, and no network or home is used.

Space pauses, Left and Right or a click on the bar seek, and Up and Down change
the speed. W, A, S, D or a drag free the camera, and C gives it back.

With --frames, --gif or --screenshot no window opens. A time is 90, 1m30s or 1:30.`,
		Example: "  paranode replay game.replay\n  paranode replay game.replay --from 1:30 --to 1:36 --gif goal.gif\n" +
			"  paranode replay game.replay --frames out --fps 60 --eye 0,20,30 --bare",
		Args: takes("FILE"),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if r.to.set && r.to.ticks < r.from.ticks {
				return errors.New("--to is before --from")
			}
			return r.settle(cmd)
		},
		RunE: a.does(func(ctx context.Context, args []string) error {
			if err := a.replay(ctx, args[0], &r); err != nil {
				return fmt.Errorf("cannot replay %s: %w", args[0], err)
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.Var(&r.from, "from", "start at `TIME`")
	flags.Var(&r.to, "to", "end at `TIME`")
	flags.Var(&r.eye, "eye", "fix the camera at `X,Y,Z`")
	flags.Var(&r.lookAt, "look-at", "keep the camera on `X,Y,Z`")
	flags.BoolVar(&r.bare, "bare", false, "leave out the interface and the talk")
	flags.BoolVar(&r.fullscreen, "fullscreen", false, "start in full screen")
	flags.BoolVar(&r.mute, "mute", false, "start with the sound off")
	r.addFlags(cmd)
	return cmd
}

func (a *app) replay(ctx context.Context, path string, r *replaying) error {
	reader, file, err := openRecording(path)
	if err != nil {
		return err
	}
	defer file.Close()
	first, last := r.from.ticks, float64(reader.Ticks)
	if !reader.Whole {
		a.out.Say("The recording was cut off. It is shown up to %g s.", last/world.TickRate)
	}
	if first > last {
		return fmt.Errorf("it lasts only %g s: give an earlier --from", last/world.TickRate)
	}
	if r.to.set {
		last = min(last, r.to.ticks)
	}
	projector := &viewer.Projector{Recording: reader, Eye: r.eye.at, LookAt: r.lookAt.at, Bare: r.bare}
	if r.wanted() {
		return r.film(ctx, a.out, projector, first, last)
	}
	err = viewer.Replay(ctx, projector, first, last, viewer.Config{
		Width: r.size.width, Height: r.size.height, Fullscreen: r.fullscreen, Mute: r.mute, Log: a.out.Logger(),
	})
	if errors.Is(err, viewer.ErrNoDisplay) {
		return fmt.Errorf("%w: --frames, --gif and --screenshot need none", err)
	}
	return err
}

// openRecording leaves the file for the caller to close.
func openRecording(path string) (*recording.Reader, *os.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, nil, errors.New("there is no such file: check the path")
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, recording.ErrNotOne
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	reader, err := recording.NewReader(file, info.Size())
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return reader, file, nil
}

// mark is a flag for a time in a recording, to the nearest tick.
type mark struct {
	ticks float64
	set   bool
}

func (m *mark) Type() string   { return "time" }
func (m *mark) String() string { return "" }

func (m *mark) Set(text string) error {
	if strings.Count(text, ":") == 2 {
		text = strings.Replace(text, ":", "h", 1)
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(strings.Replace(text, ":", "m", 1) + "s")
	}
	if err != nil || d < 0 {
		return errors.New("expected a time such as 90, 1m30s or 1:30")
	}
	m.ticks, m.set = math.Round(d.Seconds()*world.TickRate), true
	return nil
}

// point is a flag for a place in a world.
type point struct{ at *mgl64.Vec3 }

func (p *point) Type() string   { return "point" }
func (p *point) String() string { return "" }

func (p *point) Set(text string) error {
	var at mgl64.Vec3
	wrong, numbers := errors.New("expected three numbers such as 0,20,-30.5"), strings.Split(text, ",")
	if len(numbers) != len(at) {
		return wrong
	}
	for axis, number := range numbers {
		var err error
		if at[axis], err = strconv.ParseFloat(strings.TrimSpace(number), 64); err != nil || !(math.Abs(at[axis]) <= world.MaxCoordinate) {
			return wrong
		}
	}
	p.at = &at
	return nil
}
