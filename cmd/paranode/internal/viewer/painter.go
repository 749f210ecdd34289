package viewer

import (
	"image"
	"time"

	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

// notes are what the window itself writes over the world.
type notes struct {
	caption, overlay string
	progress         render.Progress
	chat             render.Chat
	menu             *ui.Screen
}

// painter keeps the picture, and draws it again only when it can have changed.
type painter struct {
	renderer *render.Renderer
	governor governor
	meter    meter

	// What the picture shows.
	picture    *image.RGBA
	moment     moment
	notes      notes
	resolution float64

	// movedAt is when the scene last changed, and took how long it took to draw
	// if that was in the last frame.
	movedAt, took time.Duration
}

// paint reports whether the picture is new.
func (p *painter) paint(now time.Duration, size image.Point, m moment, n notes) bool {
	p.meter.frames++
	if p.took > 0 {
		p.governor.observe(p.took, now-p.movedAt)
	}
	resized := p.picture == nil || p.picture.Rect.Size() != size
	if resized {
		p.picture = image.NewRGBA(image.Rectangle{Max: size})
		p.governor.resize(size)
	}
	moved := resized || !m.looksLike(p.moment)
	if p.moment, p.took = m, 0; moved {
		p.movedAt = now
	}
	resolution := p.governor.resolution()
	if now-p.movedAt >= restTime {
		resolution = 1
	}
	if !moved && n == p.notes && resolution <= p.resolution {
		return false
	}
	p.notes, p.resolution = n, resolution

	began := time.Now()
	p.draw(p.picture, n, resolution)
	took := time.Since(began)
	if p.meter.drew(took, size, resolution, p.renderer.Stats()); moved {
		p.took = took
	}
	return true
}

// photograph draws the same moment in full, without the window's notes.
func (p *painter) photograph() *image.RGBA {
	picture := image.NewRGBA(p.picture.Rect)
	p.draw(picture, notes{}, 1)
	p.took = 0 // this frame's time says nothing of the others'
	return picture
}

func (p *painter) draw(picture *image.RGBA, n notes, resolution float64) {
	m := p.moment
	var previous *world.Snapshot
	if !m.settled() {
		previous = m.from
	}
	f := render.Compose(m.to, previous, m.blend(), m.camera())
	f.Time, f.Resolution = m.tick/world.TickRate, resolution
	f.Caption, f.Overlay, f.Progress, f.Chat, f.Menu = n.caption, n.overlay, n.progress, n.chat, n.menu
	p.renderer.Draw(picture, f)
}
