package raster

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/kernel"
)

// Linear is a function of a point, for a kernel.
func Linear(v mgl64.Vec4) kernel.Linear {
	return kernel.Linear{Slope: kernel.Vec{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2])}, Offset: float32(v[3])}
}

// Prepare projects, culls and clips one batch of triangles, with k as scratch space.
func (p *Pass) Prepare(index int, k *kernel.Projector) {
	b := &p.batches[index]
	d, n := &p.draws[b.draw], int(b.count)
	for row := range k.View {
		k.View[row] = Linear(d.Matrix.Row(row))
	}
	k.Positions, k.Width, k.Height, k.Culled = d.Mesh.Positions, float32(p.screen.Max.X), float32(p.screen.Max.Y), 1
	if d.DoubleSided {
		k.Culled = 0
	} else if d.Mirrored {
		k.Culled = -1
	}
	copy(unsafe.Slice(&k.Corners[0][0], 3*n), d.Mesh.Indices[3*b.first:])
	k.Project(n)
	k.Outline(n)
	k.Positions = nil

	b.bounds, b.kept, b.nearest, b.demand = nowhere, 0, 0, 0
	if k.Small.First(n) != kernel.None {
		k.Slope(n)
	}
	// In the mesh's order, which settles what shows where its triangles are coplanar.
	either := k.Small
	for i := range either {
		either[i] |= k.Large[i]
	}
	for i := range either.All(n) {
		poly := &p.polygons[b.slot+b.kept]
		poly.draw, poly.triangle, poly.small = b.draw, b.first+int32(i), k.Small[i/64]>>(i%64)&1 != 0
		area := bounds{int16(k.Low[i]), int16(k.Low[i] >> 16), int16(k.High[i]), int16(k.High[i] >> 16)}
		nearest := k.Nearest[i]
		if poly.small {
			poly.setSmall(k, i)
		} else if area, nearest = p.setLarge(poly, k, i); area == nowhere {
			continue
		}
		if nearest > b.nearest {
			b.nearest = nearest
		}
		p.bounds[b.slot+b.kept], b.bounds = area, b.bounds.union(area)
		b.demand += int64(area.effort(d.Sifted))
		b.kept++
	}
}

func (p *polygon) setSmall(k *kernel.Projector, i int) {
	second := 1 + uint32(k.Area[i])>>31
	third := 3 - second
	p.turned = second == 2
	p.x[0], p.x[1], p.x[2], p.x[3] = k.X[0][i], k.X[second][i], k.X[third][i], k.X[0][i]
	p.y[0], p.y[1], p.y[2], p.y[3] = k.Y[0][i], k.Y[second][i], k.Y[third][i], k.Y[0][i]
	p.depth, p.depthX, p.depthY = k.Depth[i], k.DepthX[i], k.DepthY[i]
}

// setLarge gives nowhere for a triangle that does not show.
func (p *Pass) setLarge(poly *polygon, k *kernel.Projector, i int) (area bounds, nearest float32) {
	d := &p.draws[poly.draw]
	var t triangle
	t.project(d.Mesh, &d.Matrix, int(poly.triangle))
	if winding := t.winding(); winding == 0 || winding*float64(k.Culled) > 0 {
		return nowhere, 0
	}
	area, shows := poly.clip(&t, k, i, p.screen.Max)
	if !shows {
		return nowhere, 0
	}
	depth := t.depth()
	poly.depth = float32(depth.DX*float64(poly.x[0]) + depth.DY*float64(poly.y[0]) + depth.C)
	poly.depthX, poly.depthY = float32(depth.DX), float32(depth.DY)
	highest := 0.0
	for _, c := range t {
		highest = math.Max(highest, c.d/max(c.w, Near))
	}
	return area, float32(highest)
}

func (t *triangle) depth() Plane {
	var basis Basis
	t.basis(&basis, t.winding())
	return basis.Plane(t[0].d, t[1].d, t[2].d)
}
