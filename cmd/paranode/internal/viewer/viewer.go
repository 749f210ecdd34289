package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"paranode/world"
	"paranode/world/render"
)

// ErrNoDisplay is wrapped by the error for a window that could not be opened.
var ErrNoDisplay = errors.New("no window can be opened")

const appName = "Paranode"

// Game is a world being joined or played. Its methods must not block. Snapshot
// is also called from another goroutine than the rest.
type Game interface {
	// Title is the world's name, or "" while that is not known.
	Title() string
	// Snapshot is the latest, or nil before the first.
	Snapshot() *world.Snapshot
	// Steer takes one frame's input. It must not keep the strokes' slice.
	Steer(world.Input)
	// Notice is an error to show, or "".
	Notice() string
	// Progress is of what is being fetched, if anything is.
	Progress() render.Progress
	Network() Network
	// Command takes a line that the player has typed, such as "say hello".
	Command(line string)
	// Heard gives the lines that have come for the player since the last call.
	Heard() []Line
}

// Network is what the overlay shows of the mesh.
type Network struct {
	Peers int
	// In and Out are bytes a second.
	In, Out float64
}

// Config describes the window. The zero value will do.
type Config struct {
	// Width and Height are in the desktop's units, which a fine screen scales up.
	Width, Height    int
	Fullscreen, Mute bool
	// Log is told where a picture was saved, and why there is no sound.
	Log *slog.Logger
	// FirstFrame is called once, when the world has first been drawn.
	FirstFrame func()
	// Editing is nil unless the game has an editor, and reports whether that is open.
	Editing func() bool
	// Published is a folder that pictures are kept out of, since all in it goes to the mesh.
	Published string
	// Menu is nil unless the game has one.
	Menu *Menu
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
func Run(ctx context.Context, game Game, cfg Config) error {
	return run(ctx, game, cfg, func(w *window) ebiten.Game { return w })
}

// run shows what is made of the window.
func run(ctx context.Context, game Game, cfg Config, shown func(*window) ebiten.Game) (err error) {
	if !Available() {
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}
	cfg.Log = cmp.Or(cfg.Log, slog.Default())
	ctx, stop := context.WithCancel(ctx)
	w := newWindow(ctx, game, cfg)
	defer w.jobs.Wait()
	defer stop()
	w.jobs.Go(render.Warm)
	if cfg.Mute {
		w.speaker.toggle()
	}
	w.jobs.Go(func() {
		if err := w.speaker.play(ctx, game.Snapshot); err != nil {
			cfg.Log.Warn("No sound device works, so the world is played in silence", "cause", briefly(err))
		}
	})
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
	ebiten.SetWindowTitle(appName)
	ebiten.SetFullscreen(cfg.Fullscreen)
	ebiten.SetWindowSize(cmp.Or(cfg.Width, defaultWidth), cmp.Or(cfg.Height, defaultHeight))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetScreenClearedEveryFrame(false)
	// One Update to a frame: catching up after a slow frame would read no new input.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGameWithOptions(shown(w), &ebiten.RunGameOptions{X11ClassName: appName, X11InstanceName: "paranode"})
}
