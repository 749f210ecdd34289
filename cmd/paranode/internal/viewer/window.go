package viewer

import (
	"cmp"
	"context"
	"image"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

// window is the ebiten.Game.
type window struct {
	ctx  context.Context
	game Game
	cfg  Config
	// jobs are the speaker, and pictures that are being saved.
	jobs   sync.WaitGroup
	began  time.Time
	opened bool

	poller    *poller
	shortcuts shortcuts
	controls  controls
	chat      chat
	menu      menu
	speaker   speaker
	clock     clock
	painter   painter
	display   ui.Display
	// empty stands in for the world until that has begun.
	empty *world.Snapshot

	title, overlay string
	progress       render.Progress
	// entered says that the world has been drawn.
	entered                  bool
	hintUntil, progressUntil time.Duration
	message                  atomic.Pointer[message]
}

// message is the window's answer to a key.
type message struct {
	text  string
	until time.Duration
}

func newWindow(ctx context.Context, game Game, cfg Config) *window {
	empty := world.NewScene(world.Options{}).Snapshot()
	return &window{
		ctx: ctx, game: game, cfg: cfg, began: time.Now(), poller: newPoller(), empty: empty, menu: menu{Menu: cfg.Menu},
		painter: painter{renderer: render.New(), moment: moment{from: empty, to: empty}},
	}
}

// displayFor gives a picture with a pixel for each of the screen's.
func displayFor(width, height, scale float64) ui.Display {
	scale = min(scale, math.Sqrt(maxPixels/max(1, width*height)))
	return ui.Display{Width: max(1, int(math.Round(width*scale))), Height: max(1, int(math.Round(height*scale))), Scale: scale}
}

// Layout is never called, since there is LayoutF.
func (w *window) Layout(width, height int) (int, int) { return width, height }

func (w *window) LayoutF(width, height float64) (float64, float64) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	w.display = displayFor(width, height, scale)
	return float64(w.display.Width), float64(w.display.Height)
}

func (w *window) Update() error {
	// A frame after the one that drew it, the picture has reached the display.
	w.opened = w.painter.picture != nil
	d, latest := w.poller.poll(time.Since(w.began)), cmp.Or(w.game.Snapshot(), w.empty)
	w.chat.hear(d.now, w.game.Heard())
	if w.entered {
		d = w.menu.read(w.chat.read(d, latest.UI, w.game.Command), w.display)
	}
	wishes := w.shortcuts.read(d, latest.UI.Focused() || w.editing())
	if w.ctx.Err() != nil || wishes.quit {
		return ebiten.Termination
	}
	w.grant(wishes, d.now)
	if title := w.game.Title(); title != w.title {
		w.title = title
		ebiten.SetWindowTitle(terminal.Clean(title) + " - " + appName)
	}
	// A key that is held while the world is on its way walks when it has come.
	in := w.controls.read(d, view{latest.Tick, w.painter.moment.camera(), latest.UI, w.display})
	if !w.entered {
		w.controls.display = ui.Display{}
		return nil
	}
	if w.game.Steer(in); w.cfg.FirstFrame != nil {
		w.cfg.FirstFrame()
		w.cfg.FirstFrame = nil
	}
	return nil
}

func (w *window) grant(wish wishes, now time.Duration) {
	if wish.fullscreen {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	if wish.hint {
		w.message.Store(&message{w.hint(), now + hintTime})
	}
	if wish.mute {
		if w.speaker.toggle() {
			w.tell("Sound is off")
		} else {
			w.tell("Sound is on")
		}
	}
	if wish.overlay && w.overlay != "" {
		w.overlay = ""
	} else if wish.overlay {
		w.overlay = w.painter.meter.report(now, w.game.Network())
	}
	if wish.picture && w.opened {
		picture := w.painter.photograph()
		w.jobs.Go(func() { w.save(picture) })
	}
}

func (w *window) save(picture image.Image) {
	// The current folder may be read-only.
	path, err := savePicture(picture, time.Now(), outside(w.cfg.Published, "."), os.TempDir())
	text := "Saved a picture as " + path
	if err != nil {
		text = "Cannot save the picture: " + err.Error()
	}
	w.tell(text)
	w.cfg.Log.Info(text)
}

func (w *window) tell(text string) {
	w.message.Store(&message{text, time.Since(w.began) + messageTime})
}

func (w *window) Draw(screen *ebiten.Image) {
	now, latest := time.Since(w.began), w.game.Snapshot()
	m := moment{from: w.empty, to: w.empty}
	if latest != nil {
		if m = w.clock.advance(now, latest); !w.entered {
			w.entered, w.hintUntil = true, now+hintTime
		}
	}
	if w.painter.paint(now, screen.Bounds().Size(), m, w.notes(now)) {
		screen.WritePixels(w.painter.picture.Pix)
	}
}

func (w *window) notes(now time.Duration) notes {
	if meter := &w.painter.meter; now-meter.since >= meterTime {
		if w.overlay != "" {
			w.overlay = meter.report(now, w.game.Network())
		}
		meter.restart(now)
	}
	if now >= w.progressUntil {
		w.progress, w.progressUntil = w.game.Progress(), now+progressTime
	}
	n := notes{caption: w.game.Notice(), overlay: w.overlay, progress: w.progress, chat: w.chat.show(now), menu: w.menu.screen()}
	// The hint's time starts when loading no longer stands in its place.
	if w.progress.Label != "" && now < w.hintUntil {
		w.hintUntil = now + hintTime
	}
	if told := w.message.Load(); told != nil && now < told.until {
		n.caption = told.text
	} else if n.caption == "" && now < w.hintUntil && !n.chat.Typing && !w.editing() {
		n.caption = w.hint()
	}
	return n
}
