package geometry

import (
	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
)

// sides keeps a round shape within half a per cent of the ideal one.
const sides = 32

// add makes a corner that has all its own attributes.
func (b *builder) add(point, normal spatial.Vector, s, t float64) corner {
	i := len(b.points) / 3
	b.points, b.normals, b.uvs = append(b.points, point[:]...), append(b.normals, normal[:]...), append(b.uvs, s, t)
	return corner{point: i, normal: i, uv: i}
}

// panel adds the rectangle that reaches right and up from its middle, with the
// whole texture on it.
func (b *builder) panel(middle, right, up spatial.Vector) {
	var corners []corner
	for _, at := range [...][2]float64{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		point := affine.Along(affine.Along(middle, right, at[0]+at[0]-1), up, at[1]+at[1]-1)
		corners = append(corners, b.add(point, right.Cross(up), at[0], at[1]))
	}
	b.polygon(corners...)
}

func (b *builder) halfSize() (x, y, z spatial.Vector) {
	size := b.node.Vector("size")
	return spatial.Vector{0: size[0] / 2}, spatial.Vector{1: size[1] / 2}, spatial.Vector{2: size[2] / 2}
}

func (b *builder) box() {
	x, y, z := b.halfSize()
	b.panel(z, x, y)
	b.panel(affine.Negated(z), affine.Negated(x), y)
	b.panel(x, affine.Negated(z), y)
	b.panel(affine.Negated(x), z, y)
	b.panel(y, x, affine.Negated(z))
	b.panel(affine.Negated(y), x, z)
}

func (b *builder) rectangle() {
	x, y, _ := b.halfSize()
	b.panel(spatial.Vector{}, x, y)
}

// ring is a circle about Y, and the way that the surface faces there.
type ring struct{ radius, y, out, up float64 }

// lathe joins rings from the bottom up. The texture's seam is at the back.
func (b *builder) lathe(rings ...ring) {
	var below []corner
	for i, r := range rings {
		var above []corner
		for side := range sides + 1 {
			sin, cos := spatial.Sincos(float64(side%sides) / sides)
			above = append(above, b.add(spatial.Vector{-sin * r.radius, r.y, -cos * r.radius}, spatial.Vector{-sin * r.out, r.up, -cos * r.out},
				float64(side)/sides, float64(i)/float64(len(rings)-1)))
		}
		for side := 0; i > 0 && side < sides; side++ {
			if rings[i-1].radius != 0 {
				b.polygon(below[side], below[side+1], above[side+1])
			}
			if r.radius != 0 {
				b.polygon(below[side], above[side+1], above[side])
			}
		}
		below = above
	}
}

// circle lists the corners of one that is cut from the middle of the texture.
func (b *builder) circle(middle, right, up spatial.Vector, radius, share float64) (corners []corner) {
	for side := range sides {
		sin, cos := spatial.Sincos(float64(side) / sides)
		point := affine.Along(affine.Along(middle, right, cos*radius), up, sin*radius)
		corners = append(corners, b.add(point, right.Cross(up), (1+float64(cos*share))/2, (1+float64(sin*share))/2))
	}
	return corners
}

// lid closes a cone or cylinder at the top, for a side of 1, or the bottom, for -1.
func (b *builder) lid(field string, radius, side float64) {
	if b.node.Bool(field) {
		b.polygon(b.circle(spatial.Vector{1: side * b.node.Number("height") / 2}, spatial.Vector{0: 1}, spatial.Vector{2: -side}, radius, 1)...)
	}
}

func (b *builder) sphere() {
	radius := b.node.Number("radius")
	var rings []ring
	for i := range sides/2 + 1 {
		sin, cos := spatial.Sincos(float64(i) / sides)
		rings = append(rings, ring{radius * sin, -radius * cos, sin, -cos})
	}
	b.lathe(rings...)
}

func (b *builder) cone() {
	radius, height := b.node.Number("bottomRadius"), b.node.Number("height")
	if b.node.Bool("side") {
		b.lathe(ring{radius, -height / 2, height, radius}, ring{0, height / 2, height, radius})
	}
	b.lid("bottom", radius, -1)
}

func (b *builder) cylinder() {
	radius, height := b.node.Number("radius"), b.node.Number("height")
	if b.node.Bool("side") {
		b.lathe(ring{radius, -height / 2, 1, 0}, ring{radius, height / 2, 1, 0})
	}
	b.lid("top", radius, 1)
	b.lid("bottom", radius, -1)
}

func (b *builder) disk() {
	hole, radius := b.node.Number("innerRadius"), b.node.Number("outerRadius")
	x, y := spatial.Vector{0: 1}, spatial.Vector{1: 1}
	outer := b.circle(spatial.Vector{}, x, y, radius, 1)
	if hole <= 0 || radius <= 0 {
		b.polygon(outer...)
		return
	}
	inner := b.circle(spatial.Vector{}, x, y, hole, hole/radius)
	for i := range outer {
		b.polygon(inner[i], outer[i], outer[(i+1)%sides], inner[(i+1)%sides])
	}
}
