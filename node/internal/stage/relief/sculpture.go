package relief

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"paranode/node/internal/edits"
	"paranode/world"
)

const (
	// MaxSculptedTiles is 4 km² at the usual size. With maxTouches, which counts a dab once for
	// each tile that it reaches, it bounds what a stranger's strokes take besides the tiles.
	MaxSculptedTiles = 1024
	maxTouches       = 4 * edits.MaxDabs
	// sculptedPerTick is the heights that dabs may move in one, in a few milliseconds.
	sculptedPerTick = 1 << 20
)

// Sculpture is the strokes that lie on a scene's terrain. The zero value has none.
type Sculpture struct {
	tiles []*sculpted
	// size is that of the tiles that it was planned for.
	size float64
	// stale says that the strokes have changed, and behind that some tile has yet to show them.
	stale, behind bool
}

// sculpted is a tile that strokes reach.
type sculpted struct {
	key     world.TileKey
	touches []touch
	// under is the scripts' tile, or nil for the plane. shown is the one that was put in its
	// place, or nil while there is none.
	under, shown *world.Tile
	// work is under with the first done of the touches, or nil.
	work *world.Tile
	done int
}

// touch is a dab with its stroke's settings.
type touch struct {
	edits.Dab
	brush         edits.Brush
	radius, level float64
}

// touchesOf files the dabs by tile, and reports whether all are within the limits.
func touchesOf(strokes []edits.Stroke, size float64) (byTile map[world.TileKey][]touch, all bool) {
	byTile, count := map[world.TileKey][]touch{}, 0
	tile := func(at float64) int64 { return int64(math.Floor(at / size)) }
	for _, s := range strokes {
		for _, d := range s.Dabs {
			for x := tile(d[0] - s.Radius); x <= tile(d[0]+s.Radius); x++ {
				for z := tile(d[1] - s.Radius); z <= tile(d[1]+s.Radius); z++ {
					key := world.TileKey{X: x, Z: z}
					if count++; count > maxTouches || len(byTile) == MaxSculptedTiles && byTile[key] == nil {
						return byTile, false
					}
					byTile[key] = append(byTile[key], touch{d, s.Brush, s.Radius, s.Level})
				}
			}
		}
	}
	return byTile, true
}

// Fits reports whether so many strokes would all be shown on tiles of a size.
func Fits(strokes []edits.Stroke, size float64) bool {
	_, all := touchesOf(strokes, size)
	return all
}

// Outdate says that the strokes have changed.
func (g *Sculpture) Outdate() { g.stale = true }

// Busy reports whether the scene has yet to show the strokes.
func (g *Sculpture) Busy() bool { return g.stale || g.behind }

// Tend does a tick's share of the work. Where the scene is paged, a missing tile is not the
// plane but unknown. It reports whether the strokes have just been found not to fit.
func (g *Sculpture) Tend(scene *world.Scene, strokes []edits.Stroke, paged bool) (overflowed bool) {
	if !g.stale && len(g.tiles) == 0 {
		return false
	}
	if g.stale || g.size != scene.TileSize() {
		overflowed = !g.plan(scene, strokes)
	}
	g.sculpt(scene, paged)
	return overflowed
}

// plan keeps the work on each tile whose touches have only been added to.
func (g *Sculpture) plan(scene *world.Scene, strokes []edits.Stroke) (fits bool) {
	size := scene.TileSize()
	byTile, fits := touchesOf(strokes, size)
	kept := map[world.TileKey]*sculpted{}
	for _, t := range g.tiles {
		touches := byTile[t.key]
		if touches == nil || size != g.size {
			t.lift(scene)
			continue
		}
		if kept[t.key] = t; len(touches) < t.done || !slices.Equal(touches[:t.done], t.touches[:t.done]) {
			t.work, t.done = nil, 0
		}
	}
	g.tiles, g.size, g.stale = nil, size, false
	for _, key := range slices.SortedFunc(maps.Keys(byTile), func(a, b world.TileKey) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) }) {
		t := cmp.Or(kept[key], &sculpted{key: key})
		t.touches, g.tiles = byTile[key], append(g.tiles, t)
	}
	return fits
}

// sculpt also notices tiles that scripts have changed.
func (g *Sculpture) sculpt(scene *world.Scene, paged bool) {
	budget := sculptedPerTick
	g.behind = false
	for _, t := range g.tiles {
		if t.notice(scene.Tile(t.key)); t.under == nil && paged {
			t.lift(scene) // it is not loaded
			continue
		}
		if t.shown != nil && t.work != nil && t.done == len(t.touches) {
			continue
		}
		if budget > 0 {
			budget = t.advance(g.size, budget)
		}
		switch {
		case t.work == nil || t.done < len(t.touches):
			g.behind = true
		case scene.SetTile(*t.work) == nil:
			t.shown = scene.Tile(t.key)
		default:
			t.work, t.done = nil, 0 // the scene is full, and this memory would be outside its count
		}
	}
}

// notice takes the tile that the scene has now.
func (t *sculpted) notice(now *world.Tile) {
	if now == cmp.Or(t.shown, t.under) {
		return
	}
	if now != nil && t.shown != nil && &now.Heights[0] == &t.shown.Heights[0] {
		// It is ours, with a texture that has arrived since.
		if t.shown = now; t.under != nil {
			under := *t.under
			under.Texture, t.under = now.Texture, &under
		}
	} else {
		if now == nil || t.under == nil || !slices.Equal(now.Heights, t.under.Heights) || !slices.Equal(now.Colors, t.under.Colors) {
			t.work, t.done = nil, 0
		}
		t.under, t.shown = now, nil
	}
	if t.work != nil {
		t.work.Texture, t.work.Repeat = now.Texture, now.Repeat
	}
}

// advance gives what is left of the budget.
func (t *sculpted) advance(size float64, budget int) int {
	if t.work == nil {
		t.work = refined(t.key, t.under, size)
		budget -= 4 * len(t.work.Heights)
	} else if t.done < len(t.touches) {
		t.work.Heights = slices.Clone(t.work.Heights) // snapshots may have them
		budget -= len(t.work.Heights)
	}
	for ; t.done < len(t.touches) && budget > 0; t.done++ {
		budget -= t.touches[t.done].press(t.work, size)
	}
	return budget
}

func (t *sculpted) lift(scene *world.Scene) {
	if t.notice(scene.Tile(t.key)); t.shown == nil {
		return
	}
	if t.shown = nil; t.under == nil {
		scene.RemoveTile(t.key)
	} else {
		_ = scene.SetTile(*t.under) // it is no larger
	}
}

// Lift leaves the terrain as scripts made it, until the next tick.
func (g *Sculpture) Lift(scene *world.Scene) {
	for _, t := range g.tiles {
		t.lift(scene)
		g.behind = true
	}
}
