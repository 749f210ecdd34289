// Package terrain is the shape of the ground: square tiles of heights, and the
// plane y = 0 or nothing known where there is none. It answers what is under a
// point, along a stride and along a ray, and knows nothing of objects or of
// how tiles come and go.
package terrain

import (
	"math"

	"paranode/world/internal/geom"
)

// Key counts tiles from the one whose corner is the origin.
type Key struct{ X, Z int64 }

// Grid is a tile's Cells+1 rows of Cells+1 heights. A row runs along +X. Each
// cell is two triangles, which meet on the diagonal from its least corner.
type Grid struct {
	Cells   int
	Heights []float32
	// High is the greatest of Heights.
	High float32
}

// Field is all the ground. Its zero value is the plane, once it has a TileSize.
type Field struct {
	TileSize float64
	// Paged says that the ground is unknown where there is no tile.
	Paged bool
	Tiles map[Key]*Grid
}

// Level reports whether all the ground is the plane.
func (f *Field) Level() bool { return !f.Paged && len(f.Tiles) == 0 }

// KeyAt is the tile that a point is in.
func (f *Field) KeyAt(p geom.Vec2) Key {
	return Key{int64(math.Floor(p.X / f.TileSize)), int64(math.Floor(p.Z / f.TileSize))}
}

// Area is what a tile covers.
func (f *Field) Area(k Key) geom.Rect {
	corner := geom.Vec2{X: float64(k.X), Z: float64(k.Z)}.Mul(f.TileSize)
	return geom.Rect{Min: corner, Max: corner.Add(geom.Vec2{X: f.TileSize, Z: f.TileSize})}
}

// View is a field seen from an origin, so that its answers are as exact far out
// as at home. It lasts until the field changes.
type View struct {
	field *Field
	// The origin, as a tile and an offset within it.
	home   Key
	offset geom.Vec2
	// The tile last looked at.
	key    Key
	grid   *Grid
	looked bool
	level  bool
}

// From is the view whose points are offsets from origin.
func (f *Field) From(origin geom.Vec2) View {
	if f.Level() {
		return View{field: f, level: true}
	}
	home := f.KeyAt(origin)
	return View{field: f, home: home, offset: origin.Sub(f.Area(home).Min)}
}

// Facet is the flat piece of ground at a point.
type Facet struct {
	Height float64
	// Slope is the rise for a metre along each axis.
	Slope geom.Vec2
	// Unknown says that the tile has not been loaded. The rest is then level 0.
	Unknown bool

	// The point within its cell, from 0 to 1, and the cell's side.
	within geom.Vec2
	side   float64
	// whole says that the cell is one facet, not two.
	whole bool
}

// At is the ground under a point.
func (v *View) At(p geom.Vec2) Facet {
	if v.level {
		return Facet{}
	}
	grid, p := v.tile(p)
	size := v.field.TileSize
	if grid == nil {
		return Facet{Unknown: v.field.Paged, within: geom.Vec2{X: p.X / size, Z: p.Z / size}, side: size, whole: true}
	}
	f := Facet{side: size / float64(grid.Cells)}
	x, z := p.X/f.side, p.Z/f.side
	column, row := min(int(x), grid.Cells-1), min(int(z), grid.Cells-1)
	f.within = geom.Vec2{X: x - float64(column), Z: z - float64(row)}
	near, far := grid.Heights[row*(grid.Cells+1)+column:], grid.Heights[(row+1)*(grid.Cells+1)+column:]
	rise := geom.Vec2{X: float64(far[1]) - float64(far[0]), Z: float64(far[0]) - float64(near[0])}
	if f.within.X >= f.within.Z {
		rise = geom.Vec2{X: float64(near[1]) - float64(near[0]), Z: float64(far[1]) - float64(near[1])}
	}
	f.Height, f.Slope = float64(near[0])+rise.Dot(f.within), geom.Vec2{X: rise.X / f.side, Z: rise.Z / f.side}
	return f
}

// tile gives the grid under a point, if there is one, and the point within it.
func (v *View) tile(p geom.Vec2) (*Grid, geom.Vec2) {
	p = p.Add(v.offset)
	away := v.field.KeyAt(p)
	if key := (Key{v.home.X + away.X, v.home.Z + away.Z}); !v.looked || key != v.key {
		v.key, v.grid, v.looked = key, v.field.Tiles[key], true
	}
	p = p.Sub(v.field.Area(away).Min)
	return v.grid, geom.Vec2{X: max(0, p.X), Z: max(0, p.Z)}
}

// Level reports whether all the ground is the plane.
func (v *View) Level() bool { return v.level }
