package geometry

import (
	"cmp"
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
)

func (b *builder) extrusion() {
	n := b.node
	length, round := len(n.Numbers("spine"))/3, len(n.Numbers("crossSection"))/2
	if length < 2 || round < 2 || !b.afford(2*float64(length-1)*float64(round-1), false) {
		return
	}
	var spine, section []spatial.Vector
	for p := range slices.Chunk(n.Numbers("spine"), 3) {
		spine = append(spine, spatial.Vector(p))
	}
	for p := range slices.Chunk(n.Numbers("crossSection"), 2) {
		section = append(section, spatial.Vector{p[0], 0, p[1]})
	}
	along, about := shares(spine), shares(section)
	for i, plane := range planes(spine) {
		scale := itemOr(n.Numbers("scale"), i, 1, 1)
		plane = plane.Times(affine.Rotation(itemOr(n.Numbers("orientation"), i, 0, 0, 1, 0))).Times(spatial.Scaling(spatial.Vector{scale[0], 1, scale[1]}))
		for j, p := range section {
			p = plane.Point(p)
			b.points, b.uvs = append(b.points, p[:]...), append(b.uvs, about[j], along[i])
		}
	}
	at := func(i int) corner { return corner{point: i, uv: i} }
	for i := range (length - 1) * round {
		if i%round < round-1 {
			b.polygon(at(i), at(i+1), at(i+round+1), at(i+round))
		}
	}
	b.caps(section, (length-1)*round)
}

// caps closes both ends. last is the first point of the far one.
func (b *builder) caps(section []spatial.Vector, last int) {
	if section[0] == section[len(section)-1] {
		section = section[:len(section)-1]
	}
	low, high := section[0], section[0]
	for _, p := range section {
		for axis, v := range p {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	size := cmp.Or(max(high[0]-low[0], high[2]-low[2]), 1)
	var begin, end []corner
	for j, p := range section {
		uv := len(b.uvs) / 2
		b.uvs = append(b.uvs, (p[0]-low[0])/size, (p[2]-low[2])/size)
		begin, end = append(begin, corner{point: j, uv: uv}), append(end, corner{point: last + j, uv: uv})
	}
	if slices.Reverse(begin); b.node.Bool("beginCap") {
		b.polygon(begin...)
	}
	if b.node.Bool("endCap") {
		b.polygon(end...)
	}
}

// itemOr gives a list's last item for those beyond it, and fallback if it is empty.
func itemOr(list []float64, i int, fallback ...float64) []float64 {
	if len(list) == 0 {
		return fallback
	}
	return list[min(i*len(fallback), len(list)-len(fallback)):]
}

// shares says how far along a line each of its points is, from 0 to 1.
func shares(line []spatial.Vector) []float64 {
	gone := make([]float64, len(line))
	for i := 1; i < len(line); i++ {
		gone[i] = gone[i-1] + affine.Length(line[i].Minus(line[i-1]))
	}
	whole := cmp.Or(gone[len(gone)-1], 1)
	for i := range gone {
		gone[i] /= whole
	}
	return gone
}

// planes gives the standard's "spine-aligned cross-section plane" at each point.
// Points that coincide share one.
func planes(spine []spatial.Vector) []spatial.Matrix {
	distinct := slices.Compact(slices.Clone(spine))
	ys, zs := spineAxes(distinct)
	all, at := make([]spatial.Matrix, len(spine)), 0
	for i, p := range spine {
		if p != distinct[at] {
			at++
		}
		x := affine.UnitOr(ys[at].Cross(zs[at]), spatial.Vector{0: 1})
		all[i] = affine.Axes(x, ys[at], x.Cross(ys[at]), p)
	}
	return all
}

// spineAxes gives the direction of a spine at each point, and the axis of its bend.
func spineAxes(spine []spatial.Vector) (ys, zs []spatial.Vector) {
	const straight = 1e-12 // the square of the sine of a bend that is only rounding
	var none spatial.Vector
	last, y := len(spine)-1, spatial.Vector{1: 1}
	for i, p := range spine {
		before, after := spine[max(i-1, 0)], spine[min(i+1, last)]
		if last > 1 && spine[0] == spine[last] && (i == 0 || i == last) {
			before, after = spine[last-1], spine[1]
		}
		y = affine.UnitOr(after.Minus(before), y)
		z := affine.UnitOr(after.Minus(p), none).Cross(affine.UnitOr(before.Minus(p), none))
		if z.Dot(z) < straight {
			z = none
		}
		ys, zs = append(ys, y), append(zs, affine.UnitOr(z, none))
	}
	z := straightAxis(ys[0])
	if bend := slices.IndexFunc(zs, func(z spatial.Vector) bool { return z != none }); bend >= 0 {
		z = zs[bend]
	}
	for i, own := range zs {
		if own.Dot(z) < 0 {
			z = affine.Negated(own)
		} else if own != none {
			z = own
		}
		zs[i] = z
	}
	return ys, zs
}

// straightAxis is where Z goes when Y is turned the shortest way to a direction.
func straightAxis(y spatial.Vector) spatial.Vector {
	turn := [4]float64{y[2], 0, -y[0], 1 + y[1]}
	if turn == [4]float64{} {
		turn[0] = 1
	}
	m := spatial.Rotation(turn)
	return spatial.Vector(m[8:])
}
