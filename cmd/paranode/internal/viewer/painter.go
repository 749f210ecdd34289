package viewer

import (
	"image"
	"time"

	"paranode/world"
	"paranode/world/render"
)

// notes are what the window itself writes over the world.
type notes struct {
	caption, overlay string
	progress         render.Progress
	chat             render.Chat
}

// painter keeps the picture, and draws it again only when it can have changed.
type painter struct {
	renderer *render.Renderer
	governor governor
	meter    meter
	layers   [1]render.Layer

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
	if p.layers[0] = (render.Layer{Snapshot: m.to}); !m.settled() {
		p.layers[0].Previous, p.layers[0].Blend = m.from, m.blend()
	}
	p.renderer.Draw(picture, render.Frame{
		Camera: m.camera(), Layers: p.layers[:], Time: m.tick / world.TickRate, Resolution: resolution,
		Caption: n.caption, Overlay: n.overlay, Progress: n.progress, Chat: n.chat,
	})
}
