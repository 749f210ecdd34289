package model

import (
	"github.com/go-gl/mathgl/mgl32"

	"paranode/assets/internal/spatial"
)

// Builder assembles a mesh from simple shapes. It is a cursor: Move, Turn,
// Scale, Paint and Tile return a changed copy that adds to the same mesh.
type Builder struct {
	mesh  *Mesh
	place spatial.Matrix
	color [4]float32
	tile  float32
	bind  binding // nil: the mesh has no skin
}

// NewBuilder starts an empty mesh, with the cursor at the origin and white.
func NewBuilder() Builder {
	return Builder{mesh: &Mesh{}, place: spatial.Identity(), color: Hex(0xffffff), tile: 1}
}

// Part gives the mesh a material. Nothing may be added afterwards.
func (b Builder) Part(material Material) Part {
	return Part{Mesh: b.mesh, Material: &material, Transform: spatial.Identity()}
}

// Move shifts the cursor along its own axes.
func (b Builder) Move(x, y, z float32) Builder {
	b.place = b.place.Times(spatial.Translation(vector(x, y, z)))
	return b
}

// Turn rotates the cursor about its Y, then its X, then its Z axis, in degrees.
func (b Builder) Turn(x, y, z float32) Builder {
	degrees := vector(x, y, z)
	for _, axis := range []int{1, 0, 2} {
		var q [4]float64
		q[axis], q[3] = spatial.Sincos(degrees[axis] / 360 / 2)
		b.place = b.place.Times(spatial.Rotation(q))
	}
	return b
}

// Scale stretches later shapes by positive factors.
func (b Builder) Scale(x, y, z float32) Builder {
	b.place = b.place.Times(spatial.Scaling(vector(x, y, z)))
	return b
}

// Paint sets the colour of later shapes, as sRGB 0xRRGGBB.
func (b Builder) Paint(rgb uint32) Builder {
	b.color = Hex(rgb)
	return b
}

// Tile sets the length that one copy of a texture covers on later polygons.
func (b Builder) Tile(length float32) Builder {
	b.tile = length
	return b
}

// Polygon adds a flat convex face, corners counter-clockwise from the front.
// The texture's bottom edge starts at the first corner and runs to the second.
func (b Builder) Polygon(corners ...mgl32.Vec3) {
	first := uint32(len(b.mesh.Positions))
	start := spatial.Widen(corners[0])
	right := spatial.Widen(corners[1]).Minus(start).Unit()
	normal := right.Cross(spatial.Widen(corners[2]).Minus(start)).Unit()
	up, tile := normal.Cross(right), float64(b.tile)
	for i := range corners {
		corner := spatial.Widen(corners[i])
		offset := corner.Minus(start)
		b.vertex(corner, normal, float32(offset.Dot(right)/tile), float32(1-offset.Dot(up)/tile))
		if i >= 2 {
			b.mesh.Indices = append(b.mesh.Indices, first, first+uint32(i-1), first+uint32(i))
		}
	}
}

// Box adds a box that stands on the cursor.
func (b Builder) Box(width, height, depth float32) {
	x, z := width/2, depth/2
	low := [4]mgl32.Vec3{{-x, 0, z}, {x, 0, z}, {x, 0, -z}, {-x, 0, -z}}
	high := low
	for i := range high {
		high[i][1] = height
	}
	for i := range low {
		next := (i + 1) % len(low)
		b.Polygon(low[i], low[next], high[next], high[i])
	}
	b.Polygon(high[:]...)
	b.Polygon(low[3], low[2], low[1], low[0])
}

// Lathe adds the smooth surface swept by turning a profile about the cursor's
// Y axis. The profile lists radius and height, from the bottom up.
func (b Builder) Lathe(sides int, profile ...mgl32.Vec2) {
	first, ring := uint32(len(b.mesh.Positions)), uint32(sides+1)
	last := len(profile) - 1
	for i, point := range profile {
		above, below := profile[min(i+1, last)], profile[max(i-1, 0)]
		out, rise := above[0]-below[0], above[1]-below[1]
		for side := range sides + 1 {
			// The seam repeats the first position exactly, so it cannot crack.
			sin, cos := spatial.Sincos(float64(side%sides) / float64(sides))
			x, z := float32(cos), float32(-sin)
			b.vertex(vector(x*point[0], point[1], z*point[0]), vector(x*rise, -out, z*rise),
				float32(side)/float32(sides), 1-float32(i)/float32(last))
		}
	}
	for i := range uint32(last) {
		for side := range uint32(sides) {
			low := first + i*ring + side
			if profile[i][0] > 0 {
				b.mesh.Indices = append(b.mesh.Indices, low, low+1, low+ring+1)
			}
			if profile[i+1][0] > 0 {
				b.mesh.Indices = append(b.mesh.Indices, low, low+ring+1, low+ring)
			}
		}
	}
}

// Sphere adds a ball centred on the cursor.
func (b Builder) Sphere(radius float32, sides int) {
	rings := sides / 2
	profile := make([]mgl32.Vec2, rings+1)
	for i := range profile {
		sin, cos := spatial.Sincos(float64(i) / float64(2*rings))
		profile[i] = mgl32.Vec2{radius * float32(sin), -radius * float32(cos)}
	}
	b.Lathe(sides, profile...)
}

func vector(x, y, z float32) spatial.Vector { return spatial.Widen([3]float32{x, y, z}) }

func (b Builder) vertex(position, normal spatial.Vector, u, v float32) {
	m := b.mesh
	m.Positions = append(m.Positions, b.place.Point(position).Narrow())
	m.Normals = append(m.Normals, b.place.Normal(normal).Narrow())
	m.UVs = append(m.UVs, [2]float32{u, v})
	m.Colors = append(m.Colors, b.color)
	if b.bind != nil {
		first, second, share := b.bind(b.place.Point(position))
		m.Joints = append(m.Joints, [4]uint16{first, second})
		m.Weights = append(m.Weights, [4]float32{float32(1 - share), float32(share)})
	}
}

// A binding gives the two joints that a vertex follows, and the second's share.
type binding func(position spatial.Vector) (first, second uint16, share float64)

// bound skins later shapes. If any shape of a mesh is, all must be.
func (b Builder) bound(bind binding) Builder {
	b.bind = bind
	return b
}
