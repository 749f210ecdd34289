package render

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"paranode/assets/model"
	"paranode/world"
)

func crags(x, z float64) float64 { return hills(x, z) + 3*bumps(x, z, 601) + bumps(z, x, 1999) }

func TestNearTheEyeTerrainIsExactlyItsTriangles(t *testing.T) {
	for _, cells := range []int{1, 7, 32, 100} {
		tile, sheet := relief(crags).tile(0, 0, cells), &model.Mesh{}
		row := uint32(cells + 1)
		for i := range row * row {
			x, z, spacing := i%row, i/row, tileSize/float32(cells)
			sheet.Positions = append(sheet.Positions, [3]float32{float32(x) * spacing, tile.Heights[i], float32(z) * spacing})
			if x > 0 && z > 0 {
				sheet.Indices = append(sheet.Indices, i-row-1, i-1, i, i-row-1, i, i-row)
			}
		}
		camera := overhead(vec{30, crags(30, 30), 30}, 14)
		for lift, want := range map[float64]int{0.005: side * side, 0: side * side, -0.005: 0} {
			img := shoot(landscape(camera, []*world.Tile{tile}, visible(meshModel(sheet, unlit(red)), vec{0, lift, 0})))
			if got := count(img, red, 3); got != want {
				t.Errorf("%d cells: a copy %v m higher shows in %d pixels, want %d", cells, lift, got, want)
			}
		}
	}
}

// The ground is black and all that is under it is red.
func TestNoCracksBetweenTilesOfAnyDetail(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var tiles []*world.Tile
	for i := range int64(144) {
		tiles = append(tiles, relief(crags).tile(i%12-6, i/12-6, []int{1, 2, 5, 32, 32, 47, 64, 256}[random.IntN(8)]))
	}
	painted(black, tiles...)
	for i := range 40 {
		eye := vec{100*random.Float64() - 50, 45 + 40*random.Float64(), 100*random.Float64() - 50}
		turn := 2 * math.Pi * random.Float64()
		camera := world.Camera{Eye: eye, LookAt: eye.Add(vec{math.Cos(turn), -1.1, math.Sin(turn)}), FieldOfView: 0.8}
		if n := count(shoot(paged(landscape(camera, tiles, rug(red, 2000, vec{0, -40, 0})), 0)), black, 20); n != side*side {
			t.Errorf("view %d: %d pixels are not ground", i, side*side-n)
		}
	}
}

func TestColoursAndTexturesLieTheRightWayRound(t *testing.T) {
	colored, pictured, twice := level(5).tile(0, 0, 1), level(5).tile(0, 0, 8), level(5).tile(0, 0, 8)
	colored.Colors = [][3]uint8{{200, 0, 0}, {0, 200, 0}, {0, 0, 200}, {0, 0, 0}}
	pictured.Texture = textured(color.RGBA{200, 0, 0, 255}, color.RGBA{0, 200, 0, 255}, color.RGBA{0, 0, 200, 255}, black).Texture
	twice.Texture, twice.Repeat = pictured.Texture, 2
	for i, c := range []struct {
		tile *world.Tile
		far  int
	}{{colored, 199}, {pictured, 199}, {twice, 75}} {
		img := shoot(landscape(overhead(vec{32, 5, 32}, 32), []*world.Tile{c.tile}))
		for at, want := range map[image.Point]color.RGBA{{0, 0}: {200, 0, 0, 255}, {c.far, 0}: {0, 200, 0, 255}, {0, c.far}: {0, 0, 200, 255}, {c.far, c.far}: black} {
			if got := img.RGBAAt(at.X, at.Y); !near(got, want, 22) {
				t.Errorf("tile %d is %v at %v, want %v", i, got, at, want)
			}
		}
	}
}

func TestGroundIsGrassWhereLevelAndRockWhereSteep(t *testing.T) {
	tiled, plane := shoot(landscape(above, level(0).tiles(1, 32))), shoot(frame(above))
	for p := range side * side {
		// The edges of triangles are smoothed, which blurs the blades a little.
		if a, b := tiled.RGBAAt(p%side, p/side), plane.RGBAAt(p%side, p/side); !near(a, b, 10) {
			t.Fatalf("level tiles are %v where the plane is %v", a, b)
		}
	}
	cliff := relief(func(x, _ float64) float64 { return 2 * x })
	if c := shoot(landscape(overhead(vec{}, 20), cliff.tiles(1, 32))).RGBAAt(100, 100); c.G > c.R+5 || c.R > c.B+40 {
		t.Errorf("a cliff is %v", c)
	}
}

