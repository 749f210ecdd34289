package model

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Builder assembles a mesh from simple shapes. It is a cursor: Move, Turn,
// Scale, Paint and Tile return a changed copy that adds to the same mesh.
type Builder struct {
	mesh  *Mesh
	place mgl32.Mat4
	color [4]float32
	tile  float32
}

// NewBuilder starts an empty mesh, with the cursor at the origin and white.
func NewBuilder() Builder {
	return Builder{mesh: &Mesh{}, place: mgl32.Ident4(), color: Hex(0xffffff), tile: 1}
}

// Part gives the mesh a material. Nothing may be added afterwards.
func (b Builder) Part(material Material) Part {
	return Part{Mesh: b.mesh, Material: &material, Transform: mgl64.Ident4()}
}

// Move shifts the cursor along its own axes.
func (b Builder) Move(x, y, z float32) Builder {
	b.place = b.place.Mul4(mgl32.Translate3D(x, y, z))
	return b
}

// Turn rotates the cursor about its Y, then its X, then its Z axis, in degrees.
func (b Builder) Turn(x, y, z float32) Builder {
	b.place = b.place.Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(y))).
		Mul4(mgl32.HomogRotate3DX(mgl32.DegToRad(x))).
		Mul4(mgl32.HomogRotate3DZ(mgl32.DegToRad(z)))
	return b
}

// Scale stretches later shapes by positive factors.
func (b Builder) Scale(x, y, z float32) Builder {
	b.place = b.place.Mul4(mgl32.Scale3D(x, y, z))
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
	right := corners[1].Sub(corners[0]).Normalize()
	normal := right.Cross(corners[2].Sub(corners[0])).Normalize()
	up := normal.Cross(right)
	for i, corner := range corners {
		offset := corner.Sub(corners[0]).Mul(1 / b.tile)
		b.vertex(corner, normal, offset.Dot(right), 1-offset.Dot(up))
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
		along := profile[min(i+1, last)].Sub(profile[max(i-1, 0)])
		for side := range sides + 1 {
			// The seam repeats the first position exactly, so it cannot crack.
			sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / float64(sides))
			x, z := float32(cos), float32(-sin)
			b.vertex(mgl32.Vec3{x * point[0], point[1], z * point[0]},
				mgl32.Vec3{x * along[1], -along[0], z * along[1]},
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
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(rings))
		profile[i] = mgl32.Vec2{radius * float32(sin), -radius * float32(cos)}
	}
	profile[rings][0] = 0
	b.Lathe(sides, profile...)
}

func (b Builder) vertex(position, normal mgl32.Vec3, u, v float32) {
	m := b.mesh
	m.Positions = append(m.Positions, mgl32.TransformCoordinate(position, b.place))
	m.Normals = append(m.Normals, b.place.Mat3().Inv().Transpose().Mul3x1(normal).Normalize())
	m.UVs = append(m.UVs, [2]float32{u, v})
	m.Colors = append(m.Colors, b.color)
}
