package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/flipbook"
	"paranode/cmd/paranode/internal/terminal"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/world"
)

const (
	// A GIF is for a web page, so unless told it is smaller and slower than frames are.
	gifRate, gifWidth, gifHeight = 20, 640, 360
	// paletteFrames are spread over a GIF, to choose its colours by.
	paletteFrames = 12
	maxFrameRate  = 1000
)

// filming is the flags for pictures of a recording.
type filming struct {
	frames, gif string
	rate        count
	screenshot
}

func (f *filming) addFlags(cmd *cobra.Command) {
	f.rate = count{value: world.TickRate, least: 1, most: maxFrameRate}
	cmd.Flags().StringVar(&f.frames, "frames", "", "save numbered PNGs in `DIR`")
	cmd.Flags().StringVar(&f.gif, "gif", "", "save an animated GIF in `FILE`, by default of 640x360 and 20 frames a second")
	cmd.Flags().Var(&f.rate, "fps", "render `N` frames a second")
	f.screenshot.addFlags(cmd)
}

func (f *filming) wanted() bool { return f.frames != "" || f.gif != "" || f.path != "" }

// settle gives a GIF its defaults.
func (f *filming) settle(cmd *cobra.Command) error {
	if f.gif == "" {
		return nil
	}
	if !cmd.Flags().Changed("size") {
		f.size = size{gifWidth, gifHeight}
	}
	if !cmd.Flags().Changed("fps") {
		f.rate.value = gifRate
	}
	if f.rate.value > flipbook.MaxRate {
		return fmt.Errorf("a GIF shows at most %d frames a second: lower --fps", flipbook.MaxRate)
	}
	return nil
}

// shoot is the frames of a stretch of a recording, drawn in turn on one picture.
type shoot struct {
	projector   *viewer.Projector
	picture     *image.RGBA
	first       float64
	rate, count int
}

func (s *shoot) draw(ctx context.Context, frame int) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.projector.Draw(s.picture, s.first+float64(frame*world.TickRate)/float64(s.rate))
}

func (f *filming) film(ctx context.Context, out *terminal.Output, projector *viewer.Projector, first, last float64) error {
	s := &shoot{projector, image.NewRGBA(image.Rect(0, 0, f.size.width, f.size.height)), first, int(f.rate.value), 0}
	if f.frames != "" || f.gif != "" {
		s.count = int(last-first)*s.rate/world.TickRate + 1
		if err := f.roll(ctx, out, s); err != nil {
			return err
		}
		out.Report(struct {
			Frames int `json:"frames"`
		}{s.count}, fmt.Sprintf("Rendered %d frames.", s.count))
	}
	if f.path == "" {
		return nil
	}
	if err := projector.Draw(s.picture, last); err != nil {
		return err
	}
	return savePNG(f.path, s.picture)
}

func (f *filming) framePath(frame int) string {
	return filepath.Join(f.frames, fmt.Sprintf("%06d.png", frame))
}

func (f *filming) roll(ctx context.Context, out *terminal.Output, s *shoot) (err error) {
	// The end of a longer film would pass for part of this one.
	if _, err := os.Stat(f.framePath(0)); err == nil && f.frames != "" {
		return fmt.Errorf("%s has frames already: choose another folder, or empty it", f.frames)
	}
	var done atomic.Int64
	defer out.Watch(func() (string, float64) { return "Rendering", float64(done.Load()) / float64(s.count) })()
	var book *flipbook.Book
	if f.gif != "" {
		if book, err = s.newBook(ctx); err != nil {
			return err
		}
	}
	for frame := range s.count {
		if err = s.draw(ctx, frame); err == nil && f.frames != "" {
			err = savePNG(f.framePath(frame), s.picture)
		}
		if err != nil {
			return err
		}
		if done.Add(1); book != nil {
			book.Add(s.picture)
		}
	}
	if book == nil {
		return nil
	}
	var encoded bytes.Buffer
	if err := errors.Join(book.Encode(&encoded), os.MkdirAll(filepath.Dir(f.gif), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(f.gif, encoded.Bytes(), 0o666)
}

func (s *shoot) newBook(ctx context.Context) (*flipbook.Book, error) {
	size := s.picture.Rect.Size()
	if most := flipbook.MaxPixels / (size.X * size.Y); s.count > most {
		return nil, fmt.Errorf("a GIF of this size holds %d frames, and this is %d: narrow it with --from and --to, or use --frames", most, s.count)
	}
	var colors flipbook.Census
	samples := min(paletteFrames, s.count)
	for i := range samples {
		if err := s.draw(ctx, i*(s.count-1)/max(1, samples-1)); err != nil {
			return nil, err
		}
		colors.Count(s.picture)
	}
	return flipbook.New(&colors, size, s.rate), nil
}
