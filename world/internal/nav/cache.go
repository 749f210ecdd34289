package nav

import (
	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

type tileKey struct {
	corner vertex
	body   collide.Body
	// private is the serial of the search whose Avoid is here, or zero.
	private uint64
}

// tile is what has been worked out so far about a square of the lattice.
type tile struct {
	key tileKey
	// squares has the whole tile, then its 4 quarters, and so on down to those of
	// two cells.
	squares [(tileCells*tileCells - 1) / 3]square
	// first says where each vertex's spots are, counting from firstSpot.
	first [tileCells * tileCells]uint16
	spots []spot

	place quadtree.Place
	slot  int
	// used is the cache's age when it was last used, and user the search's serial.
	used int64
	user uint64
}

// The values of tile.first that are not places in its list.
const (
	unsettled = iota
	noSpots
	unloaded
	firstSpot
)

// cache holds the tiles. Its map is only for lookups: whatever has an order goes
// by the list or the tree.
type cache struct {
	byKey map[tileKey]*tile
	byUse []*tile
	index *quadtree.Tree[*tile]
	// recent saves most lookups.
	recent [16][16]*tile
	spare  []*tile
	found  []*tile
	spots  int
	hand   int
	age    int64
}

func newCache() cache {
	return cache{byKey: map[tileKey]*tile{}, index: quadtree.New(func(t *tile) *quadtree.Place { return &t.place })}
}

func (c *cache) recentAt(v vertex) **tile { return &c.recent[v.x>>tileLevel&15][v.z>>tileLevel&15] }

// add makes an empty tile that depends on what is within reach of a centre.
func (c *cache) add(key tileKey, centre geom.Vec2, reach float64) *tile {
	t := take(&c.spare)
	*t = tile{key: key, spots: t.spots[:0], slot: len(c.byUse)}
	c.byKey[key], c.byUse = t, append(c.byUse, t)
	c.index.Put(t, centre, geom.Vec2{X: reach, Z: reach})
	return t
}

func (c *cache) drop(t *tile) {
	last := len(c.byUse) - 1
	c.byUse[t.slot], c.byUse[last].slot = c.byUse[last], t.slot
	c.byUse[last], c.byUse = nil, c.byUse[:last]
	c.spots -= len(t.spots)
	c.index.Remove(t)
	delete(c.byKey, t.key)
	if recent := c.recentAt(t.key.corner); *recent == t {
		*recent = nil
	}
	if len(c.spare) < maxSpareTiles {
		c.spare = append(c.spare, t)
	}
}

// invalidate drops the tiles that depend on an area: those private to one
// search, or with zero all of them.
func (c *cache) invalidate(area geom.Rect, private uint64) {
	c.found, _ = c.index.Search(c.found[:0], area, len(c.byUse))
	for _, t := range c.found {
		if private == 0 || t.key.private == private {
			c.drop(t)
		}
	}
	clear(c.found)
}

// trim keeps to the limits. It is called between steps, when no tile is in hand.
func (c *cache) trim() {
	for len(c.byUse) > maxTiles || c.spots > maxSpots {
		c.hand = (c.hand + 1) % len(c.byUse)
		c.drop(c.byUse[c.hand])
	}
}

func (c *cache) sweep() {
	c.age++
	if len(c.byUse) == 0 {
		c.spare = nil
	}
	for i := len(c.byUse) - 1; i >= 0; i-- {
		if t := c.byUse[i]; c.age-t.used > maxAge {
			c.drop(t)
		}
	}
}
