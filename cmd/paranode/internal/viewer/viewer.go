package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"paranode/world"
	"paranode/world/render"
)

// ErrNoDisplay is wrapped by the error for a window that could not be opened.
var ErrNoDisplay = errors.New("no window can be opened")

// Game is a world being played. Its methods must not block.
type Game interface {
	// Snapshot is the latest, or nil before the first.
	Snapshot() *world.Snapshot
	// Steer takes one frame's input.
	Steer(world.Input)
	// Notice is an error or a state of loading to show, or "".
	Notice() string
}

// Config describes the window. The zero value will do.
type Config struct {
	Title         string
	Width, Height int
	// FirstFrame is called once, when the world has first been drawn.
	FirstFrame func()
}

// Available reports whether there seems to be a display. Only Run can be sure.
func Available() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	// The window is an X11 client, under Wayland too.
	return os.Getenv("DISPLAY") != ""
}

// Run shows the game until the window is closed or ctx ends, neither of which
// is an error. It must be called on the main goroutine, once in a process.
func Run(ctx context.Context, game Game, cfg Config) (err error) {
	if !Available() {
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}
	w := &window{ctx: ctx, game: game, renderer: render.New(), firstFrame: cfg.FirstFrame}
	defer func() {
		if w.opened {
			return
		}
		// Ebitengine panics on some displays that it cannot use.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrNoDisplay, cause)
		} else if err != nil {
			err = fmt.Errorf("%w: %w", ErrNoDisplay, err)
		}
	}()
	ebiten.SetWindowTitle(cmp.Or(cfg.Title, "Paranode"))
	ebiten.SetWindowSize(cmp.Or(cfg.Width, defaultWidth), cmp.Or(cfg.Height, defaultHeight))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetScreenClearedEveryFrame(false)
	// One Update to a frame: catching up after a slow frame would read no new input.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{X11ClassName: "Paranode", X11InstanceName: "paranode"})
}
