package canvas

import (
	"image"
	"image/color"
	"math"
)

// cornerCost is how many plain pixels take as long as one in a corner.
const cornerCost = 6

// Plate is a box with round corners and a border inside its edge.
type Plate struct {
	Box               image.Rectangle
	Radius, Thickness int
	Fill, Border      color.NRGBA
}

// Plate draws one.
func (c *Canvas) Plate(p Plate, clip image.Rectangle) {
	box, fill, border := c.claim(p.Box, clip), pixelOf(p.Fill), pixelOf(p.Border)
	half := min(p.Box.Dx(), p.Box.Dy()) / 2
	radius, thickness := min(p.Radius, half), min(p.Thickness, half)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		// depth is how far the row is from the nearer of the top and the bottom.
		depth, middle, ends := min(y-p.Box.Min.Y, p.Box.Max.Y-1-y), fill, thickness
		if depth < thickness {
			middle = border
		}
		if depth < radius {
			ends = max(radius, thickness)
		}
		left := min(max(p.Box.Min.X+ends, box.Min.X), box.Max.X)
		right := min(max(p.Box.Max.X-ends, left), box.Max.X)
		middle.fill(c.row(y, left, right))
		for _, end := range [...][2]int{{box.Min.X, left}, {right, box.Max.X}} {
			if depth >= radius {
				border.fill(c.row(y, end[0], end[1]))
				continue
			}
			c.Area -= cornerCost * (end[1] - end[0])
			for x := end[0]; x < end[1]; x++ {
				dx, dy := float64(radius-min(x-p.Box.Min.X, p.Box.Max.X-1-x))-0.5, float64(radius-depth)-0.5
				inside := float64(radius) - math.Sqrt(dx*dx+dy*dy)
				outer, inner := Cover(inside), Cover(inside-float64(thickness))
				(fill.times(inner) + border.times(outer-inner)).over(c.row(y, x, x+1))
			}
		}
	}
}

// Cover is the alpha of a pixel whose centre is so far inside an edge.
func Cover(inside float64) uint8 { return uint8(255 * min(max(inside+0.5, 0), 1)) }
