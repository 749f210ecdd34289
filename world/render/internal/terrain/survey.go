package terrain

import (
	"github.com/go-gl/mathgl/mgl64"
)

// Survey is what can be known of a patch without making its mesh.
type Survey struct {
	// Low and High bound the surface, at this level and all finer ones. Bottom
	// and Top take in the walls and the steps down to the neighbours as well.
	Low, High, Bottom, Top float32
	// Error is how far above or below the tile's own surface the patch's is.
	Error float32
	// rises holds the least and the greatest rise per metre, along X and along Z.
	rises  [2][2]float32
	walled bool
}

// Casts is false if all of the patch faces the sun, and so shades nothing.
func (s *Survey) Casts(toSun mgl64.Vec3) bool {
	rise := 0.0
	for axis, r := range s.rises {
		rise += max(float64(r[0])*toSun[2*axis], float64(r[1])*toSun[2*axis])
	}
	return s.walled || rise > toSun[1]
}

// Survey measures the patch.
func (p *Patch) Survey() Survey {
	first := height(p.Tile, p.First[0], p.First[1])
	s, last := Survey{Low: first, High: first}, p.Last()
	step := (max(last[0]-p.First[0], last[1]-p.First[1]) + surveySide - 1) / surveySide
	if step > 1 {
		s.Low, s.High = p.Tile.Low, p.Tile.High
	}
	for row := range p.cells(1) {
		for column := range p.cells(0) {
			p.surveyCell(&s, column, row, step)
		}
	}
	bounds := p.Bounds(s.Low, s.High)
	bounds.Error, bounds.rises = s.Error, s.rises
	return bounds
}

// Bounds is the survey of a surface between two heights, as far as that can be
// told without reading its samples.
func (p *Patch) Bounds(low, high float32) Survey {
	s := Survey{Low: low, High: high, Bottom: low, Top: high}
	for side, neighbour := range p.Neighbours {
		if p.walled(side) {
			s.Bottom, s.Top, s.walled = min(s.Bottom, p.Floor), max(s.Top, p.Floor), true
		} else if neighbour != nil && p.borders(side) {
			s.Bottom = min(s.Bottom, neighbour.Low)
		}
	}
	return s
}

// surveyCell reads every step-th sample within a cell, and all on the patch's
// sides, since the skirts must be known to cover the error there.
func (p *Patch) surveyCell(s *Survey, column, row, step int) {
	t, last := p.Tile, p.Last()
	x0, z0 := p.sample(column, row)
	x1, z1 := p.sample(column+1, row+1)
	a, b, c, d := height(t, x0, z0), height(t, x1, z0), height(t, x0, z1), height(t, x1, z1)
	perX, perZ := 1/float32(x1-x0), 1/float32(z1-z0)
	// The rise per sample along X and Z, on each side of the diagonal.
	rises := [2][2]float32{{(b - a) * perX, (d - b) * perZ}, {(d - c) * perX, (c - a) * perZ}}
	for _, rise := range rises {
		for axis, perSample := range rise {
			perMetre, r := perSample*float32(t.Cells)/float32(p.Size), &s.rises[axis]
			r[0], r[1] = min(r[0], perMetre), max(r[1], perMetre)
		}
	}
	for z := z0; z <= z1; z++ {
		across := step
		if z == p.First[1] || z == last[1] {
			across = 1
		} else if step > 1 && z%step != 0 {
			across = x1 - x0
		}
		for x := x0; ; x = min(x+across, x1) {
			h, rise := height(t, x, z), &rises[0]
			if (x-x0)*(z1-z0) < (z-z0)*(x1-x0) {
				rise = &rises[1]
			}
			s.note(h, h-a-rise[0]*float32(x-x0)-rise[1]*float32(z-z0))
			if x == x1 {
				break
			}
		}
	}
}

// note compares by hand: min and max are slower, and would spread a NaN.
func (s *Survey) note(height, miss float32) {
	if height < s.Low {
		s.Low = height
	}
	if height > s.High {
		s.High = height
	}
	if miss*miss > s.Error*s.Error {
		s.Error = max(miss, -miss)
	}
}
