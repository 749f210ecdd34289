// Package reckon is dead reckoning: the one prediction that an owner and those who
// hold its ghost both make, and what an owner can tell from watching its entity.
// It knows nothing of links or messages, and gives the same bits everywhere.
package reckon

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// These are package world's.
const (
	Gravity       = 9.81
	TerminalSpeed = 55.0
	MaxCoordinate = 1e12
	MaxSpeed      = 1e9
)

// Motion is where an entity is and how it is going.
type Motion struct {
	Position mgl64.Vec3
	// Velocity is in metres a second.
	Velocity mgl64.Vec3
	Rotation mgl64.Quat
	// Falling says that gravity is acting on it.
	Falling bool
}

// Sane brings a motion within the world: NaN becomes zero, and the rest is clamped.
func (m Motion) Sane() Motion {
	m.Position, m.Velocity = Clamp(m.Position, MaxCoordinate), Clamp(m.Velocity, MaxSpeed)
	if size := float64(m.Rotation.W*m.Rotation.W) + dot(m.Rotation.V, m.Rotation.V); !(math.Abs(size-1) < 1e-9) {
		m.Rotation = Unit(m.Rotation)
	}
	return m
}

// Clamp bounds each part of a vector, and makes NaN zero.
func Clamp(v mgl64.Vec3, limit float64) mgl64.Vec3 {
	for i, x := range v {
		if v[i] = min(max(x, -limit), limit); math.IsNaN(x) {
			v[i] = 0
		}
	}
	return v
}

// Course is a motion and how it is expected to go on.
type Course struct {
	Motion
	// Spin is the axis of a steady turn, as long as its radians a second.
	Spin mgl64.Vec3
	// Arc says that the velocity turns with the spin about Y.
	Arc bool
	// Floored says that a fall is expected to end at the height Floor.
	Floored bool
	Floor   float64
}

// Resting reports whether the course goes nowhere.
func (c *Course) Resting() bool {
	return c.Velocity == mgl64.Vec3{} && c.Spin == mgl64.Vec3{} && !c.Falling
}

// After predicts the motion some seconds on.
func (c *Course) After(seconds float64) Motion {
	m := c.Motion
	m.Position = m.Position.Add(Scale(m.Velocity, seconds))
	if c.Spin != (mgl64.Vec3{}) {
		rate := Length(c.Spin)
		sin, cos := sinCos(float64(rate * seconds / 2))
		m.Rotation = Unit(Compose(mgl64.Quat{W: cos, V: Scale(c.Spin, sin/rate)}, m.Rotation))
	}
	if rate := c.Spin[1]; c.Arc && rate != 0 {
		sin, cos := sinCos(float64(rate * seconds))
		x, z := c.Velocity[0], c.Velocity[2]
		m.Position[0] = c.Position[0] + (float64(x*sin)+float64(z*(1-cos)))/rate
		m.Position[2] = c.Position[2] + (float64(z*sin)-float64(x*(1-cos)))/rate
		m.Velocity[0], m.Velocity[2] = float64(x*cos)+float64(z*sin), float64(z*cos)-float64(x*sin)
	}
	if c.Falling {
		gaining := min(seconds, max(c.Velocity[1]+TerminalSpeed, 0)/Gravity)
		gained := float64(Gravity * gaining)
		m.Velocity[1] -= gained
		m.Position[1] -= float64(gained * (seconds - float64(gaining/2)))
		if c.Floored && m.Position[1] < c.Floor {
			m.Position[1], m.Velocity[1], m.Falling = c.Floor, 0, false
		}
	}
	m.Position = Clamp(m.Position, MaxCoordinate)
	return m
}
