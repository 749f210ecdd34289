// Package raster finds the nearest triangle at each pixel, a tile at a time.
// It knows nothing of light or colour: the caller shades what was found, so
// each pixel is shaded once however many triangles cover it.
//
// A view is a matrix from points to (X, Y, D, W). A point lies at (X/W, Y/W) in
// pixels, and is nearer the greater its depth D/W. For a camera, D is 1 and W
// the distance ahead; for a parallel projection, W is 1.
package raster

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// Plane is a quantity that is linear on the screen: DX*x + DY*y + C. A
// quantity that is linear on a triangle becomes one when divided by W.
type Plane struct{ DX, DY, C float64 }

// At is the value at the centre of a pixel.
func (p Plane) At(x, y int) float64 {
	return p.DX*(float64(x)+0.5) + p.DY*(float64(y)+0.5) + p.C
}

// Plus returns p + k*q.
func (p Plane) Plus(k float64, q Plane) Plane {
	return Plane{p.DX + k*q.DX, p.DY + k*q.DY, p.C + k*q.C}
}

// Basis holds, for each corner of a triangle, its weight divided by W. It holds
// for corners behind the eye too, so clipping never has to touch attributes.
type Basis [3]Plane

// Plane interpolates values given at the corners. The result is divided by W;
// Plane(1, 1, 1) is therefore 1/W.
func (b *Basis) Plane(v0, v1, v2 float64) Plane {
	return Plane{
		v0*b[0].DX + v1*b[1].DX + v2*b[2].DX,
		v0*b[0].DY + v1*b[1].DY + v2*b[2].DY,
		v0*b[0].C + v1*b[1].C + v2*b[2].C,
	}
}

// corner is a point as a view gives it.
type corner struct{ x, y, d, w float64 }

type triangle [3]corner

func (t *triangle) project(mesh *model.Mesh, m *mgl64.Mat4, index int) {
	for i, vertex := range mesh.Indices[3*index:][:3] {
		p, c := &mesh.Positions[vertex], &t[i]
		x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
		c.x, c.y = m[0]*x+m[4]*y+m[8]*z+m[12], m[1]*x+m[5]*y+m[9]*z+m[13]
		c.d, c.w = m[2]*x+m[6]*y+m[10]*z+m[14], m[3]*x+m[7]*y+m[11]*z+m[15]
	}
}

// winding is negative when the corners run counter-clockwise on the screen.
func (t *triangle) winding() float64 {
	line := through(&t[1], &t[2], 1)
	return line.DX*t[0].x + line.DY*t[0].y + line.C*t[0].w
}

func (t *triangle) basis(b *Basis, winding float64) {
	k := 1 / winding
	b[0], b[1], b[2] = through(&t[1], &t[2], k), through(&t[2], &t[0], k), through(&t[0], &t[1], k)
}

// through is a plane, scaled by k, that is zero along the line through a and b.
func through(a, b *corner, k float64) Plane {
	return Plane{k * (a.y*b.w - a.w*b.y), k * (a.w*b.x - a.x*b.w), k * (a.x*b.y - a.y*b.x)}
}

// Face is the normal of a triangle, of no particular length.
func Face(m *model.Mesh, corners *[3]uint32) (x, y, z float64) {
	a, b, c := &m.Positions[corners[0]], &m.Positions[corners[1]], &m.Positions[corners[2]]
	ux, uy, uz := float64(b[0]-a[0]), float64(b[1]-a[1]), float64(b[2]-a[2])
	vx, vy, vz := float64(c[0]-a[0]), float64(c[1]-a[1]), float64(c[2]-a[2])
	return uy*vz - uz*vy, uz*vx - ux*vz, ux*vy - uy*vx
}
