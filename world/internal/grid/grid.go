package grid

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// finestCell is a few characters wide, so that a walker's search covers at
// most four cells of a level and it seldom changes cell.
const finestCell = 4.0

const (
	// A list or a map that is down to one sparse-th of its room is made anew, or
	// a crowd on the move would leave its size behind wherever it has been.
	sparse = 4
	// cellWork is how many circles are tested in the time of finding one cell.
	cellWork = 6
)

// Grid is a set of circles, each carrying a T. The zero value is empty.
type Grid[T any] struct {
	levels []layer[T]
}

// A layer is the cells of one width, and the most that its map has held.
type layer[T any] struct {
	cells map[cell][]entry[T]
	peak  int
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
		g.levels[level].cells[at][place.index] = e
		return
	}
	g.Remove(place)
	for len(g.levels) <= level {
		g.levels = append(g.levels, layer[T]{cells: map[cell][]entry[T]{}})
	}
	l := &g.levels[level]
	entries := l.cells[at]
	*place = Place{cell: at, index: int32(len(entries)), level: int16(level), used: true}
	l.cells[at] = append(entries, e)
	l.peak = max(l.peak, len(l.cells))
}

// Remove takes out the item that has this place, if any has.
func (g *Grid[T]) Remove(place *Place) {
	if !place.used {
		return
	}
	l := &g.levels[place.level]
	entries := l.cells[place.cell]
	last := len(entries) - 1
	entries[last].place.index = place.index
	entries[place.index], entries[last] = entries[last], entry[T]{}
	switch {
	case last == 0:
		delete(l.cells, place.cell)
	case last*sparse <= cap(entries):
		l.cells[place.cell] = slices.Clone(entries[:last])
	default:
		l.cells[place.cell] = entries[:last]
	}
	if (len(l.cells)+sparse)*sparse < l.peak {
		l.cells, l.peak = maps.Collect(maps.All(l.cells)), len(l.cells)
	}
	*place = Place{}
}

// Near appends the items whose circles touch the given one, in no set order.
// Its work is in tests of a circle, and is the same for the same set.
func (g *Grid[T]) Near(found []T, centre mgl64.Vec2, radius float64) (_ []T, work int) {
	search := func(entries []entry[T]) {
		found = touching(found, entries, centre, radius)
		work += cellWork + len(entries)
	}
	for level := range g.levels {
		cells := g.levels[level].cells
		if len(cells) == 0 {
			continue
		}
		w := width(level)
		reach := radius + w/2
		if across := 2*reach/w + 1; across*across > float64(len(cells)) {
			// The search covers more cells than are in use.
			for _, entries := range cells {
				search(entries)
			}
			continue
		}
		low := cellAt(centre.X()-reach, centre.Y()-reach, w)
		high := cellAt(centre.X()+reach, centre.Y()+reach, w)
		for x := low.x; x <= high.x; x++ {
			for y := low.y; y <= high.y; y++ {
				search(cells[cell{x, y}])
			}
		}
	}
	return found, work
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
