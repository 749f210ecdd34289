package render

import (
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// paintedLand is level ground of one colour, in 2 m cells, for 64 m round the origin.
func paintedLand(scene uint64, color [3]uint8) *world.Snapshot {
	s := &world.Snapshot{Scene: scene, Ground: world.Ground{TileSize: 64, Paged: true}}
	for i := range int64(4) {
		s.Ground.Tiles = append(s.Ground.Tiles, &world.Tile{
			X: i%2 - 1, Z: i/2 - 1, Cells: 32, Heights: make([]float32, 33*33), Colors: slices.Repeat([][3]uint8{color}, 33*33),
		})
	}
	return s
}

func composed(now, previous *world.Snapshot, blend float64, camera world.Camera) (*image.RGBA, Stats) {
	picture, r := image.NewRGBA(image.Rect(0, 0, 160, 120)), New()
	r.Draw(picture, Compose(now, previous, blend, camera))
	return picture, r.Stats()
}

// fromAbove shows about 23 m along X, from left to right, round a point.
func fromAbove(x, y float64) world.Camera {
	return world.Camera{Eye: mgl64.Vec3{x, y + 15, 0.01}, LookAt: mgl64.Vec3{x, y, 0}}
}

func strongest(picture *image.RGBA, x int) string {
	c := picture.RGBAAt(x, 60)
	parts := []uint8{c.R, c.G, c.B}
	return []string{"red", "green", "blue"}[slices.Index(parts, slices.Max(parts))]
}

func TestEachWorldsGroundShowsOnItsOwnLandAlone(t *testing.T) {
	red, blue := [3]uint8{255, 0, 0}, [3]uint8{0, 0, 255}
	for name, c := range map[string]struct {
		home, beside *world.Snapshot
		height       float64
		want         [2]string
	}{
		"two terrains":        {paintedLand(1, red), paintedLand(2, blue), 0, [2]string{"red", "blue"}},
		"terrain by a plane":  {&world.Snapshot{Scene: 1}, paintedLand(2, blue), 0, [2]string{"green", "blue"}},
		"a plane by terrain":  {paintedLand(1, red), &world.Snapshot{Scene: 2}, 0, [2]string{"red", "green"}},
		"a plane that is low": {paintedLand(1, red), &world.Snapshot{Scene: 2}, -1, [2]string{"red", "green"}},
	} {
		plot := world.Plot{MinX: 10, MinZ: -500, MaxX: 500, MaxZ: 500, Origin: mgl64.Vec3{16, c.height, 0}}
		c.home.Neighbors = []world.Neighbor{{Snapshot: c.beside, Plot: plot}}
		picture, _ := composed(c.home, nil, 0, fromAbove(10, 0))
		for x := range 160 {
			if got := strongest(picture, x); got != c.want[x/80] && x != 79 && x != 80 {
				t.Fatalf("%s: column %d is %s, want %s", name, x, got, c.want[x/80])
			}
		}
	}
}

func TestCrossingABorderChangesNothingInThePicture(t *testing.T) {
	scene := func(id uint64, ground *world.Snapshot, xs ...float64) *world.Snapshot {
		s, cluster := *ground, &world.Cluster{Min: mgl64.Vec3{-99, -9, -9}, Max: mgl64.Vec3{99, 9, 9}}
		for i, x := range xs {
			cluster.Objects = append(cluster.Objects, world.Visible{
				ID: world.ID(i + 1), Model: builtin("box"), Position: mgl64.Vec3{x, 0, 0}, Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1}, Color: [3]float32{1, 1, 1},
			})
		}
		s.Scene, s.Avatar, s.Clusters = id, 1, []*world.Cluster{cluster}
		return &s
	}
	plot, sand := world.Plot{MinX: 10, MinZ: -500, MaxX: 500, MaxZ: 500, Origin: mgl64.Vec3{16, 0, 0}}, paintedLand(0, [3]uint8{200, 180, 90})
	// Each has the avatar, a box on its own land, and a box on the other's.
	west, east := scene(1, &world.Snapshot{}, 10.5, 5, 18), scene(2, sand, -5, 0, -14)
	before, after := *west, *east
	before.Neighbors = []world.Neighbor{{Snapshot: scene(2, sand, 40, 0, -14), Plot: plot}}
	after.Neighbors, after.Origin = []world.Neighbor{{Snapshot: west, Plot: plot.Opposite()}}, plot.Origin

	want, stats := composed(&before, nil, 0, fromAbove(10, 0))
	got, statsAfter := composed(&after, &before, 0, fromAbove(-6, 0))
	if stats.Objects != 3 || statsAfter.Objects != 3 {
		t.Errorf("%d objects are drawn and then %d, want 3", stats.Objects, statsAfter.Objects)
	}
	if !slices.Equal(got.Pix, want.Pix) {
		t.Error("the pictures differ")
	}
	if moved := before; moved.LooksLike(west) || !moved.LooksLike(&before) {
		t.Error("LooksLike overlooks the neighbours")
	}
}
