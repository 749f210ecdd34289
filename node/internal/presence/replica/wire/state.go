package wire

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
)

const (
	// A rough motion counts in these millimetres, and millimetres a second, so that
	// each of a walker's numbers fits in a byte.
	roughLength, roughSpeed = 16, 80
	// turnSteps is the sum of the sizes of a packed rotation's four parts.
	turnSteps = 8190
	maxSpeed  = reckon.MaxSpeed*1000 + roughSpeed
	maxSpin   = reckon.MaxSpin * 1000
)

// State is a course as the wire has it, in thousandths. Both ends of a link keep
// the last of each entity, since the next is written against it. The zero value is
// what the first is written against.
type State struct {
	// Stamp is the sender's clock in milliseconds.
	Stamp                          int64
	position, velocity, turn, spin [3]int64
	floor                          int64
	falling, floored, arc          bool
	// Leap says that the entity did not travel here.
	Leap bool
	// Rough says that it keeps changing course, and was not worth writing exactly.
	Rough bool
}

// Course is what the state means.
func (s *State) Course() reckon.Course {
	x, y, z := s.turn[0], s.turn[1], s.turn[2]
	w := max(turnSteps-abs(x)-abs(y)-abs(z), 0)
	return reckon.Course{
		Motion: reckon.Motion{
			Position: whole(s.position), Velocity: whole(s.velocity), Falling: s.falling,
			Rotation: reckon.Unit(mgl64.Quat{W: float64(w), V: mgl64.Vec3{float64(x), float64(y), float64(z)}}),
		},
		Spin: whole(s.spin), Arc: s.arc, Floored: s.floored, Floor: float64(s.floor) / 1000,
	}
}

// Holds reports whether the state is as near to a resting motion as any can be.
func (s *State) Holds(m reckon.Motion) bool {
	return *s == State{Stamp: s.Stamp, Leap: s.Leap, position: thousandths(m.Position), turn: pack(m.Rotation)}
}

// expected is where the velocity alone would have taken the entity.
func (s *State) expected(stamp int64) (p [3]int64) {
	for i := range p {
		gone := math.Round(float64(s.velocity[i]) * float64(stamp-s.Stamp) / 1000)
		p[i] = bound(s.position[i] + int64(min(max(gone, -2*maxMilli), 2*maxMilli)))
	}
	return p
}

func bound(n int64) int64 { return min(max(n, -maxMilli), maxMilli) }
func abs(n int64) int64   { return max(n, -n) }

func whole(v [3]int64) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0]) / 1000, float64(v[1]) / 1000, float64(v[2]) / 1000}
}

func thousandths(v mgl64.Vec3) [3]int64 { return [3]int64{milli(v[0]), milli(v[1]), milli(v[2])} }

// pack scales a rotation so that W, which is left out, is not negative and the
// sizes of its parts add up to turnSteps. That needs no trigonometry, and keeps
// quarter turns exact.
func pack(q mgl64.Quat) (turn [3]int64) {
	scale := math.Copysign(turnSteps, q.W) / (math.Abs(q.W) + math.Abs(q.V[0]) + math.Abs(q.V[1]) + math.Abs(q.V[2]))
	for i := range turn {
		turn[i] = int64(math.Round(q.V[i] * scale))
	}
	return turn
}
