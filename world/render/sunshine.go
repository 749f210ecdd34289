package render

// shadowStretch is how many pixels of a row are looked up in the map together.
// Perspective is exact at both its ends, and straight between them.
const shadowStretch = 16

// A spot is a point as the shadow map knows it.
type spot struct{ column, row, height float32 }

func (s *surface) spotAt(x, y int) spot {
	at, z := &s.inShadowMap, 1/s.mapping.W.At(x, y)
	return spot{float32(at[0].At(x, y) * z), float32(at[1].At(x, y) * z), float32(at[2].At(x, y) * z)}
}

// inside reports whether the map has all the texels that the filter reads.
func (p spot) inside() bool {
	return p.column > 1 && p.column < shadowSide-1 && p.row > 1 && p.row < shadowSide-1
}

// inset is the texels from the spot to the map's edge, and negative outside it.
func (p spot) inset() float32 {
	const middle = shadowSide / 2
	return middle - max(p.column-middle, middle-p.column, p.row-middle, middle-p.row)
}

// sunshine sets the share of the sun that reaches each pixel of a run.
func (s *shadows) sunshine(run []float32, x, y int, f *surface) {
	fill(run, 1)
	for len(run) > 0 && (!s.near.empty || !s.far.empty) {
		n := min(len(run), shadowStretch)
		first, last := f.spotAt(x, y), f.spotAt(x+n-1, y)
		s.near.darken(run[:n], first, last, 1, 1)
		if !s.far.empty {
			// The far map takes over as the near one fades.
			a, b := 1-first.inset()/shadowFade, 1-last.inset()/shadowFade
			if a > 0 || b > 0 {
				s.far.darken(run[:n], s.toFar(first, f.farLift), s.toFar(last, f.farLift), a, b)
			}
		}
		run, x = run[n:], x+n
	}
}

// toFar takes a spot from the near map to the far one.
func (s *shadows) toFar(p spot, lift float32) spot {
	scale := s.near.texel / s.far.texel
	move := func(v float32, row int) float32 {
		return float32((float64(v)-s.near.matrix.At(row, 3))*scale + s.far.matrix.At(row, 3))
	}
	return spot{move(p.column, 0), move(p.row, 1), p.height + lift}
}

// darken takes the shadow along a line from a run. Its weight goes from a to b,
// and is kept within 0 to 1.
func (m *shadowMap) darken(run []float32, first, last spot, a, b float32) {
	if m.empty || first.beyond(last) || m.clearBetween(first, last) {
		return
	}
	k := 1 / float32(max(len(run)-1, 1))
	step := spot{k * (last.column - first.column), k * (last.row - first.row), k * (last.height - first.height)}
	for i, p := 0, first; i < len(run); i++ {
		blocked := m.filter(p)
		if a < 1 || b < 1 {
			blocked *= float32(saturate(float64(a + (b-a)*k*float32(i))))
		}
		run[i] -= blocked
		p = spot{p.column + step.column, p.row + step.row, p.height + step.height}
	}
}

// beyond reports whether two spots are past the same edge of the map.
func (p spot) beyond(q spot) bool {
	return p.column < 0 && q.column < 0 || p.row < 0 && q.row < 0 ||
		p.column > shadowSide && q.column > shadowSide || p.row > shadowSide && q.row > shadowSide
}

// clearBetween reports whether the peaks show that nothing shades a line.
func (m *shadowMap) clearBetween(a, b spot) bool {
	if !a.inside() || !b.inside() {
		return false
	}
	blocks := func(a, b float32) (first, last int) {
		return (min(int(a), int(b)) - 1) / shadowBlock, (max(int(a), int(b)) + 1) / shadowBlock
	}
	left, right := blocks(a.column, b.column)
	top, bottom := blocks(a.row, b.row)
	if (right-left)*(bottom-top) > shadowStretch {
		return false // looking would cost more than filtering
	}
	lowest := min(a.height, b.height)
	for row := top; row <= bottom; row++ {
		for _, peak := range m.peaks[row][left : right+1] {
			if peak > lowest {
				return false
			}
		}
	}
	return true
}

// filter returns the shadowed share of a square two texels wide.
func (m *shadowMap) filter(p spot) float32 {
	if !p.inside() {
		return 0
	}
	left, top := int(p.column)-1, int(p.row)-1
	texels := (*[2*shadowSide + 3]float32)(m.heights[top*shadowSide+left:])
	across, down := p.column-float32(left+1), p.row-float32(top+1)
	line := func(a, b, c float32) (blocked float32) {
		if a > p.height {
			blocked = 1 - across
		}
		if b > p.height {
			blocked++
		}
		if c > p.height {
			blocked += across
		}
		return blocked
	}
	blocked := line(texels[0], texels[1], texels[2])*(1-down) +
		line(texels[shadowSide], texels[shadowSide+1], texels[shadowSide+2]) +
		line(texels[2*shadowSide], texels[2*shadowSide+1], texels[2*shadowSide+2])*down
	inset := min(left, top, shadowSide-left, shadowSide-top, shadowFade)
	return blocked * float32(inset) * (1.0 / (4 * shadowFade))
}
