package kernel

// Projector puts a batch of triangles on the screen.
type Projector struct {
	Corners [Batch][3]uint32
	// X and Y are each corner's, to a subpixel.
	X, Y, W [3][Batch]float32
	// Low and High are the ends of its pixels, with the row in the upper half.
	Low, High [Batch]int32
	Area      [Batch]int32
	// Depth is that at the first corner, and Nearest the greatest.
	Depth, DepthX, DepthY, Nearest [Batch]float32
	exactX, exactY, depths         [3][Batch]float32
	// Small marks the triangles that show and are wholly done. Large marks those
	// that may show, but are too big or too near for their depths to be known.
	Small, Large Marks

	// View gives X, Y, D and W, as package raster defines them.
	View      [4]Linear
	Positions [][3]float32
	// Width and Height are the screen's.
	Width, Height float32
	// Culled is the sign of the area of what is not drawn, or zero. It is positive
	// for corners that run clockwise.
	Culled float32
}

//widen:kernel
func (k *Projector) project(i int) {
	corners := &k.Corners[i]
	for c := range 3 {
		p := &k.Positions[corners[c]]
		point := Vec{p[0], p[1], p[2]}
		w := k.View[3].at(point)
		scale := 1 / w
		x, y := k.View[0].at(point)*scale, k.View[1].at(point)*scale
		k.exactX[c][i], k.exactY[c][i], k.depths[c][i], k.W[c][i] = x, y, k.View[2].at(point)*scale, w
		k.X[c][i], k.Y[c][i] = snap(x), snap(y)
	}
}

func snap(v float32) float32 { return floor(v*Subpixels+0.5) * (1.0 / Subpixels) }

//widen:kernel
func (k *Projector) outline(i int) {
	x, y, w := corners(&k.X, i), corners(&k.Y, i), corners(&k.W, i)
	left, right := firstPixel(x.least(), k.Width), firstPixel(x.greatest(), k.Width)
	top, bottom := firstPixel(y.least(), k.Height), firstPixel(y.greatest(), k.Height)
	k.Low[i], k.High[i] = left|top<<16, right|bottom<<16

	// The sum is what catches NaN, which least and greatest may pass over.
	sum := x.Plus(y)
	ahead := w.least() >= Near && Abs(sum.X+sum.Y+sum.Z) < 1e30
	small := ahead && greater(x.greatest()-x.least(), y.greatest()-y.least()) <= smallSide
	covers := left < right && top < bottom
	area := subpixels(x.Y-x.X)*subpixels(y.Z-y.X) - subpixels(y.Y-y.X)*subpixels(x.Z-x.X)
	k.Area[i] = area
	k.Small.set(i, small && covers && area != 0 && float32(area)*k.Culled <= 0)
	k.Large.set(i, !small && (covers || !ahead) && w.greatest() >= Near)
}

// slope finds the plane of depths. Surfaces that are coplanar stay so only by their
// exact corners, but the plane of a sliver must fit the pixels that it was given.
//
//widen:kernel
func (k *Projector) slope(i int) {
	x, y, d := corners(&k.exactX, i), corners(&k.exactY, i), corners(&k.depths, i)
	area := (x.Y-x.X)*(y.Z-y.X) - (y.Y-y.X)*(x.Z-x.X)
	if given := float32(k.Area[i]) * (1.0 / (Subpixels * Subpixels)); Abs(area-given) > Abs(given)*0.25 {
		x, y, area = corners(&k.X, i), corners(&k.Y, i), given
	}
	scale := 1 / area
	across := ((d.Y-d.X)*(y.Z-y.X) - (d.Z-d.X)*(y.Y-y.X)) * scale
	down := ((d.Z-d.X)*(x.Y-x.X) - (d.Y-d.X)*(x.Z-x.X)) * scale
	k.DepthX[i], k.DepthY[i], k.Nearest[i] = across, down, d.greatest()
	k.Depth[i] = d.X + (across*(k.X[0][i]-x.X) + down*(k.Y[0][i]-y.X))
}

// corners holds a number for each of the three.
func corners(all *[3][Batch]float32, i int) Vec { return Vec{all[0][i], all[1][i], all[2][i]} }

func (a Vec) least() float32    { return lesser(lesser(a.X, a.Y), a.Z) }
func (a Vec) greatest() float32 { return greater(greater(a.X, a.Y), a.Z) }

func subpixels(v float32) int32 { return int32(v * Subpixels) }

// firstPixel is the first, up to end, whose centre is at or after v.
func firstPixel(v, end float32) int32 { return 0 - int32(floor(0.5-lesser(greater(v, 0), end))) }
