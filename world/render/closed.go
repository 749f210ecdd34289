package render

import (
	"math"

	"paranode/assets/model"
)

// closed reports whether a mesh is known to have no rim. The sun then sees the
// same of it with only the half that faces it. Small ones are not worth asking about.
func (r *Renderer) closed(m *model.Mesh) bool {
	const few = 32
	if len(m.Indices) < 3*few {
		return false
	}
	closed, _ := r.solids.Get(m, 1, maxParts, func() bool { return rimless(m) })
	return closed
}

// rimless reports whether every edge is also run the other way, and the fronts face
// outwards. It sums a hash of the edges that changes sign with their direction.
func rimless(m *model.Mesh) bool {
	// Seams that differ only by rounding are welded, unless they straddle this grid.
	const grid = 1 << 16
	var rim uint64
	var volume float64
	for i := 0; i+2 < len(m.Indices); i += 3 {
		var first, second [3]uint64
		for c, vertex := range m.Indices[i : i+3] {
			var d dice
			for _, v := range m.Positions[vertex] {
				d += dice(math.Float64bits(math.Floor(float64(v)*grid + 0.3)))
				d = dice(d.roll())
			}
			first[c], second[c] = d.roll(), d.roll()
		}
		for c := range 3 {
			rim += first[c]*second[(c+1)%3] - second[c]*first[(c+1)%3]
		}
		volume += widen(m.Positions[m.Indices[i]]).Dot(widen(m.Positions[m.Indices[i+1]]).Cross(widen(m.Positions[m.Indices[i+2]])))
	}
	return rim == 0 && volume > 0
}
