package viewer

import (
	"fmt"
	"image"
	"time"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/world/render"
)

// meter gathers the overlay's figures.
type meter struct {
	since          time.Duration
	frames, drawn  int
	total, longest time.Duration

	// Of the last frame that was drawn, which a still scene goes on showing.
	draw       time.Duration
	size       image.Point
	resolution float64
	scene      render.Stats
}

func (m *meter) drew(took time.Duration, size image.Point, resolution float64, scene render.Stats) {
	m.drawn++
	m.total += took
	m.longest = max(m.longest, took)
	m.draw, m.size, m.resolution, m.scene = took, size, resolution, scene
}

// report describes the frames since the last restart.
func (m *meter) report(now time.Duration, net Network) string {
	mean := m.draw
	if m.drawn > 0 {
		mean = m.total / time.Duration(m.drawn)
	}
	return fmt.Sprintf("%.0f frames/s, %.1f ms to draw (worst %.1f)\n3D at %.0f×%.0f (%.0f%%)\n%d triangles, %d objects\npeers %d, in %s/s, out %s/s",
		float64(m.frames)/max(now-m.since, time.Millisecond).Seconds(), 1000*mean.Seconds(), 1000*max(m.longest, mean).Seconds(),
		float64(m.size.X)*m.resolution, float64(m.size.Y)*m.resolution, 100*m.resolution, m.scene.Triangles, m.scene.Objects,
		net.Peers, terminal.Bytes(int64(net.In)), terminal.Bytes(int64(net.Out)))
}

func (m *meter) restart(now time.Duration) {
	m.since, m.frames, m.drawn, m.total, m.longest = now, 0, 0, 0, 0
}
