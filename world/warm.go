package world

import "math"

// warmBatch actors, with all that they point to, fit in the nearest cache.
const warmBatch = 32

// warm reads a little of each record that a pass will want of the actors. A
// crowd's records do not fit in a core's cache, and a pass would wait for them one
// after another. These short loops wait for many at once, as a prefetch
// instruction would if Go had one.
func (s *Scene) warm(actors []*actor) {
	var sum uint64
	for _, a := range actors {
		sum += uint64(len(a.orders)+len(a.near)+int(a.idle)+int(a.jostled)) + math.Float64bits(a.rise+a.covered.Min.X)
	}
	for _, a := range actors {
		if o := a.o; o != nil {
			sum += math.Float64bits(o.position.X + o.rotation.W + o.rotation.V.Z + o.scale.X)
		}
		if len(a.orders) > 0 {
			sum += uint64(a.orders[0].kind)
		}
		if a.corner < len(a.route) {
			sum += math.Float64bits(a.route[a.corner].X)
		}
		if len(a.cover) > 0 {
			sum += math.Float64bits(a.cover[0].area.Min.X)
		}
	}
	for _, a := range actors {
		if a.o != nil {
			sum += uint64(a.o.more.weight)
			if senses := a.o.more.senses; senses != nil && len(senses.perceived) > 0 && senses.perceived[0] == a.o {
				sum++
			}
		}
	}
	s.warmth += sum // or the compiler would drop the reads
}
