package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/kernel"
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

// A groundMesh has the normals that it is lit by, and the paint of each vertex,
// whose alpha is the share of the ground that is bare.
type groundMesh struct {
	terrain.Mesh
	paints []kernel.Paint
}

// build makes the patch's mesh.
func (p *patch) build() {
	m := p.mesh
	m.Mesh = p.Mesh(float32(math.Ldexp(1, p.dropBits)))
	p.Trim(&m.Mesh, p.cut)
	m.paints = make([]kernel.Paint, len(m.Samples))
	for i, sample := range m.Samples {
		normal := widen(m.Normals[i])
		rock := saturate((grassNormal - normal[1]) / (grassNormal - rockNormal))
		m.paints[i] = kernel.Paint{Color: narrow(p.tint(sample, normal)), Alpha: float32(rock)}
		// Steep ground needs no emphasis, and would lose the sun that it does get.
		normal[1] /= emphasis + (1-emphasis)*rock
		n := narrow(normal.Normalize())
		m.Normals[i] = [3]float32{n.X, n.Y, n.Z}
	}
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
