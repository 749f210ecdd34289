package editor

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/world/ui"
)

func (e *Editor) brush() edits.Brush {
	switch b := edits.Brush(e.tool - firstBrush); {
	case e.shift && b == edits.Raise:
		return edits.Lower
	case e.shift && b == edits.Lower:
		return edits.Raise
	default:
		return b
	}
}

// paint has a drag dab the ground as it goes, and now and then while it rests.
func (e *Editor) paint(button ui.Key) {
	_, last, near := e.pointed(false)
	if !near {
		e.notice = "Point at the ground, not too far away."
		return
	}
	stroke := edits.Stroke{Brush: e.brush(), Radius: e.radius}
	if stroke.Brush == edits.Flatten {
		stroke.Level = edits.Round(last[1], 2)
	} else if stroke.Brush != edits.Smooth {
		stroke.Level = edits.Round(liftPerRadius*e.radius, 2)
	}
	g, dabbedAt := &gesture{key: button, what: "a stroke of " + strings.ToLower(stroke.Brush.String())}, 0
	dab := func(points ...mgl64.Vec3) {
		for _, last = range points {
			stroke.Dabs = append(stroke.Dabs, e.dabAt(last, stroke))
		}
		sofar := stroke
		sofar.Dabs, dabbedAt = slices.Clip(sofar.Dabs), e.ticks
		g.draft = func(d edits.Document) edits.Document { return d.Brushed(sofar) }
		e.preview()
	}
	at, pointer, camera := last, e.pointer, e.camera
	g.move = func() {
		// A hill that grows under a pointer at rest would else creep towards the eye.
		if e.pointer != pointer || e.camera != camera {
			pointer, camera = e.pointer, e.camera
			_, at, near = e.pointed(false)
		}
		if !near || len(stroke.Dabs) >= edits.MaxDabs {
			return
		}
		way := at.Sub(last)
		steps := min(int(math.Hypot(way[0], way[2])/(dabSpacing*stroke.Radius)), maxDabsPerTick)
		if steps == 0 && e.ticks-dabbedAt >= dabTicks {
			steps = 1
		}
		var points []mgl64.Vec3
		for i := range steps {
			points = append(points, last.Add(way.Mul(float64(i+1)/float64(steps))))
		}
		if steps > 0 {
			dab(points...)
		}
	}
	e.gesture = g
	dab(last)
}

// dabAt gives Smooth the plane that best fits a ring of the ground.
func (e *Editor) dabAt(at mgl64.Vec3, stroke edits.Stroke) edits.Dab {
	const samples, steepest = 12, 10
	d := edits.Dab{edits.Round(at[0], 1), edits.Round(at[2], 1)}
	if stroke.Brush != edits.Smooth {
		return d
	}
	ring, mean, slope := 0.6*stroke.Radius, 0.0, mgl64.Vec3{}
	for i := range samples {
		way := level(2 * math.Pi * float64(i) / samples)
		height := e.groundUnder(mgl64.Vec3{d[0], 0, d[1]}.Add(way.Mul(ring)))
		mean, slope = mean+height/samples, slope.Add(way.Mul(2*height/samples/ring))
	}
	d[2], d[3], d[4] = edits.Round(mean, 2), edits.Round(mgl64.Clamp(slope[0], -steepest, steepest), 2), edits.Round(mgl64.Clamp(slope[2], -steepest, steepest), 2)
	return d
}
