package editor

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage"
	"paranode/world/ui"
)

func rounded(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{edits.Round(v[0], decimals), edits.Round(v[1], decimals), edits.Round(v[2], decimals)}
}

func (e *Editor) snapped(v, step float64) float64 {
	if e.snap {
		return math.Round(v/step) * step
	}
	return v
}

// axis is the one of ±X and ±Z that is nearest to a direction.
func axis(way mgl64.Vec3) mgl64.Vec3 {
	if math.Abs(way[0]) >= math.Abs(way[2]) {
		return mgl64.Vec3{math.Copysign(1, way[0]), 0, 0}
	}
	return mgl64.Vec3{0, 0, math.Copysign(1, way[2])}
}

// slid is a place that is as far over the ground as another was.
func (e *Editor) slid(from, to mgl64.Vec3) mgl64.Vec3 {
	to[1] += e.groundUnder(to) - e.groundUnder(from)
	return rounded(to)
}

// posing is a gesture that sets one part of an object's pose.
type posing struct {
	*Editor
	gesture *gesture
	key     edits.Key
	// start is the pose when it began, and now what it has made of that.
	start, now edits.Item
}

func (e *Editor) pose(key ui.Key, what string, subject stage.Subject) *posing {
	e.gesture = &gesture{key: key, what: what + " " + subject.Name}
	return &posing{e, e.gesture, subject.Key, subject.Item, subject.Item}
}

// show makes the draft of whatever differs from the start.
func (p *posing) show(next edits.Item) {
	if next == p.now {
		return
	}
	if p.now, p.gesture.draft = next, nil; next != p.start {
		p.gesture.draft = amend(p.key, func(it *edits.Item) {
			takeChanged(&it.Position, p.start.Position, next.Position)
			takeChanged(&it.Facing, p.start.Facing, next.Facing)
			takeChanged(&it.Scale, p.start.Scale, next.Scale)
		})
	}
	p.preview()
}

func takeChanged[T comparable](field *T, was, is T) {
	if is != was {
		*field = is
	}
}

func (p *posing) moveTo(at mgl64.Vec3) {
	next := p.now
	if next.Position.V = rounded(at); next.Check() == nil {
		p.show(next)
	}
}

func (p *posing) turnTo(degrees float64) {
	next := p.now
	next.Facing.V = edits.Radians(edits.Round(math.Remainder(degrees, 360), 1))
	p.show(next)
}

// scaleTo keeps a scale's proportions and gives it a height, or changes the height alone.
func (p *posing) scaleTo(from mgl64.Vec3, height float64, alone bool) {
	next := p.now
	for i := range from {
		if next.Scale.V[i] = from[i]; i == 1 || !alone {
			next.Scale.V[i] = mgl64.Clamp(max(from[i], minScale)*height/max(from[1], minScale), minScale, maxScale)
		}
	}
	next.Scale.V = rounded(next.Scale.V)
	p.show(next)
}

// drag has the pointer move, turn or scale the selection, which it holds at a point.
func (e *Editor) drag(button ui.Key, grip mgl64.Vec3) {
	subject, _ := e.selected()
	t := e.tool
	p := e.pose(button, [...]string{"moving", "turning", "scaling"}[t], subject)
	from, anchor, shift, slipped := p.now, e.pointer, e.shift, false
	p.gesture.move = func() {
		if shift != e.shift {
			// The drag starts over from here, on the line of sight that the pointer has now.
			grip = grip.Add(p.now.Position.V.Sub(from.Position.V))
			grip = e.camera.eye.Add(e.ray().Direction.Mul(grip.Sub(e.camera.eye).Len()))
			from, anchor, shift = p.now, e.pointer, e.shift
		}
		x, y := e.since(anchor)
		if slipped = slipped || math.Hypot(x, y) > dragSlop; !slipped {
			return
		}
		switch ray := e.ray(); {
		case t == turnTool:
			p.turnTo(e.snapped(edits.Degrees(from.Facing.V)+x*degreesPerUnit, turnStep))
		case t == scaleTool:
			height := from.Scale.V[1] * math.Exp((x-y)*growthPerUnit)
			if snapped := e.snapped(height, scaleStep); snapped >= scaleStep {
				height = snapped
			}
			p.scaleTo(from.Scale.V, height, shift)
		case shift:
			p.moveTo(from.Position.V.Add(up.Mul(e.snapped(-y*e.unitSize(grip.Sub(e.camera.eye).Len()), gridStep))))
		default:
			if distance := (grip[1] - ray.Origin[1]) / ray.Direction[1]; distance > 0 && distance < reach {
				to := from.Position.V.Add(ray.Origin.Add(ray.Direction.Mul(distance)).Sub(grip))
				p.moveTo(e.slid(from.Position.V, mgl64.Vec3{e.snapped(to[0], gridStep), from.Position.V[1], e.snapped(to[2], gridStep)}))
			}
		}
	}
}

// nudge has a key change the selection's pose by a step, and again while it is held.
func (e *Editor) nudge(key ui.Key) {
	metres, degrees, growth := gridStep, float64(turnStep), scaleStep
	if !e.snap {
		metres, degrees, growth = fineStep, fineTurn, fineScale
	}
	ahead := axis(level(e.camera.yaw))
	way, moves := map[ui.Key]mgl64.Vec3{
		"up": ahead, "down": ahead.Mul(-1), "right": ahead.Cross(up), "left": up.Cross(ahead), "pageup": up, "pagedown": up.Mul(-1),
	}[key]
	turn, grow := map[ui.Key]float64{"comma": degrees, "period": -degrees}[key], map[ui.Key]float64{"equal": growth, "minus": -growth}[key]
	if !moves && turn == 0 && grow == 0 {
		return
	}
	subject, ok := e.subject()
	if !ok {
		return
	}
	var p *posing
	switch {
	case moves:
		p = e.pose(key, "moving", subject)
		p.gesture.repeat = func() { p.moveTo(e.slid(p.now.Position.V, p.now.Position.V.Add(way.Mul(metres)))) }
	case turn != 0:
		p = e.pose(key, "turning", subject)
		p.gesture.repeat = func() { p.turnTo(edits.Degrees(p.now.Facing.V) + turn) }
	default:
		p = e.pose(key, "scaling", subject)
		p.gesture.repeat = func() {
			if height := p.now.Scale.V[1] + grow; height >= minScale {
				p.scaleTo(p.now.Scale.V, height, e.shift)
			}
		}
	}
	p.gesture.repeat()
}
