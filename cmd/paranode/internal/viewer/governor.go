package viewer

import (
	"image"
	"slices"
	"time"
)

// governor trades the scene's resolution for frames. It changes by one step,
// measures, and takes the step back if it did no good.
type governor struct {
	level, lowest int
	// savings[i] is by what factor level i+1 was last found to be quicker than i.
	savings [len(levels)]float64

	draws   []time.Duration
	sampled time.Duration

	// trial is the step that is being judged: 1 down, -1 up, or 0. before and
	// frameBefore are what drawing and a whole frame took without it.
	trial               int
	before, frameBefore time.Duration
	lowering, raising   backoff
	// probation is what is left of the time in which a step up may yet prove wrong.
	probation time.Duration
}

// backoff holds back a step that has failed, for longer each time.
type backoff struct{ left, pause time.Duration }

func (b *backoff) fail() {
	b.pause = min(max(2*b.pause, minPause), maxPause)
	b.left = b.pause
}

func (g *governor) resolution() float64 { return levels[g.level].share }

func (g *governor) slow(draw time.Duration) bool { return draw > levels[g.level].slow }

// resize forgets all that was measured.
func (g *governor) resize(size image.Point) {
	*g = governor{draws: g.draws[:0]}
	for i, level := range levels {
		if level.share*float64(size.Y) >= minLines {
			g.lowest = i
		}
	}
	for g.level < g.lowest && g.resolution()*g.resolution()*float64(size.X*size.Y) > startPixels {
		g.level++
	}
}

// observe takes how long a frame took to draw, and with showing it too.
func (g *governor) observe(draw, frame time.Duration) {
	g.draws, g.sampled = append(g.draws, draw), g.sampled+frame
	if n := len(g.draws); n < minSamples || n < maxSamples && g.sampled < verdictTime {
		return
	}
	slices.Sort(g.draws)
	draw, frame = g.draws[len(g.draws)/2], g.sampled/time.Duration(len(g.draws))
	g.lowering.left -= g.sampled
	g.raising.left -= g.sampled
	g.probation -= g.sampled
	g.draws, g.sampled = g.draws[:0], 0
	if g.trial == 0 || g.judge(draw) {
		g.try(draw, frame)
	}
}

// judge ends a trial, and reports whether its step is kept.
func (g *governor) judge(draw time.Duration) bool {
	step := g.trial
	g.trial = 0
	switch {
	case step > 0 && float64(g.before-draw) < minGain*float64(g.frameBefore):
		g.lowering.fail()
	case step < 0 && g.slow(draw):
		g.raising.fail()
	case step > 0:
		g.savings[g.level-1] = float64(g.before) / float64(max(draw, 1))
		// A scene that is heavy by fits must not be followed up and down.
		if g.lowering = (backoff{}); g.probation <= 0 {
			g.raising = backoff{}
		}
		g.raising.fail()
		return true
	default:
		g.probation = probationTime
		return true
	}
	g.level -= step
	return false
}

func (g *governor) try(draw, frame time.Duration) {
	switch {
	case g.slow(draw) && g.level < g.lowest && g.lowering.left <= 0:
		g.trial = 1
	case g.level > 0 && g.raising.left <= 0 && float64(draw)*g.costOfRaising() < raiseMargin*float64(levels[g.level-1].slow):
		g.trial = -1
	}
	g.level, g.before, g.frameBefore = g.level+g.trial, draw, frame
}

// costOfRaising is at worst in proportion to the pixels.
func (g *governor) costOfRaising() float64 {
	ratio := levels[g.level-1].share / g.resolution()
	if measured := g.savings[g.level-1]; measured > 0 {
		return min(measured, ratio*ratio)
	}
	return ratio * ratio
}
