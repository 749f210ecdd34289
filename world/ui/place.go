package ui

import (
	"image"
	"math"
)

// Anchor says what a Place's numbers are measured from, along each axis.
type Anchor struct{ Across, Down Hold }

// Hold is how an offset and a size put an object within its parent.
type Hold uint8

// The holds. Start is the left or the top.
const (
	FromStart  Hold = iota // its start is at the offset from the parent's start
	FromMiddle             // its start is at the offset from the parent's middle
	FromEnd                // its start is at the offset from the parent's end
	Centred                // its middle is at the offset from the parent's middle
	AtEnd                  // its end is at the offset from the parent's end
	BeforeEnd              // its end is the offset short of the parent's end
	Stretched              // the offset and the size are its two margins
)

// Place is where an object is, in units.
type Place struct {
	Anchor
	X, Y, Width, Height int
}

func (h Hold) span(low, high, offset, size int) (start, end int) {
	if h == Stretched {
		return low + offset, max(low+offset, high-size)
	}
	size = max(size, 0)
	middle := (low + high) >> 1
	start = [...]int{
		FromStart: low + offset, FromMiddle: middle + offset, FromEnd: high + offset,
		Centred: middle - size/2 + offset, AtEnd: high - size + offset, BeforeEnd: high - size - offset,
	}[h]
	return start, start + size
}

func (p Place) within(parent image.Rectangle) (box image.Rectangle) {
	box.Min.X, box.Max.X = p.Across.span(parent.Min.X, parent.Max.X, p.X, p.Width)
	box.Min.Y, box.Max.Y = p.Down.span(parent.Min.Y, parent.Max.Y, p.Y, p.Height)
	return box
}

// tamed is a display that is safe to lay out on.
func (d Display) tamed() Display {
	if !(d.Scale > 0) {
		d.Scale = 1
	}
	return Display{min(max(d.Width, 1), maxSide), min(max(d.Height, 1), maxSide), min(max(d.Scale, minScale), maxScale)}
}

// Units is the least size in units that covers the picture.
func (d Display) Units() image.Point {
	return image.Pt(int(math.Ceil(float64(d.Width)/d.Scale)), int(math.Ceil(float64(d.Height)/d.Scale)))
}

// Unit is the one that a point lies in. NaN is far outside.
func (d Display) Unit(p Point) image.Point {
	along := func(v float64) int {
		if !(v > -maxSide) {
			v = -maxSide
		}
		return int(math.Floor(min(v, 2*maxSide) / d.Scale))
	}
	return image.Pt(along(p.X), along(p.Y))
}

func (d Display) pixels(units int) int { return int(math.Round(float64(units) * d.Scale)) }

// pixelBox rounds each edge by itself, so that boxes that touch still do.
func (d Display) pixelBox(r image.Rectangle) image.Rectangle {
	return image.Rectangle{image.Pt(d.pixels(r.Min.X), d.pixels(r.Min.Y)), image.Pt(d.pixels(r.Max.X), d.pixels(r.Max.Y))}
}
