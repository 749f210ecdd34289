package model

import (
	"math"

	"paranode/assets/internal/spatial"
)

// rows is an affine transform, as its three rows.
type rows [3][4]float32

// palette takes a skin's vertices to model space, by each of its joints.
type palette struct {
	joints []rows
	// hand is -1 if the skin is mirrored. The joints then leave X reversed, for the
	// part's transform to put right: that is what tells a renderer of the winding.
	hand float64
}

func (p *palette) bind(skin *Skin, world []spatial.Matrix) {
	p.joints, p.hand = resized(p.joints, len(skin.Joints)), 1
	var m spatial.Matrix
	for i, node := range skin.Joints {
		m.Product(&world[node], (*spatial.Matrix)(&skin.InverseBinds[i]))
		if i == 0 && m.Mirrors() {
			p.hand = -1
		}
		joint := &p.joints[i]
		for c := range 4 {
			joint[0][c], joint[1][c], joint[2][c] = float32(p.hand*m[4*c]), float32(m[4*c+1]), float32(m[4*c+2])
		}
	}
}

// skin fills the positions and normals of to, which may be from.
func (p *palette) skin(to, from *Mesh) {
	count := len(from.Positions)
	joints, weights, positions := from.Joints[:count], from.Weights[:count], to.Positions[:count]
	var (
		mixed rows
		m     *rows
	)
	for i := range from.Positions {
		// Neighbours are often bound alike, and then share a transform.
		switch j, w := &joints[i], &weights[i]; {
		case w[0] == 1:
			m = &p.joints[j[0]]
		case i == 0 || *j != joints[i-1] || *w != weights[i-1]:
			p.mix(&mixed, j, w)
			m = &mixed
		}
		v, moved := &from.Positions[i], &positions[i]
		x, y, z := v[0], v[1], v[2]
		moved[0], moved[1], moved[2] = dot(&m[0], x, y, z)+m[0][3], dot(&m[1], x, y, z)+m[1][3], dot(&m[2], x, y, z)+m[2][3]
		if i < len(from.Normals) {
			n := &from.Normals[i]
			x, y, z = n[0], n[1], n[2]
			setUnit(&to.Normals[i], dot(&m[0], x, y, z), dot(&m[1], x, y, z), dot(&m[2], x, y, z))
		}
	}
}

func (p *palette) mix(mixed *rows, joints *[4]uint16, weights *[4]float32) {
	a, b := &p.joints[joints[0]], &p.joints[joints[1]]
	for r := range mixed {
		mixRow(&mixed[r], &a[r], &b[r], weights[0], weights[1])
	}
	for k := 2; k < len(joints); k++ {
		if weights[k] != 0 {
			b = &p.joints[joints[k]]
			for r := range mixed {
				mixRow(&mixed[r], &mixed[r], &b[r], 1, weights[k])
			}
		}
	}
}

func mixRow(to, a, b *[4]float32, u, v float32) {
	to[0] = float32(u*a[0]) + float32(v*b[0])
	to[1] = float32(u*a[1]) + float32(v*b[1])
	to[2] = float32(u*a[2]) + float32(v*b[2])
	to[3] = float32(u*a[3]) + float32(v*b[3])
}

func dot(row *[4]float32, x, y, z float32) float32 {
	return float32(row[0]*x) + float32(row[1]*y) + float32(row[2]*z)
}

// setUnit stores a direction with length 1, or zero if it has none. Most have it
// already, near enough, and are spared the root.
func setUnit(to *[3]float32, x, y, z float32) {
	const near, tiny = 1e-4, 1e-36
	if square := float32(x*x) + float32(y*y) + float32(z*z); square < 1-near || square > 1+near {
		length := float32(math.Sqrt(float64(square + tiny)))
		x, y, z = x/length, y/length, z/length
	}
	to[0], to[1], to[2] = x, y, z
}
