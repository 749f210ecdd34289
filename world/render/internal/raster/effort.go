package raster

import (
	"math"
	"slices"
)

// Order puts the batches from front to back, and bounds the effort of filling,
// which is counted in pixels written. If the whole pass may take more than total,
// each tile leaves out the triangles that come after it has spent share.
func (p *Pass) Order(total int64, share int) {
	p.keys, p.order = p.keys[:0], p.order[:0]
	for i := range p.batches {
		if b := &p.batches[i]; b.kept > 0 {
			// Floats that are not negative sort as their bits do.
			p.keys = append(p.keys, uint64(^math.Float32bits(b.nearest))<<32|uint64(i))
			total -= b.demand
		}
	}
	slices.Sort(p.keys)
	for _, key := range p.keys {
		p.order = append(p.order, p.batches[uint32(key)].bounds)
	}
	if p.effort = math.MaxInt; total < 0 {
		p.effort = share
	}
}

// effort estimates that of a polygon that fills its bounds.
func (b bounds) effort(sifted bool) int {
	width, height := int(b.x1-b.x0), int(b.y1-b.y0)
	if width <= speckSide && height <= speckSide {
		return 0
	}
	effort := polygonEffort + height*(rowEffort+width)
	if sifted {
		effort *= 1 + siftEffort
	}
	return effort
}
