package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"paranode/world"
)

const tileSize = 64

// A relief gives the height of the ground at each X and Z.
type relief func(x, z float64) float64

func level(y float64) relief { return func(_, _ float64) float64 { return y } }

// bumps are from -1 to 1, and about 4096/cells metres across.
func bumps(x, z float64, cells int) float64 {
	return 2*noise(x/4096, z/4096, cells) - 1
}

func hills(x, z float64) float64 { return 22*bumps(x, z, 23) + 7*bumps(z, x, 67) + bumps(x, z, 251) }

func mountain(x, z float64) float64 {
	peak := math.Exp(-((x-230)*(x-230) + (z-60)*(z-60)) / (110 * 110))
	return hills(x, z)/2 + peak*(190-40*math.Abs(bumps(x, z, 83))-12*math.Abs(bumps(z, x, 211))+2*bumps(x, z, 701))
}

func (r relief) tile(x, z int64, cells int) *world.Tile {
	t := &world.Tile{X: x, Z: z, Cells: cells}
	for i := range (cells + 1) * (cells + 1) {
		across, down := float64(i%(cells+1))/float64(cells), float64(i/(cells+1))/float64(cells)
		t.Heights = append(t.Heights, float32(r((float64(x)+across)*tileSize, (float64(z)+down)*tileSize)))
	}
	t.Low, t.High = slices.Min(t.Heights), slices.Max(t.Heights)
	return t
}

// tiles reach that many each way from the origin.
func (r relief) tiles(reach int64, cells int) (tiles []*world.Tile) {
	for i := range 4 * reach * reach {
		tiles = append(tiles, r.tile(i%(2*reach)-reach, i/(2*reach)-reach, cells))
	}
	return tiles
}

func landscape(camera world.Camera, tiles []*world.Tile, objects ...world.Visible) Frame {
	f := frame(camera, objects...)
	f.Layers[0].Snapshot.Ground = world.Ground{TileSize: tileSize, Tiles: tiles}
	return f
}

// stroll follows a figure over paged ground.
func stroll(r relief, sight float64) Frame {
	at := vec{0, r(0, 0), 0}
	camera := world.Camera{Eye: at.Add(vec{-7, 4, 0.25}), LookAt: at.Add(vec{0, 3, 0}), FieldOfView: 1}
	return paged(landscape(camera, r.tiles(int64(math.Ceil(sight/tileSize)), 32), visible(builtin("biped"), at)), sight)
}

// painted gives every sample of the tiles one colour.
func painted(c color.RGBA, tiles ...*world.Tile) []*world.Tile {
	for _, t := range tiles {
		t.Colors = slices.Repeat([][3]uint8{{c.R, c.G, c.B}}, len(t.Heights))
	}
	return tiles
}

func paged(f Frame, sight float64) Frame {
	f.Layers[0].Snapshot.Ground.Paged, f.Layers[0].Snapshot.Sight = true, sight
	return f
}

// rug is a level square of one unlit colour.
func rug(c color.RGBA, size float64, at vec) world.Visible {
	o := visible(meshModel(builtin("plane").Parts[0].Mesh, unlit(c)), at)
	o.Scale = vec{size, 1, size}
	return o
}

// overhead looks down on a point from a height above it.
func overhead(at vec, height float64) world.Camera {
	return world.Camera{Eye: at.Add(vec{0, height, 0}), LookAt: at, FieldOfView: math.Pi / 2}
}

// count is the number of pixels that are about one colour.
func count(img *image.RGBA, c color.RGBA, tolerance uint8) (n int) {
	for p := range side * side {
		if near(img.RGBAAt(p%side, p/side), c, tolerance) {
			n++
		}
	}
	return n
}

func wantSame(t *testing.T, what string, a, b Frame) {
	t.Helper()
	if area := changed(shoot(a), shoot(b)); !area.Empty() {
		t.Errorf("%s: the pictures differ in %v", what, area)
	}
}
