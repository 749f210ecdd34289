package recording

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// What moves is rounded to whole steps, of which these make a metre or 1.
const (
	placeSteps, turnSteps = 4000, 1 << 16
	treadSteps, lensSteps = 500, 1 << 20
)

// steps is a pose. Four channels share a byte, so those that change together lie together.
type steps [12]int64

const objectChannels, cameraChannels = 12, 8

func round(v, per float64) int64 { return int64(math.Round(tame(v, 10*world.MaxCoordinate) * per)) }

func stepsOf(v *world.Visible) steps {
	p, r, t := &v.Position, &v.Rotation, &v.Tread
	return steps{
		round(p[0], placeSteps), round(p[1], placeSteps), round(p[2], placeSteps), round(float64(t.Walked), treadSteps),
		round(r.W, turnSteps), round(r.V[0], turnSteps), round(r.V[1], turnSteps), round(r.V[2], turnSteps),
		round(float64(t.Pace), treadSteps), round(float64(t.Aloft), treadSteps),
	}
}

func (s *steps) vector(from int, per float64) mgl64.Vec3 {
	return mgl64.Vec3{float64(s[from]) / per, float64(s[from+1]) / per, float64(s[from+2]) / per}
}

func (s *steps) pose(v *world.Visible) {
	v.Position = s.vector(0, placeSteps)
	v.Rotation = mgl64.Quat{W: float64(s[4]) / turnSteps, V: s.vector(5, turnSteps)}.Normalize()
	t := &v.Tread
	t.Walked, t.Pace, t.Aloft = float32(float64(s[3])/treadSteps), float32(s[8])/treadSteps, float32(s[9])/treadSteps
}

// cameraSteps has the eye from what it looks at, which stays the same while it follows.
func cameraSteps(c world.Camera) (s steps) {
	for axis, back := range c.Eye.Sub(c.LookAt) {
		s[axis], s[4+axis] = round(c.LookAt[axis], placeSteps), round(back, placeSteps)
	}
	s[3] = round(tame(c.FieldOfView, math.Pi), lensSteps)
	return s
}

func (s *steps) camera() world.Camera {
	at := s.vector(0, placeSteps)
	return world.Camera{Eye: at.Add(s.vector(4, placeSteps)), LookAt: at, FieldOfView: float64(s[3]) / lensSteps}
}

// motion takes each move to be like the last, and codes by how much it is not.
type motion struct {
	at, speed steps
	begun     bool
}

// swerve is by how much a place misses even motion.
type swerve [3]int64

// follows reports whether a move to a pose is nearer to a swerve than to even motion.
// If they are as near it gives tied.
func (m *motion) follows(to *steps, lead swerve, tied bool) bool {
	var gain int64
	for i, led := range lead {
		miss := to[i] - m.at[i] - m.speed[i]
		gain += max(miss, -miss) - max(miss-led, led-miss)
	}
	return gain > 0 || gain == 0 && tied
}

// code moves to a pose, which is ignored when reading, and gives its swerve. Even motion
// misses by rounding alone, so two bits say 0, 1 or -1, or that a varint follows.
func (m *motion) code(c *coder, to *steps, channels int, expected swerve) (made swerve) {
	for i := range expected {
		made[i], m.speed[i] = -m.speed[i], m.speed[i]+expected[i]
	}
	const none, up, down, far = 0, 1, 2, 3
	for first := 0; first < channels; first += 4 {
		var misses [4]int64
		var bits uint8
		for i := 0; i < len(misses) && !c.reading(); i++ {
			switch misses[i] = to[first+i] - m.at[first+i] - m.speed[first+i]; misses[i] {
			case 0:
			case 1:
				bits |= up << (2 * i)
			case -1:
				bits |= down << (2 * i)
			default:
				bits |= far << (2 * i)
			}
		}
		c.bytes(&bits)
		for i := range misses {
			switch bits >> (2 * i) & 3 {
			case none:
				misses[i] = 0
			case up:
				misses[i] = 1
			case down:
				misses[i] = -1
			case far:
				wholes(c, &misses[i])
			}
			m.speed[first+i] += misses[i]
			m.at[first+i] += m.speed[first+i]
		}
	}
	for i := range made {
		made[i] += m.speed[i]
	}
	if !m.begun {
		m.speed, m.begun = steps{}, true
	}
	return made
}
