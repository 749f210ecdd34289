package reckon

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A move that its velocity does not explain by leapSize metres is a leap.
	leapSize = 0.75
	// Two rates agree if they differ by less than this part of one.
	agreement = 0.2
	// A turn is steady after so many ticks. A character's takes longer, since most
	// end as soon as it faces its way.
	steadySpin, steadyCharacterSpin = 2, 16
	// MaxSpin is more radians a second than ticks can show.
	MaxSpin = 200.0
	// Moves further apart than maxGap seconds say nothing of rates.
	maxGap = 0.2
)

// Watch works out an entity's course from the motions that its owner reports.
type Watch struct {
	Course Course
	// Veering says that the entity is turning to face the way that it goes.
	Veering bool

	last        Motion
	drift, spin mgl64.Vec3
	spinning    int
	stood       float64
}

// Start forgets all that came before a motion.
func (w *Watch) Start(m Motion) {
	*w = Watch{Course: Course{Motion: m}, last: m, stood: m.Position[1]}
	if m.Falling {
		w.stood = 0
		w.guessFloor()
	}
}

// Halt notes that the entity is staying where it is.
func (w *Watch) Halt() {
	w.Start(Motion{Position: w.last.Position, Rotation: w.last.Rotation})
}

// See takes the motion some seconds after the last, and reports whether it leapt.
func (w *Watch) See(m Motion, seconds float64, character bool) (leapt bool) {
	last, step := w.last, m.Position.Sub(w.last.Position)
	speed := max(Length(m.Velocity), Length(last.Velocity), Length(w.drift))
	leapt = Length(step) > leapSize+float64(2*speed*min(seconds, maxGap))
	if seconds <= 0 || seconds > maxGap {
		stood := w.stood
		if w.Start(m); m.Falling && !leapt {
			w.stood = stood
			w.guessFloor()
		}
		return leapt
	}
	w.last, w.Course = m, Course{Motion: m}
	// What a script moves by setting its position has no velocity of its own.
	drift := Clamp(Scale(step, 1/seconds), MaxSpeed)
	if m.Velocity == (mgl64.Vec3{}) && last.Velocity == m.Velocity && !m.Falling && agree(drift, w.drift) {
		w.Course.Velocity = drift
	}
	w.drift = drift
	w.seeTurn(last, seconds, character)
	if m.Falling {
		w.guessFloor()
	} else {
		w.stood = m.Position[1]
	}
	return leapt
}

func agree(a, b mgl64.Vec3) bool { return Distance(a, b) < agreement*Length(a) }

func (w *Watch) seeTurn(last Motion, seconds float64, character bool) {
	c := &w.Course
	if w.Veering = false; last.Rotation == c.Rotation {
		w.spin, w.spinning = mgl64.Vec3{}, 0
		return
	}
	half := Between(last.Rotation, c.Rotation).V
	square := dot(half, half) // the series is the arcsine's
	spin := Scale(half, 2*(1+float64(square/6)+float64(0.075*square*square))/seconds)
	if w.spinning++; !agree(spin, w.spin) {
		w.spinning = 0
	}
	w.spin = spin
	if w.spinning >= steadyCharacterSpin || !character && w.spinning >= steadySpin {
		c.Spin = Clamp(spin, MaxSpin)
		arc := Course{Motion: last, Spin: mgl64.Vec3{0, spin[1], 0}, Arc: true}
		c.Arc = Distance(arc.After(seconds).Velocity, c.Velocity) < Distance(last.Velocity, c.Velocity)/2
	} else if character && math.Abs(c.Velocity[0])+math.Abs(c.Velocity[2]) > 0 {
		way := Heading(c.Velocity)
		w.Veering = Angle(c.Rotation, way) < Angle(last.Rotation, way)
	}
}

// guessFloor expects a fall to end where the entity last stood, or else on the
// plane y = 0. A wrong guess costs one update.
func (w *Watch) guessFloor() {
	c := &w.Course
	switch y := c.Position[1]; {
	case w.stood <= y:
		c.Floored, c.Floor = true, w.stood
	case y >= 0:
		c.Floored, c.Floor = true, 0
	}
}
