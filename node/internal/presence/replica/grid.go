package replica

import "math"

// cellSize is the metres of a square of the grid.
const cellSize = 32

type square struct{ x, z int64 }

func squareAt(p vec, size float64) square {
	return square{int64(math.Floor(p[0] / size)), int64(math.Floor(p[2] / size))}
}

// span gives the least and the greatest level distance from a point to a square.
func (s square) span(p vec, size float64) (least, most float64) {
	x := math.Abs(float64((float64(s.x)+0.5)*size) - p[0])
	z := math.Abs(float64((float64(s.z)+0.5)*size) - p[2])
	half := float64(size / 2)
	return level(max(x-half, 0), max(z-half, 0)), level(x+half, z+half)
}

func level(x, z float64) float64 { return math.Sqrt(float64(x*x) + float64(z*z)) }

// cell has the entities in a square, and the tick at which they last changed.
type cell struct {
	square
	index    int
	entities []*entity
	changed  int64
}

// grid finds the entities that this member tells others of.
type grid struct {
	bySquare map[square]*cell
	cells    []*cell
	changed  int64
}

func (g *grid) touch(c *cell, tick int64) { c.changed, g.changed = tick, tick }

func (g *grid) place(e *entity, tick int64) {
	if s := squareAt(e.motion.Position, cellSize); e.cell == nil || e.cell.square != s {
		g.remove(e, tick)
		c := g.bySquare[s]
		if c == nil {
			if g.bySquare == nil {
				g.bySquare = map[square]*cell{}
			}
			c = &cell{square: s, index: len(g.cells)}
			g.bySquare[s], g.cells = c, append(g.cells, c)
		}
		e.cell, e.inCell, c.entities = c, len(c.entities), append(c.entities, e)
	}
	g.touch(e.cell, tick)
}

func (g *grid) remove(e *entity, tick int64) {
	c := e.cell
	if c == nil {
		return
	}
	g.touch(c, tick)
	n := len(c.entities) - 1
	c.entities[e.inCell], c.entities[n].inCell = c.entities[n], e.inCell
	if c.entities[n], c.entities, e.cell = nil, c.entities[:n], nil; n == 0 {
		n = len(g.cells) - 1
		g.cells[c.index], g.cells[n].index = g.cells[n], c.index
		g.cells[n], g.cells = nil, g.cells[:n]
		delete(g.bySquare, c.square)
	}
}

// around visits the cells that come within a distance of a point, by whichever is
// fewer: the squares there, or the cells that there are.
func (g *grid) around(p vec, distance float64, visit func(*cell)) {
	try := func(c *cell) {
		if c != nil {
			if least, _ := c.span(p, cellSize); least <= distance {
				visit(c)
			}
		}
	}
	if across := float64(2*distance/cellSize) + 2; across*across > float64(len(g.cells)) {
		for _, c := range g.cells {
			try(c)
		}
		return
	}
	reach := vec{distance, 0, distance}
	from, to := squareAt(p.Sub(reach), cellSize), squareAt(p.Add(reach), cellSize)
	for x := from.x; x <= to.x; x++ {
		for z := from.z; z <= to.z; z++ {
			try(g.bySquare[square{x, z}])
		}
	}
}
