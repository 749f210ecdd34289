package nav

import "paranode/world/internal/geom"

// sleeve is the directions from an anchor that pass close to every node since.
// A way that stays in it will be pulled straight, and is costed as such, so the
// search does not favour the directions of the lattice.
type sleeve struct{ left, right geom.Vec2 }

// through is the sleeve of the lines that pass within slack of a point.
func through(offset geom.Vec2, slack float64) sleeve {
	aside := offset.Unit().Right().Mul(slack)
	return sleeve{offset.Sub(aside), offset.Add(aside)}
}

func (s sleeve) and(o sleeve) sleeve {
	if s.left.Cross(o.left) > 0 {
		s.left = o.left
	}
	if s.right.Cross(o.right) < 0 {
		s.right = o.right
	}
	return s
}

func (s sleeve) holds(offset geom.Vec2) bool {
	return s.left.Cross(offset) > 0 && s.right.Cross(offset) < 0
}
