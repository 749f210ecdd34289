package raster

import "paranode/world/render/internal/kernel"

// Anchor is the point of the screen that a surface is measured from.
type Anchor struct {
	Frame kernel.Frame
	// W is the surface's 1/W, and scale is one over that at the point.
	W           Plane
	x, y, scale float64
}

// Set puts the anchor at a point where inverseW is not zero.
func (a *Anchor) Set(inverseW Plane, x, y float64) {
	a.W, a.x, a.y, a.scale = inverseW, x, y, 1/(inverseW.DX*x+inverseW.DY*y+inverseW.C)
	a.Frame = kernel.Frame{X: float32(x - 0.5), Y: float32(y - 0.5), WX: float32(inverseW.DX * a.scale), WY: float32(inverseW.DY * a.scale)}
}

// Slopes is a number at an anchor, and how it changes from there: see kernel.Frame.
type Slopes struct {
	Value        float64
	Across, Down float32
}

// Measure takes a plane that is divided by W.
func (a *Anchor) Measure(p Plane) Slopes {
	value := (p.DX*a.x + p.DY*a.y + p.C) * a.scale
	return Slopes{value, float32((p.DX - value*a.W.DX) * a.scale), float32((p.DY - value*a.W.DY) * a.scale)}
}

// Triangle is one that a pixel shows.
type Triangle struct {
	// Tag is its draw's, and Index its own in the mesh.
	Tag, Index int
	Back       bool
	Anchor
	// B and C are the weights of its second and third corners.
	B, C Slopes
}

// Across interpolates values given at the corners.
func (t *Triangle) Across(a, b, c float32) Slopes {
	b, c = b-a, c-a
	return Slopes{float64(a) + t.B.Value*float64(b) + t.C.Value*float64(c), t.B.Across*b + t.C.Across*c, t.B.Down*b + t.C.Down*c}
}

// Triangle tells what a non-zero ID stands for, given a pixel that has it.
func (p *Pass) Triangle(id uint32, x, y int, t *Triangle) {
	poly := &p.polygons[id-1]
	d := &p.draws[poly.draw]
	t.Tag, t.Index = d.Tag, int(poly.triangle)
	if poly.small && !p.DepthOnly {
		t.Back = poly.turned == d.Mirrored
		t.setSmall(poly, d.Matrix[14])
		return
	}
	var corners triangle
	var basis Basis
	corners.project(d.Mesh, &d.Matrix, t.Index)
	winding := corners.winding()
	corners.basis(&basis, winding)
	t.Set(basis.Plane(1, 1, 1), float64(x)+0.5, float64(y)+0.5)
	t.B, t.C, t.Back = t.Measure(basis[1]), t.Measure(basis[2]), (winding > 0) != d.Mirrored
}

// setSmall needs no mesh, since a camera's depth is its constant D over W. The
// anchor is the first corner.
func (t *Triangle) setSmall(p *polygon, d float64) {
	second, third := 1, 2
	if p.turned {
		second, third = 2, 1
	}
	bx, by, cx, cy := p.x[second]-p.x[0], p.y[second]-p.y[0], p.x[third]-p.x[0], p.y[third]-p.y[0]
	scale := 1 / p.depth
	t.Frame = kernel.Frame{X: p.x[0] - 0.5, Y: p.y[0] - 0.5, WX: p.depthX * scale, WY: p.depthY * scale}
	perArea := float32(1 / (float64(bx)*float64(cy) - float64(by)*float64(cx)))
	b, c := (1+t.Frame.WX*bx+t.Frame.WY*by)*perArea, (1+t.Frame.WX*cx+t.Frame.WY*cy)*perArea
	t.B, t.C = Slopes{0, cy * b, -cx * b}, Slopes{0, -by * c, bx * c}

	t.x, t.y, t.scale = float64(p.x[0]), float64(p.y[0]), d*float64(scale)
	perD := 1 / d
	t.W.DX, t.W.DY = float64(p.depthX)*perD, float64(p.depthY)*perD
	t.W.C = float64(p.depth)*perD - t.W.DX*t.x - t.W.DY*t.y
}
