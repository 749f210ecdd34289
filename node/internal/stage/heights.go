package stage

import (
	"fmt"
	"image"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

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
		if !ok || !heights.holds(float64(height)) {
			height = lua.LNumber(a.item(i + 1).number(heights))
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
	result := func(n int, s span) float64 {
		if v, ok := a.L.Get(top + 1 + n).(lua.LNumber); ok && s.holds(float64(v)) {
			return float64(v)
		}
		a.group.Charge(a.L, formatCost, 0)
		return a.arg(top+1+n, fmt.Sprintf("the %s that %s(%.14g, %.14g) returns", sampleNames[n], a.label, x, z)).number(s)
	}
	if tile.Heights[i] = float32(result(0, heights)); a.L.Get(top+2) != lua.LNil {
		if tile.Colors == nil {
			tile.Colors = slices.Repeat([][3]uint8{{255, 255, 255}}, len(tile.Heights))
		}
		for part := range tile.Colors[i] {
			tile.Colors[i][part] = uint8(math.Round(255 * min(max(result(1+part, coordinates), 0), 1)))
		}
	}
	a.L.Pop(len(sampleNames))
}

// relief says how a picture lies on the land.
type relief struct {
	// low and high are the heights of black and of white.
	low, high float64
	// The centres of its corner pixels are at the corners of this rectangle.
	x, z, width, depth float64
}

// relief reads options. The picture spans the tiles unless they give an area.
func (a argument) relief(r cover) relief {
	made := relief{
		low: a.field("low").numberOr(0, heights), high: a.field("high").numberOr(defaultHigh, heights),
		x: r.at(r.first.X, 0, 1), z: r.at(r.first.Z, 0, 1), width: r.at(r.columns, 0, 1), depth: r.at(r.rows, 0, 1),
	}
	if area := a.field("area").options("x", "z", "width", "depth"); !area.absent() {
		sides := span{1, world.MaxCoordinate}
		made.x, made.z = area.field("x").numberOr(0, coordinates), area.field("z").numberOr(0, coordinates)
		made.width, made.depth = area.field("width").number(sides), area.field("depth").number(sides)
	}
	return made
}

// drawn makes a tile from the patch's picture. With none it is level, at low.
func (p *patch) drawn(key world.TileKey) world.Tile {
	tile, r := p.blank(key), p.relief
	for i := range tile.Heights {
		var share float64
		if p.picture != nil {
			x, z := p.where(key, i)
			share = brightness(p.picture, (x-r.x)/r.width, (z-r.z)/r.depth)
		}
		tile.Heights[i] = float32(blend(r.low, r.high, share))
	}
	return tile
}

// brightness is from 0 to 1, at shares of the way across and down a picture.
// Beyond an edge it is that of the edge.
func brightness(img *image.Gray16, across, down float64) float64 {
	left, right, u := between(across, img.Rect.Dx())
	upper, lower, v := between(down, img.Rect.Dy())
	pixel := func(x, y int) float64 { return float64(img.Gray16At(img.Rect.Min.X+x, img.Rect.Min.Y+y).Y) }
	return blend(blend(pixel(left, upper), pixel(right, upper), u), blend(pixel(left, lower), pixel(right, lower), u), v) / math.MaxUint16
}

// between gives the pixels on either side of a place, and how far it is past the first.
func between(share float64, pixels int) (before, after int, past float64) {
	place := float64(min(max(share, 0), 1) * float64(pixels-1))
	before = int(place)
	return before, min(before+1, pixels-1), place - float64(before)
}

func blend(from, to, share float64) float64 { return from + float64((to-from)*share) }
