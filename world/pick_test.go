package world_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render"
)

func show(t *testing.T, s *world.Scene, m *model.Model, at mgl64.Vec3) *world.Object {
	t.Helper()
	o, err := s.Create(world.Body{})
	if err != nil {
		t.Fatal(err)
	}
	look := &world.Look{}
	s.SetModel(look, m)
	o.SetLook(look)
	o.SetPosition(at)
	s.Enter(o)
	return o
}

func TestAClickGoesToTheNearestThingSeen(t *testing.T) {
	box, _ := model.Builtin("box")
	s := world.NewScene(world.Options{})
	far, near := show(t, s, box, mgl64.Vec3{9, 0, 0}), show(t, s, box, mgl64.Vec3{5, 0, 0})
	show(t, s, nil, mgl64.Vec3{3, 0, 0})
	player := show(t, s, box, mgl64.Vec3{}) // round the eye, and so not seen
	s.SetPlayer(player)
	click := world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{0, 0.5, 0}, Direction: mgl64.Vec3{1, 0, 0}}}}
	for _, o := range []*world.Object{near, far} {
		want := []world.Event{{Kind: world.Click, Object: o.ID(), Other: player.ID()}}
		want[0].Point = o.Position().Add(mgl64.Vec3{-0.5, 0.5, 0})
		if got := s.Step(click); !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		s.Delete(o)
	}
	if got := s.Step(click); len(got) > 0 {
		t.Errorf("a click on the sky gave %+v", got)
	}
}

// The renderer is the brute force here: each object has a colour of its own.
func TestAPixelPicksTheObjectDrawnInIt(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	spread := func(r float64) mgl64.Vec3 {
		return mgl64.Vec3{random.NormFloat64(), random.Float64(), random.NormFloat64()}.Mul(r)
	}
	picture, renderer := image.NewRGBA(image.Rect(0, 0, 160, 90)), render.New()
	for round := range 12 {
		s, origin := world.NewScene(world.Options{}), mgl64.Vec3{1e7, 0, 0}.Mul(float64(round%2))
		for channel, shape := range []string{"box", "sphere", "plane"} {
			builtin, _ := model.Builtin(shape)
			part := builtin.Parts[0]
			part.Material = &model.Material{Color: [4]float32{3: 1}, Unlit: true, DoubleSided: part.Material.DoubleSided}
			part.Material.Color[channel] = 1
			if round%3 == 0 {
				part.Transform[0] = -1
			}
			o := show(t, s, model.New(part), origin.Add(spread(1)))
			o.SetScale(mgl64.Vec3{1 + 2*random.Float64(), 1 + 2*random.Float64(), 2})
			o.SetRotation(mgl64.QuatRotate(random.NormFloat64(), spread(1).Normalize()))
		}
		eye := spread(4).Add(mgl64.Vec3{0, 3, 0})
		if round == 0 {
			eye = mgl64.Vec3{0, 8, 0}
		}
		s.SetEye(origin.Add(eye))
		s.SetLookAt(origin)
		seen := s.Snapshot()
		renderer.Draw(picture, render.Frame{Camera: seen.Camera, Layers: []render.Layer{{Snapshot: seen}}})

		picked := func(x, y int) world.ID {
			id, _ := seen.Hit(seen.Camera.Ray(float64(x)+0.5, float64(y)+0.5, 160, 90))
			return id
		}
		hits := 0
		for range 300 {
			x, y := random.IntN(160), random.IntN(90)
			id := picked(x, y)
			if id != picked(x-1, y-1) || id != picked(x+1, y+1) || id != picked(x-1, y+1) || id != picked(x+1, y-1) {
				continue // edges are smoothed
			}
			drawn := world.ID(0)
			rgb := picture.Pix[picture.PixOffset(x, y):][:3]
			if channel := slices.Index(rgb, slices.Max(rgb)); rgb[channel] > 200 && max(rgb[(channel+1)%3], rgb[(channel+2)%3]) < 60 {
				drawn = world.ID(channel + 1)
				hits++
			}
			if id != drawn {
				t.Fatalf("round %d: pixel (%d, %d) is %v, of object %d, but picks %d", round, x, y, rgb, drawn, id)
			}
		}
		if hits == 0 {
			t.Errorf("round %d saw nothing", round)
		}
	}
}

func TestAWallButNotAPostBringsTheCameraIn(t *testing.T) {
	box, _ := model.Builtin("box")
	s := world.NewScene(world.Options{})
	s.SetPlayer(show(t, s, nil, mgl64.Vec3{}))
	free := s.Snapshot().Camera
	behind := show(t, s, box, mgl64.Vec3{-4, 0, 0})
	behind.SetBody(world.Body{Kind: world.Solid, Size: mgl64.Vec3{1, 9, 1}})
	if got := s.Snapshot().Camera; got != free {
		t.Errorf("a post moved the camera to %+v", got)
	}
	behind.SetScale(mgl64.Vec3{1, 1, 9})
	if eye := s.Snapshot().Camera.Eye; eye.X() < -3.5 || eye.X() > -2 {
		t.Errorf("with a wall at x = -3.5 the eye is at %v", eye)
	}
}

// slabs are models of many triangles, one behind another along X.
func slabs(count, triangles int) *world.Snapshot {
	mesh := &model.Mesh{Positions: [][3]float32{{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}, Indices: slices.Repeat([]uint32{0, 1, 2}, triangles)}
	m := model.New(model.Part{Mesh: mesh, Material: &model.Material{DoubleSided: true}, Transform: mgl64.Ident4()})
	all := &world.Cluster{Max: mgl64.Vec3{float64(count), 9, 9}}
	for i := range count {
		all.Objects = append(all.Objects, world.Visible{
			ID: world.ID(i + 1), Model: m, Position: mgl64.Vec3{float64(count - i), 0, 0}, Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1},
		})
	}
	return &world.Snapshot{Clusters: []*world.Cluster{all}}
}

var (
	throughSlabs = world.Ray{Origin: mgl64.Vec3{0, 0.2, 0.2}, Direction: mgl64.Vec3{1, 0, 0}}
	pastSlabs    = world.Ray{Origin: mgl64.Vec3{0, 0.9, 0.9}, Direction: mgl64.Vec3{1, 0, 0}}
)

func TestAClickTriesTheNearestModelsOnly(t *testing.T) {
	s := slabs(100, 1<<18)
	if got, _ := s.Hit(throughSlabs); got != 100 {
		t.Errorf("picked %d, want the nearest", got)
	}
	s.Clusters[0].Objects[0].Scale = mgl64.Vec3{9, 9, 9}
	if got, _ := s.Hit(pastSlabs); got != 0 {
		t.Errorf("picked %d, which is past the limit", got)
	}
}

func TestAClickGoesToTheNewerOfLevelSurfacesAndNotThroughAHill(t *testing.T) {
	s := slabs(2, 1)
	s.Clusters[0].Objects[1].Position = s.Clusters[0].Objects[0].Position
	if got, _ := s.Hit(throughSlabs); got != 2 {
		t.Errorf("picked %d, want the newer", got)
	}
	s.Ground = world.Ground{TileSize: 4, Tiles: []*world.Tile{{Cells: 1, Heights: []float32{0, 1, 0, 1}, High: 1}}}
	if got, _ := s.Hit(throughSlabs); got != 0 {
		t.Errorf("picked %d through a hill", got)
	}
}

func BenchmarkWorstClick(b *testing.B) {
	s := slabs(4000, 1<<16)
	for b.Loop() {
		s.Hit(pastSlabs)
	}
}
