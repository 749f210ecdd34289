package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/render/internal/terrain"
)

// land is the ground of a frame: the tiles of its layers, and the plane.
type land struct {
	fields []field
	estate estate
	// plane says that the ground is y = 0 where no field has a tile.
	plane bool
	// lowest is as far down as a shadow can fall, less the eye.
	lowest float64
}

// A field is the terrain of one layer.
type field struct {
	layer int
	size  float64
	// eye is in the layer's own coordinates, as is floor, the plane's height.
	eye   mgl64.Vec3
	floor float32
	tiles []*world.Tile
	index map[[2]int64]*world.Tile
}

// reset lists the sound tiles of the layers, up to maxTiles.
func (l *land) reset(layers []Layer, eye mgl64.Vec3) {
	for _, f := range l.fields {
		clear(f.tiles)
		clear(f.index)
	}
	l.fields, l.plane, l.lowest = l.fields[:0], true, -eye[1]
	if l.estate.reset(layers, eye); l.estate.divided() {
		l.plane = slices.Contains(l.estate.planes, true)
	}
	room := maxTiles
	for i, layer := range layers {
		if layer.Snapshot == nil {
			continue
		}
		ground := &layer.Snapshot.Ground
		l.plane = l.plane && (l.estate.divided() || hasPlane(layer.Snapshot))
		if len(ground.Tiles) == 0 || !(ground.TileSize >= minTileSize && ground.TileSize+layer.Origin.Len() < maxCoordinate) {
			continue
		}
		f := l.addField()
		f.layer, f.size, f.eye, f.floor = i, ground.TileSize, eye.Sub(layer.Origin), float32(-layer.Origin[1])
		for _, t := range ground.Tiles {
			if room == 0 || !terrain.Sound(t) || f.index[[2]int64{t.X, t.Z}] != nil {
				continue
			}
			if c := f.corner(t); l.estate.foreign(i, lot{[2]float64{c[0], c[2]}, [2]float64{c[0] + f.size, c[2] + f.size}}) {
				continue
			}
			room--
			f.tiles, f.index[[2]int64{t.X, t.Z}] = append(f.tiles, t), t
			if low := float64(t.Low) - f.eye[1]; low < l.lowest {
				l.lowest = low
			}
		}
	}
}

// addField reuses the memory of an earlier frame's.
func (l *land) addField() *field {
	if len(l.fields) == cap(l.fields) {
		l.fields = append(l.fields, field{})
	} else {
		l.fields = l.fields[:len(l.fields)+1]
	}
	f := &l.fields[len(l.fields)-1]
	if f.tiles = f.tiles[:0]; f.index == nil {
		f.index = map[[2]int64]*world.Tile{}
	}
	return f
}

// clearance is about how far the eye is above the ground, or zero if there is none.
func (l *land) clearance(eye mgl64.Vec3) float64 {
	for i := range l.fields {
		f := &l.fields[i]
		x, z := math.Floor(f.eye[0]/f.size), math.Floor(f.eye[2]/f.size)
		if t := f.index[[2]int64{int64(x), int64(z)}]; t != nil {
			nearest := func(share float64) int { return int(saturate(share)*float64(t.Cells) + 0.5) }
			return f.eye[1] - float64(t.Heights[nearest(f.eye[2]/f.size-z)*(t.Cells+1)+nearest(f.eye[0]/f.size-x)])
		}
	}
	if l.plane {
		return eye[1]
	}
	return 0
}

// corner is where a tile's samples are counted from, less the eye.
func (f *field) corner(t *world.Tile) mgl64.Vec3 {
	return mgl64.Vec3{float64(t.X) * f.size, 0, float64(t.Z) * f.size}.Sub(f.eye)
}

func (f *field) site(t *world.Tile, walled bool) terrain.Site {
	s := terrain.Site{Tile: t, Size: f.size, Walled: walled, Floor: f.floor}
	for i, side := range terrain.Sides {
		s.Neighbours[i] = f.index[[2]int64{t.X + side[0], t.Z + side[1]}]
	}
	return s
}

// covers reports whether the plane is absent at a point, given by its X and Z less
// the eye, and for how many steps at least that stays so, up to limit.
func (l *land) covers(point, step [2]float64, limit int) (covered bool, steps int) {
	owner := -1
	if e := &l.estate; e.divided() {
		if owner, limit = e.owner(point[0], point[1]), e.run(point, step, limit); owner < 0 || !e.planes[owner] {
			return true, limit
		}
	}
	for i := range l.fields {
		f := &l.fields[i]
		if owner >= 0 && f.layer != owner {
			continue
		}
		var at [2]int64
		for axis := range at {
			p := (point[axis] + f.eye[2*axis]) / f.size
			whole := math.Floor(p)
			left := p - whole
			if at[axis] = int64(whole); step[axis] > 0 {
				left = 1 - left
			}
			if n := left * f.size / math.Abs(step[axis]); n < float64(limit) {
				limit = int(n) + 1
			}
		}
		if f.index[at] != nil {
			return true, limit
		}
	}
	return false, limit
}
