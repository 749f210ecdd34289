package viewer

import (
	"cmp"
	"context"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"paranode/world"
	"paranode/world/render"
)

// window is the ebiten.Game.
type window struct {
	ctx        context.Context
	game       Game
	renderer   *render.Renderer
	controls   controls
	firstFrame func()
	opened     bool

	// What is on the screen.
	picture  *image.RGBA
	snapshot *world.Snapshot
	caption  string
}

func (w *window) Layout(width, height int) (int, int) {
	shrink := min(1, math.Sqrt(maxPixels/float64(max(1, width*height))))
	return max(1, int(float64(width)*shrink)), max(1, int(float64(height)*shrink))
}

func (w *window) Update() error {
	if w.ctx.Err() != nil || ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	// A frame after the one that drew it, the picture has reached the display.
	w.opened = w.picture != nil
	latest := w.game.Snapshot()
	if w.snapshot == nil || latest == nil {
		return nil
	}
	if w.firstFrame != nil {
		w.firstFrame()
		w.firstFrame = nil
	}
	w.game.Steer(w.controls.read(poll(), latest.Tick, w.snapshot.Camera, w.picture.Rect.Size()))
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	snapshot, caption := w.game.Snapshot(), cmp.Or(w.game.Notice(), hint)
	resized := w.picture == nil || w.picture.Rect != screen.Bounds()
	same := !resized && caption == w.caption && snapshot.LooksLike(w.snapshot)
	w.snapshot, w.caption = snapshot, caption
	if same {
		return
	}
	if resized {
		w.picture = image.NewRGBA(screen.Bounds())
	}
	if snapshot == nil {
		snapshot = world.NewScene(world.Options{}).Snapshot()
	}
	w.renderer.Draw(w.picture, render.Frame{
		Camera:  snapshot.Camera,
		Layers:  []render.Layer{{Snapshot: snapshot}},
		Caption: caption,
	})
	screen.WritePixels(w.picture.Pix)
}
