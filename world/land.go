package world

import (
	"errors"
	"fmt"
	"slices"

	"paranode/assets/model"
	"paranode/world/internal/geom"
	"paranode/world/internal/paging"
	"paranode/world/internal/terrain"
)

// DefaultTileSize is a tile's side, in metres, until a scene sets its own.
const DefaultTileSize = 64

var (
	errTilesInUse   = errors.New("the size of tiles cannot change while there are any, or paging is on")
	errTooManyTiles = fmt.Errorf("a scene can have at most %d tiles of terrain", maxTiles)
)

// TileKey counts tiles from the one whose corner is the origin.
type TileKey struct{ X, Z int64 }

// Tile is a square of terrain. It is never changed, and snapshots share it.
type Tile struct {
	// X and Z count tiles: its corner is at X and Z times the tile size.
	X, Z int64
	// Heights has Cells+1 rows of Cells+1 samples. A row runs along +X, and the
	// rows follow along +Z. Each cell is two flat triangles, which meet on the
	// diagonal from its corner of least X and Z.
	Cells   int
	Heights []float32
	// Low and High are the least and greatest of Heights.
	Low, High float32
	// Colors is empty, or an sRGB colour for each of Heights.
	Colors [][3]uint8
	// Texture, if not nil, covers the tile Repeat times each way.
	Texture *model.Texture
	Repeat  float64
}

func (t *Tile) weigh() int64 {
	if t == nil {
		return 0
	}
	return tileBytes + roomIn(t.Heights) + roomIn(t.Colors)
}

func (t *Tile) grid() *terrain.Grid {
	return &terrain.Grid{Cells: t.Cells, Heights: t.Heights, High: t.High}
}

// land is a scene's terrain, and the paging of it.
type land struct {
	field terrain.Field
	tiles map[TileKey]*Tile
	book  paging.Book
	// sight is how far round the camera tiles are paged in.
	sight float64
	// stale says that snapshots must list the tiles anew.
	stale bool
	// untouched says that no step has run since paging was set.
	untouched bool
}

func newLand() land {
	return land{field: terrain.Field{TileSize: DefaultTileSize, Tiles: map[terrain.Key]*terrain.Grid{}}, tiles: map[TileKey]*Tile{}}
}

// TileSize is a tile's side in metres.
func (s *Scene) TileSize() float64 { return s.land.field.TileSize }

// SetTileSize fails once there is terrain or paging.
func (s *Scene) SetTileSize(size float64) error {
	if size != s.TileSize() && !s.land.field.Level() {
		return errTilesInUse
	}
	s.land.field.TileSize = size
	return nil
}

// Tile is nil where there is none.
func (s *Scene) Tile(key TileKey) *Tile { return s.land.tiles[key] }

// SetTile adds or replaces terrain. It works out Low and High, and keeps the lists.
func (s *Scene) SetTile(t Tile) error {
	old := s.land.tiles[TileKey{t.X, t.Z}]
	if old == nil && len(s.land.tiles) >= maxTiles {
		return errTooManyTiles
	}
	if more := t.weigh() - old.weigh(); more > 0 && more > s.options.Memory-s.bytes {
		return ErrNoRoom
	}
	t.Low, t.High = slices.Min(t.Heights), slices.Max(t.Heights)
	s.putTile(&t)
	return nil
}

func (s *Scene) putTile(t *Tile) {
	l, key := &s.land, TileKey{t.X, t.Z}
	s.bytes += t.weigh() - l.tiles[key].weigh()
	l.tiles[key], l.field.Tiles[terrain.Key(key)] = t, t.grid()
	s.groundChanged(l.field.Area(terrain.Key(key)))
}

// RemoveTile leaves the plane there, or unknown ground if paging is on.
func (s *Scene) RemoveTile(key TileKey) {
	if l := &s.land; l.tiles[key] != nil {
		s.bytes -= l.tiles[key].weigh()
		delete(l.tiles, key)
		delete(l.field.Tiles, terrain.Key(key))
		s.groundChanged(l.field.Area(terrain.Key(key)))
	}
}

func (s *Scene) groundChanged(area geom.Rect) {
	s.land.stale, s.unsettled = true, true
	s.changes++
	s.planner.Invalidate(area)
	s.upset(area)
}

// GroundAt is the height of the terrain, or of the plane. It is not known in a
// tile that paging has not loaded.
func (s *Scene) GroundAt(x, z float64) (height float64, known bool) {
	view := s.land.field.From(geom.Vec2{X: x, Z: z})
	facet := view.At(geom.Vec2{})
	return facet.Height, !facet.Unknown
}
