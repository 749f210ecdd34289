package main

import (
	"bytes"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// clay is a model in the making.
type clay struct {
	text     bytes.Buffer
	vertices int
}

// skin joins rings of equal length, each to the next. smoothing is "1" or "off".
func (c *clay) skin(smoothing string, color vec, rings ...[]vec) {
	fmt.Fprintln(&c.text, "s", smoothing)
	for r, ring := range rings {
		for _, p := range ring {
			fmt.Fprintf(&c.text, "v %.3f %.3f %.3f %g %g %g\n", p[0], p[1], p[2], color[0], color[1], color[2])
		}
		first, n := c.vertices+1, len(ring)
		for i := 0; r > 0 && i < n; i++ {
			this, next := first+i, first+(i+1)%n
			fmt.Fprintln(&c.text, "f", this-n, next-n, next, this)
		}
		c.vertices += n
	}
}

// ring goes round a centre, from u towards v.
func ring(sides int, centre, u, v vec) (points []vec) {
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		points = append(points, centre.Add(u.Mul(cos)).Add(v.Mul(sin)))
	}
	return points
}

// blob adds an ellipsoid.
func (c *clay) blob(centre, radii, color vec) {
	bands := 4
	if radii.Len() > 0.13 {
		bands = 7
	}
	var rings [][]vec
	for i := range bands + 1 {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(bands))
		rings = append(rings, ring(2*bands, centre.Sub(vec{0, radii[1] * cos, 0}), vec{0, 0, radii[2] * sin}, vec{radii[0] * sin, 0, 0}))
	}
	c.skin("1", color, rings...)
}

// tube adds one that tapers from one radius to another along a path.
func (c *clay) tube(from, to float64, color vec, path ...vec) {
	last, sides := len(path)-1, 5
	if from > 0.05 {
		sides = 10
	}
	var rings [][]vec
	for i, p := range path {
		turn := mgl64.QuatBetweenVectors(vec{0, 1, 0}, path[min(i+1, last)].Sub(path[max(i-1, 0)]))
		radius := from + (to-from)*float64(i)/float64(last)
		rings = append(rings, ring(sides, p, turn.Rotate(vec{0, 0, radius}), turn.Rotate(vec{radius, 0, 0})))
	}
	c.skin("1", color, rings...)
}
