package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/terrain"
)

const (
	// The heights of the unit normal at which rock starts to show, and is all
	// that does: slopes of 30 and 52 degrees.
	grassNormal, rockNormal = 0.87, 0.62
	// emphasis lights slopes as if they were that much steeper. Under so high a
	// sun, gentle hills would otherwise look flat.
	emphasis = 1.7
)

// A litMesh has its light worked out once, since neither it nor the sun moves.
type litMesh struct {
	terrain.Mesh
	vertices []litVertex
}

type litVertex struct {
	shade, sun [3]float32
	// rock is the share of the ground that is bare.
	rock float32
}

// build makes the patch's mesh and lights it.
func (p *patch) build() {
	m := p.mesh
	m.Mesh = p.Mesh(float32(math.Ldexp(1, p.dropBits)), toSun)
	m.vertices = make([]litVertex, len(m.Samples))
	for i, sample := range m.Samples {
		v, normal := &m.vertices[i], widen(m.Normals[i])
		v.rock = float32(saturate((grassNormal - normal[1]) / (grassNormal - rockNormal)))
		// Steep ground needs no emphasis, and would lose the sun that it does get.
		upright := normal[1] / (emphasis + (1-emphasis)*float64(v.rock))
		shade, sun := light(mgl64.Vec3{normal[0], upright, normal[2]}.Normalize())
		for c, tint := range p.tint(sample, normal) {
			v.shade[c], v.sun[c] = float32(shade[c]*tint), float32(sun[c]*tint)
		}
	}
	m.Normals = nil
}

// tint is the factor on the ground's texture at a sample.
func (p *patch) tint(sample int32, normal mgl64.Vec3) rgb {
	switch {
	case sample == terrain.Wall || p.textured() && !p.colored():
		return rgb{1, 1, 1}
	case p.colored():
		c, scale := p.Tile.Colors[sample], 1.0/255
		if !p.textured() {
			scale /= grainMean
		}
		return rgb{scale * float64(c[0]), scale * float64(c[1]), scale * float64(c[2])}
	}
	// Grassy slopes are dry or lush by their height and aspect. That breaks up
	// the pattern's repeats, yet is the same wherever the hill stands. Level
	// ground is left to match the plane.
	height := float64(p.Tile.Heights[sample]) / 256
	dry := (noise(height+normal[0]/5, height/2+normal[2]/5, 16) - 0.4) *
		saturate(60*(1-normal[1])) * saturate((normal[1]-rockNormal)/(grassNormal-rockNormal))
	return rgb{1 + 0.3*dry, 1 + 0.08*dry, 1 + 0.12*dry}
}
