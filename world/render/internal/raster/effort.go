package raster

import "math"

// Ration bounds the effort of filling, which is counted in pixels written. If
// the whole pass may take more than total, each tile leaves out the triangles
// that come after it has spent share.
func (p *Pass) Ration(total int64, share int) {
	for i := range p.batches {
		total -= p.batches[i].demand
	}
	if p.effort = math.MaxInt; total < 0 {
		p.effort = share
	}
}

func (b bounds) speck() bool { return b.x1-b.x0 <= speckSide && b.y1-b.y0 <= speckSide }

// demand estimates the effort of a polygon that fills its bounds.
func (b bounds) demand(cutout bool) int64 {
	if b.speck() {
		return 0
	}
	width, height := int64(b.x1-b.x0), int64(b.y1-b.y0)
	effort := polygonEffort + height*(rowEffort*(1+width/TileSide)+width)
	if cutout {
		effort *= 1 + cutoutEffort
	}
	return effort
}
