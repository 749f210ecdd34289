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

// sunshine sets the share of the sun that reaches each pixel of a run.
func (m *shadowMap) sunshine(run []float32, x, y int, s *surface) {
	for len(run) > 0 {
		n := min(len(run), shadowStretch)
		first, last := s.spotAt(x, y), s.spotAt(x+n-1, y)
		if m.clearBetween(first, last) {
			fill(run[:n], 1)
		} else {
			k := 1 / float32(max(n-1, 1))
			step := spot{k * (last.column - first.column), k * (last.row - first.row), k * (last.height - first.height)}
			for i, p := 0, first; i < n; i++ {
				run[i] = m.filter(p)
				p = spot{p.column + step.column, p.row + step.row, p.height + step.height}
			}
		}
		run, x = run[n:], x+n
	}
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

// filter returns the unshadowed share of a square two texels wide.
func (m *shadowMap) filter(p spot) float32 {
	if !p.inside() {
		return 1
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
	return 1 - blocked*float32(inset)*(1.0/(4*shadowFade))
}
