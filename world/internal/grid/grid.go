package grid

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// finestCell is a few characters wide, so that a walker's search covers at
// most four cells of a level and it seldom changes cell.
const finestCell = 4.0

// Grid is a set of circles, each carrying a T. The zero value is empty.
type Grid[T any] struct {
	levels []map[cell][]entry[T]
}

// Place is where a grid keeps an item. It must not be copied while in use.
// The zero value is nowhere.
type Place struct {
	cell  cell
	index int32
	level int16
	used  bool
}

type cell struct{ x, y int64 }

type entry[T any] struct {
	item   T
	place  *Place
	centre mgl64.Vec2
	radius float64
}

func width(level int) float64 { return math.Ldexp(finestCell, level) }

func cellAt(x, y, width float64) cell {
	return cell{int64(math.Floor(x / width)), int64(math.Floor(y / width))}
}

// Put adds an item, or moves the one that has this place.
func (g *Grid[T]) Put(place *Place, item T, centre mgl64.Vec2, radius float64) {
	_, level := math.Frexp(2 * radius / finestCell)
	level = max(level, 0)
	at := cellAt(centre.X(), centre.Y(), width(level))
	e := entry[T]{item, place, centre, radius}
	if place.used && int(place.level) == level && place.cell == at {
		g.levels[level][at][place.index] = e
		return
	}
	g.Remove(place)
	for len(g.levels) <= level {
		g.levels = append(g.levels, map[cell][]entry[T]{})
	}
	entries := g.levels[level][at]
	*place = Place{cell: at, index: int32(len(entries)), level: int16(level), used: true}
	g.levels[level][at] = append(entries, e)
}

// Remove takes out the item that has this place, if any has.
func (g *Grid[T]) Remove(place *Place) {
	if !place.used {
		return
	}
	cells := g.levels[place.level]
	entries := cells[place.cell]
	last := len(entries) - 1
	entries[last].place.index = place.index
	entries[place.index], entries[last] = entries[last], entry[T]{}
	if last == 0 {
		delete(cells, place.cell)
	} else {
		cells[place.cell] = entries[:last]
	}
	*place = Place{}
}

// Near appends the items whose circles touch the given one, in no set order.
func (g *Grid[T]) Near(found []T, centre mgl64.Vec2, radius float64) []T {
	for level, cells := range g.levels {
		if len(cells) == 0 {
			continue
		}
		w := width(level)
		reach := radius + w/2
		if across := 2*reach/w + 1; across*across > float64(len(cells)) {
			// The search covers more cells than are in use.
			for _, entries := range cells {
				found = touching(found, entries, centre, radius)
			}
			continue
		}
		low := cellAt(centre.X()-reach, centre.Y()-reach, w)
		high := cellAt(centre.X()+reach, centre.Y()+reach, w)
		for x := low.x; x <= high.x; x++ {
			for y := low.y; y <= high.y; y++ {
				found = touching(found, cells[cell{x, y}], centre, radius)
			}
		}
	}
	return found
}

func touching[T any](found []T, entries []entry[T], centre mgl64.Vec2, radius float64) []T {
	// A touch of slack keeps rounding from losing a circle that just touches.
	const slack = 1 + 1e-12
	for i := range entries {
		e := &entries[i]
		if reach := radius + e.radius; e.centre.Sub(centre).LenSqr() <= reach*reach*slack {
			found = append(found, e.item)
		}
	}
	return found
}
