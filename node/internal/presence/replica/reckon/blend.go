package reckon

import "github.com/go-gl/mathgl/mgl64"

const (
	// A correction fades with these time constants, in seconds.
	shiftFade, twistFade = 0.08, 0.07
	// The part of it beyond gentleShift metres goes by hastyFade, or a walker's ghost
	// would stay over half a metre off after a turn whose word was held up.
	gentleShift, hastyFade = 0.35, 0.015
)

// Blend is what is left of the difference between where a ghost was shown and
// where its latest course had it. The zero value is none.
type Blend struct {
	shift mgl64.Vec3
	// twist is the vector part of a rotation.
	twist mgl64.Vec3
	w     float64
}

// NewBlend starts at what was shown.
func NewBlend(shown, truth Motion) Blend {
	b := Blend{shift: shown.Position.Sub(truth.Position)}
	if shown.Rotation != truth.Rotation {
		q := Between(truth.Rotation, shown.Rotation)
		b.twist, b.w = q.V, q.W
	}
	return b
}

// Done reports whether nothing is left.
func (b *Blend) Done() bool { return b.shift == mgl64.Vec3{} && b.twist == mgl64.Vec3{} }

// Apply lets some seconds pass, and adds what is left to a motion.
func (b *Blend) Apply(m Motion, seconds float64) Motion {
	if b.Done() {
		return m
	}
	size := Length(b.shift)
	gentle := min(size, gentleShift)
	if rest := float64(gentle*fade(seconds/shiftFade)) + float64((size-gentle)*fade(seconds/hastyFade)); rest < 0.002 {
		b.shift = mgl64.Vec3{}
	} else {
		b.shift = Scale(b.shift, rest/size)
	}
	m.Position = Clamp(m.Position.Add(b.shift), MaxCoordinate)
	left := fade(seconds / twistFade)
	if b.twist, b.w = Scale(b.twist, left), 1-float64((1-b.w)*left); Length(b.twist) < 0.002 {
		b.twist = mgl64.Vec3{}
	} else {
		m.Rotation = Unit(Compose(mgl64.Quat{W: b.w, V: b.twist}, m.Rotation))
	}
	return m
}

// fade is close to exp(-x).
func fade(x float64) float64 {
	return 1 / (1 + x + float64(x*x/2) + float64(x*x*x/6))
}
