package dis

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

// Pose is where an entity is in the world. Its front is its own +X, and its top +Y.
type Pose struct {
	Position, Velocity mgl64.Vec3
	Rotation           mgl64.Quat
}

// course is a state PDU's prediction. All nine models are this one, with some rates zero.
type course struct {
	Pose
	// acceleration and spin are along the world's axes, as they are at the start.
	acceleration, spin mgl64.Vec3
	// carried says that the velocity and the acceleration turn with the entity.
	carried bool
}

func (f *frame) course(s *pdu.EntityState) course {
	c := course{Pose: Pose{Position: f.point(s.Location), Rotation: f.rotation(s.Orientation)}}
	model := s.Algorithm
	if model <= pdu.Static || model > pdu.FVB || s.Appearance&pdu.Frozen != 0 {
		return c
	}
	alongBody := func(v pdu.Vector) mgl64.Vec3 { return c.Rotation.Mul(toBody.Conjugate()).Rotate(widen(v)) }
	linear := f.direction
	if c.carried = model >= pdu.FPB; c.carried {
		linear, model = alongBody, model-pdu.FPB+pdu.FPW
	}
	if c.Velocity = linear(s.Velocity); model == pdu.RVW || model == pdu.FVW {
		c.acceleration = linear(s.Acceleration)
	}
	if model == pdu.RPW || model == pdu.RVW {
		c.spin = alongBody(s.AngularVelocity)
	}
	return c
}

// after predicts the pose t seconds on.
func (c *course) after(t float64) Pose {
	turned := turn(c.spin.Mul(t))
	p := Pose{Velocity: c.Velocity.Add(c.acceleration.Mul(t)), Rotation: turned.Mul(c.Rotation)}
	way := c.Velocity.Mul(t).Add(c.acceleration.Mul(t * t / 2))
	// Below this angle the arc's formula loses more to rounding than the line does.
	const straight = 1e-5
	if w := c.spin.Len(); c.carried && w*t > straight {
		axis := c.spin.Mul(1 / w)
		sin, cos := math.Sincos(w * t)
		// What lies along the axis goes straight. The rest is integrated round it.
		round := func(v mgl64.Vec3, same, aside float64) mgl64.Vec3 {
			return v.Sub(axis.Mul(v.Dot(axis))).Mul(same).Add(axis.Cross(v).Mul(aside))
		}
		way = axis.Mul(way.Dot(axis)).
			Add(round(c.Velocity, sin/w, (1-cos)/w)).
			Add(round(c.acceleration, (cos+w*t*sin-1)/(w*w), (sin-w*t*cos)/(w*w)))
		p.Velocity = turned.Rotate(p.Velocity)
	}
	p.Position = c.Position.Add(way)
	return p
}

// turn is the rotation about a vector by its length.
func turn(v mgl64.Vec3) mgl64.Quat {
	if angle := v.Len(); angle > 0 {
		return mgl64.QuatRotate(angle, v.Mul(1/angle))
	}
	return mgl64.QuatIdent()
}

// between is the vector of the shorter turn from one rotation to another.
func between(from, to mgl64.Quat) mgl64.Vec3 {
	q := to.Mul(from.Conjugate())
	sin := q.V.Len()
	if sin == 0 {
		return mgl64.Vec3{}
	}
	return q.V.Mul(math.Remainder(2*math.Atan2(sin, q.W), 2*math.Pi) / sin)
}
