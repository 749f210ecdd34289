package stage

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/relief"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// blank is one of the patch's tiles, with its heights yet to be filled in.
func (p *patch) blank(key world.TileKey) world.Tile {
	return world.Tile{X: key.X, Z: key.Z, Cells: p.cells, Heights: make([]float32, (p.cells+1)*(p.cells+1)), Repeat: p.repeats}
}

// where is the place of one of a tile's heights.
func (p *patch) where(key world.TileKey, i int) (x, z float64) {
	return p.at(key.X, i%(p.cells+1), p.cells), p.at(key.Z, i/(p.cells+1), p.cells)
}

// listed reads a tile from a list of heights.
func (a argument) listed(p *patch) world.Tile {
	tile, list := p.blank(p.first), a.table()
	for i := range tile.Heights {
		// Only a doubtful item is worth naming.
		height, ok := a.group.Field(list, lua.LNumber(i+1)).(lua.LNumber)
		if !ok || !valid.Heights.Holds(float64(height)) {
			height = lua.LNumber(a.item(i + 1).number(valid.Heights))
		}
		tile.Heights[i] = float32(height)
	}
	return tile
}

// computed makes tiles from a function.
func (a argument) computed(p *patch) []world.Tile {
	// Each level of such calls would hold tiles that no budget counts.
	if a.land.sampling {
		a.fail("%s cannot be a function in a call from another such function", a.label)
	}
	a.land.sampling = true
	defer func() { a.land.sampling = false }()
	tiles := make([]world.Tile, 0, p.count())
	for n := range p.count() {
		tile := p.blank(p.key(n))
		for i := range tile.Heights {
			x, z := p.where(p.key(n), i)
			a.sample(&tile, i, x, z)
		}
		tiles = append(tiles, tile)
	}
	if a.scene.TileSize() != p.size {
		a.fail("%s changed the size of tiles: set that first", a.label)
	}
	return tiles
}

var sampleNames = [...]string{"height", "r", "g", "b"}

// sample asks the function for one of a tile's heights, and perhaps its colour.
func (a argument) sample(tile *world.Tile, i int, x, z float64) {
	a.group.Charge(a.L, callCost, 0)
	top := a.L.GetTop()
	a.results(a.value, lua.LNumber(x), lua.LNumber(z))
	a.L.Call(2, len(sampleNames)) // npl's Call gives only one result
	result := func(n int, s valid.Span) float64 {
		if v, ok := a.L.Get(top + 1 + n).(lua.LNumber); ok && s.Holds(float64(v)) {
			return float64(v)
		}
		a.group.Charge(a.L, formatCost, 0)
		return a.arg(top+1+n, fmt.Sprintf("the %s that %s(%.14g, %.14g) returns", sampleNames[n], a.label, x, z)).number(s)
	}
	if tile.Heights[i] = float32(result(0, valid.Heights)); a.L.Get(top+2) != lua.LNil {
		if tile.Colors == nil {
			tile.Colors = slices.Repeat([][3]uint8{{255, 255, 255}}, len(tile.Heights))
		}
		for part := range tile.Colors[i] {
			tile.Colors[i][part] = uint8(math.Round(255 * min(max(result(1+part, valid.Coordinates), 0), 1)))
		}
	}
	a.L.Pop(len(sampleNames))
}

// relief reads options. The picture spans the tiles unless they give an area.
func (a argument) relief(r cover) relief.Map {
	made := relief.Map{
		Low: a.field("low").numberOr(0, valid.Heights), High: a.field("high").numberOr(defaultHigh, valid.Heights),
		X: r.at(r.first.X, 0, 1), Z: r.at(r.first.Z, 0, 1), Width: r.at(r.columns, 0, 1), Depth: r.at(r.rows, 0, 1),
	}
	if area := a.field("area").options("x", "z", "width", "depth"); !area.absent() {
		sides := valid.Span{1, world.MaxCoordinate}
		made.X, made.Z = area.field("x").numberOr(0, valid.Coordinates), area.field("z").numberOr(0, valid.Coordinates)
		made.Width, made.Depth = area.field("width").number(sides), area.field("depth").number(sides)
	}
	return made
}

// drawn makes a tile from the patch's picture, if it has one.
func (p *patch) drawn(key world.TileKey) world.Tile {
	tile := p.blank(key)
	p.relief.Lay(&tile, p.size, p.picture)
	return tile
}