func TestThePlaneGivesWayToTilesAndWallsJoinThem(t *testing.T) {
	middle := vec{32, 0, 32}
	for _, y := range []float64{-40, 0, 20} {
		tiles := painted(black, level(y).tile(0, 0, 4))
		// The rim at y = 0 spans the middle half of the picture.
		img, half := shoot(landscape(overhead(middle, 64), tiles)), 3200/(64-y)
		if got := math.Sqrt(float64(count(img, black, 12))) / 2; math.Abs(got-half) > 1 {
			t.Errorf("at y = %v it reaches %v pixels from the middle, want %v", y, got, half)
		}
		if n := count(img, color.RGBA{0xd8, 0xe6, 0xee, 255}, 50); n > 0 {
			t.Errorf("at y = %v the haze shows in %d pixels", y, n)
		}
	}
	for _, y := range []float64{-20, 20} {
		camera := world.Camera{Eye: vec{-20, 5, 32}, LookAt: vec{0, 10, 32}}
		if y < 0 {
			camera.Eye[1], camera.LookAt = 30, vec{64, -10, 32}
		}
		if c := shoot(landscape(camera, painted(black, level(y).tile(0, 0, 4)))).RGBAAt(100, 100); c.R < c.G || c.R < 60 || c.R > 190 {
			t.Errorf("the wall of a tile at y = %v is %v", y, c)
		}
	}
}

func TestPagedGroundHasNoPlane(t *testing.T) {
	img := shoot(paged(frame(above, rug(red, 2, vec{0, -5, 0})), 0))
	wantPixel(t, img, 100, 100, red)
	wantPixel(t, img, 20, 20, color.RGBA{0xd8, 0xe6, 0xee, 255})
}

func TestTerrainLooksTheSameTenThousandKilometresAway(t *testing.T) {
	away := vec{1e7, 0, -1e7}
	scene := func() Frame {
		f := stroll(mountain, 400)
		f.Camera = world.Camera{Eye: vec{-7.25, 30, 0.5}, LookAt: vec{8, 28, 4}, FieldOfView: 1.5}
		f.Layers[0].Snapshot.Ground.Paged = false
		f.Layers[0].Snapshot.Ground.Tiles = f.Layers[0].Snapshot.Ground.Tiles[90:]
		return f
	}
	want, byOrigin, byPosition := shoot(scene()), scene(), scene()
	byOrigin.Layers[0].Origin = away
	for _, tile := range byPosition.Layers[0].Snapshot.Ground.Tiles {
		tile.X, tile.Z = tile.X+1e7/tileSize, tile.Z-1e7/tileSize
	}
	for o := range byPosition.Layers[0].Snapshot.Objects() {
		o.Position = o.Position.Add(away)
	}
	for i, f := range []Frame{byOrigin, byPosition} {
		f.Camera.Eye, f.Camera.LookAt = f.Camera.Eye.Add(away), f.Camera.LookAt.Add(away)
		if !bytes.Equal(want.Pix, shoot(f).Pix) {
			t.Errorf("picture %d differs", i)
		}
	}
}

func TestAnyAmountOfTerrainFitsItsTrianglesAndIsWhole(t *testing.T) {
	spikes := painted(black, relief(func(x, z float64) float64 { return 30 * bumps(x, z, 4001) }).tile(0, 0, 256))[0]
	var tiles []*world.Tile
	for i := range int64(4096) {
		tile := *spikes
		tile.X, tile.Z = i%64-32, i/64-32
		tiles = append(tiles, &tile)
	}
	img := shoot(paged(landscape(overhead(vec{}, 400), tiles), 0))
	triangles := 0
	for _, p := range shared.patches {
		triangles += p.Triangles()
	}
	if n := count(img, black, 60); triangles > maxTerrainTriangles || n != side*side {
		t.Errorf("%d triangles cover %d pixels", triangles, n)
	}
}

func TestMeshesAreMadeOnceAndOnlyInViewAndLetGo(t *testing.T) {
	r, img, f := New(), image.NewRGBA(image.Rect(0, 0, 8, 8)), stroll(hills, 200)
	r.Draw(img, f)
	for _, p := range r.patches {
		if p.Tile.X < -1 {
			t.Errorf("tile (%d, %d) is behind the eye", p.Tile.X, p.Tile.Z)
		}
	}
	if allocations := testing.AllocsPerRun(3, func() { r.Draw(img, f) }); allocations > 40 {
		t.Errorf("%v allocations a frame", allocations)
	}
	tile, mesh := weak.Make(r.patches[0].Tile), weak.Make(r.patches[0].mesh)
	f = Frame{}
	for range terrainIdleFrames + 1 {
		r.Draw(img, f)
	}
	if runtime.GC(); tile.Value() != nil || mesh.Value() != nil {
		t.Error("a tile that has gone is still held")
	}
	runtime.KeepAlive(r)
}

func TestNonsenseTerrainStillGivesAPicture(t *testing.T) {
	for _, value := range []float64{0, -1, math.NaN(), math.Inf(1), math.Inf(-1), 1e30, 1e-30} {
		for place := range 6 {
			tiles := relief(crags).tiles(1, 20)
			tiles[1].Texture, tiles[2].Colors = textured(red, blue).Texture, make([][3]uint8, 3)
			f := landscape(overhead(vec{}, 60), append(tiles, nil, &world.Tile{X: 1}, &world.Tile{X: 1, Cells: 4}, tiles[0]))
			s, height, low := f.Layers[0].Snapshot, 0.0, float64(tiles[3].Low)
			*[]*float64{&s.Sight, &s.Ground.TileSize, &tiles[1].Repeat, &f.Layers[0].Origin[1], &height, &low}[place] = value
			tiles[3].Heights[1], tiles[3].Low = float32(height), float32(low)
			if !shoot(f).Opaque() {
				t.Errorf("%v in place %d left part of the picture undrawn", value, place)
			}
		}
	}
}
