package stage

import (
	"errors"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/relief"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

var errAwaited = errors.New("the size of tiles cannot change while any is waiting for its height map")

var paraTerrain = api{
	"SetTileSize": action(call.setTileSize),
	"GetTileSize": func(c call) int {
		c.settleTileSize()
		return c.numbers(c.scene.TileSize())
	},
	"SetTile":  action(func(c call) { c.setTiles(c.tileAt(1), 3) }),
	"SetTiles": action(func(c call) { c.setTiles(c.tilesAt(1), 5) }),
	"RemoveTile": action(func(c call) {
		key := c.tileAt(1).first
		c.set(tileSettingOf(key.X, key.Z), func() { c.removeTile(key) })
	}),
	"SetPager":       action(call.setPager),
	"GetTileObjects": call.getTileObjects,
	"GetHeight": func(c call) int {
		if height, known := c.groundSeen(c.arg(1, "x").number(valid.Coordinates), c.arg(2, "z").number(valid.Coordinates)); known {
			return c.numbers(height)
		}
		return c.results(lua.LNil)
	},
}

// cover is a rectangle of tiles.
type cover struct {
	first         world.TileKey
	columns, rows int64
	size          float64
}

func (r cover) count() int64 { return r.columns * r.rows }

func (r cover) key(n int64) world.TileKey {
	return world.TileKey{X: r.first.X + n%r.columns, Z: r.first.Z + n/r.columns}
}

// at is the coordinate of a sample.
func (r cover) at(tile int64, sample, cells int) float64 {
	return relief.At(tile, sample, cells, r.size)
}

// message describes the first tile.
func (r cover) message(event string) []npl.Field {
	return []npl.Field{
		textField("event", event), numberField("i", float64(r.first.X)), numberField("j", float64(r.first.Z)),
		numberField("x", r.at(r.first.X, 0, 1)), numberField("z", r.at(r.first.Z, 0, 1)), numberField("size", r.size),
	}
}

// lastTile is the number of the one at the edge of space.
func (s *Stage) lastTile() float64 { return math.Floor(world.MaxCoordinate / s.scene.TileSize()) }

// tileAt reads (i, j).
func (c call) tileAt(n int) cover {
	c.settleTileSize()
	numbers := valid.Span{-c.lastTile(), c.lastTile()}
	return cover{world.TileKey{X: c.arg(n, "i").whole(numbers), Z: c.arg(n+1, "j").whole(numbers)}, 1, 1, c.scene.TileSize()}
}

// tilesAt reads (i, j, columns, rows).
func (c call) tilesAt(n int) cover {
	r := c.tileAt(n)
	r.columns = c.arg(n+2, "columns").whole(valid.Span{1, min(maxCover, c.lastTile()+1-float64(r.first.X))})
	r.rows = c.arg(n+3, "rows").whole(valid.Span{1, min(maxCover, c.lastTile()+1-float64(r.first.Z))})
	if r.count() > maxCover {
		c.fail("columns times rows must be at most %d, not %d", maxCover, r.count())
	}
	return r
}

func (c call) setTileSize() {
	size := c.arg(1, "size").number(valid.Span{world.MinTileSize, world.MaxTileSize})
	c.set(settingOf(tileSizeSetting, ""), func() {
		if c.plans.reloading {
			c.must(c.resizeTiles(size))
			return
		}
		c.edits.ground.Lift(c.scene)
		if _, tiles := c.scene.Counts(); tiles == 0 && len(c.land.plots) > 0 && size != c.scene.TileSize() {
			c.must(errAwaited)
		}
		c.must(c.scene.SetTileSize(size))
	})
}

// setTiles takes (source, options) from argument n.
func (c call) setTiles(r cover, n int) {
	source, names := c.arg(n, "source"), []string{"cells", "texture", "repeats", "onready"}
	kind := source.value.Type()
	if kind == lua.LTString {
		names = append(names, "low", "high", "area")
	} else if kind != lua.LTFunction && (kind != lua.LTTable || r.count() > 1) {
		source.mustBe("a function, a picture's path or, for one tile, a list of heights")
	}
	options := c.arg(n+1, "options").options(names...)
	p := &patch{cover: r, cells: source.cells(options.field("cells"))}
	if p.samples() > maxSamples {
		c.fail("columns, rows and options.cells make %d heights: one call can set %d", p.samples(), maxSamples)
	}
	p.repeats = options.field("repeats").numberOr(1, valid.Span{1.0 / maxRepeats, maxRepeats})
	texture := options.field("texture").asset(gallery.Texture)
	c.group.Charge(c.L, createCost*r.count()+itemCost*p.samples(), 0)

	var tiles []world.Tile
	var picture string
	switch kind {
	case lua.LTString:
		picture, p.relief = source.path(), options.relief(r)
	case lua.LTTable:
		tiles = []world.Tile{source.listed(p)}
	default:
		tiles = source.computed(p)
	}
	p.ready = options.field("onready").handler()
	c.layAround(p, tiles, picture, texture)
}

// cells reads how many a source has along a tile's side. A list's length says.
func (a argument) cells(given argument) int {
	cells := defaultCells
	if !given.absent() {
		cells = int(given.whole(valid.Span{1, world.MaxCells}))
	}
	if a.value.Type() != lua.LTTable {
		return cells
	}
	length := a.length((world.MaxCells + 1) * (world.MaxCells + 1))
	if given.absent() {
		cells = max(1, int(math.Sqrt(float64(length)))-1)
	}
	if length != (cells+1)*(cells+1) {
		a.fail("%s has %d heights: a tile of %d cells takes %d rows of %[4]d", a.label, length, cells, cells+1)
	}
	return cells
}
