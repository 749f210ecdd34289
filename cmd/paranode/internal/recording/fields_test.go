package recording

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/font/gofont/goitalic"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/ui"
)

var update = flag.Bool("update", false, "write the fixture again")

const fixture = "testdata/version1.replay"

// everything is a snapshot in which every field is used somewhere.
func everything(t testing.TB, font *ui.Font) *world.Snapshot {
	pixels := &image.NRGBA{Pix: []uint8{1, 2, 3, 4, 250, 6, 7, 8}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	texture := &model.Texture{Image: pixels, WrapU: model.Clamp, WrapV: model.Mirror, Nearest: true, Halvings: 1}
	corners, up, whole := [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, slices.Repeat([][3]float32{{0, 0, 1}}, 3), slices.Repeat([][4]float32{{1}}, 3)
	identity, light := [16]float64(mgl64.Ident4()), model.Light{Position: [3]float64{1}, Color: [3]float32{2}, Range: 3, Direction: [3]float64{0, 1}, Cone: 0.5}
	m := model.New(model.Part{
		Mesh: &model.Mesh{
			Positions: corners, Normals: up, UVs: slices.Repeat([][2]float32{{0.5, 1}}, 3), Colors: whole, Joints: slices.Repeat([][4]uint16{{1}}, 3),
			Weights: whole, Targets: []model.Target{{Positions: corners, Normals: up}}, Indices: []uint32{0, 1, 2},
		},
		Material: &model.Material{
			Color: [4]float32{1, 0.5, 1, 1}, Texture: texture, DoubleSided: true, Unlit: true, Untinted: true, AlphaCutoff: 0.25, Blend: true,
			Emissive: [3]float32{1}, EmissiveTexture: texture,
		},
		Transform: identity, Node: 1, Skin: &model.Skin{Joints: []int{0, 1}, InverseBinds: [][16]float64{identity, identity}},
	})
	node := model.Node{Name: "hip", Parent: -1, Translation: [3]float64{1}, Rotation: [4]float64{3: 1}, Scale: [3]float64{1, 1, 1}, Weights: []float32{0.5}}
	m.Min[2], m.Lights, m.Rig = -1, []model.Light{light}, &model.Rig{Nodes: []model.Node{node, node}, Clips: []model.Clip{{Name: "wave", Duration: 2, Channels: []model.Channel{
		{Node: 1, Property: model.Scale, Curve: model.Step, Times: []float32{1}, Values: []float32{1, 2, 3}},
	}}}}
	check(t, m.Finish())
	shape := ui.Shape{
		Box: image.Rect(1, 2, 90, 40), Clip: image.Rect(2, 3, 80, 30), Color: color.NRGBA{1, 2, 3, 255}, Text: "Score", Border: color.NRGBA{4, 5, 6, 7}, Radius: 3, Thickness: 2,
		Picture: ui.Picture{Image: pixels, Part: image.Rect(1, 1, 2, 3), Margins: [4]int{1, 2, 3, 4}, Nearest: true, Halvings: 1}, Margins: [4]int{5, 6, 7, 8},
	}
	shape.Face.Fonts, shape.Face.Size, shape.Pen.X, shape.Pen.Y = [3]*ui.Font{font, nil, ui.BuiltinFont("mono")}, 900, 200, 1280
	picture := shape
	picture.Text, picture.Face, picture.Pen = "", ui.Shape{}.Face, ui.Shape{}.Pen
	plate := picture
	plate.Picture, plate.Margins = ui.Picture{}, [4]int{}
	clip, sky := world.Animation{Clip: "wave", Start: 1, Speed: 2, Once: true, Hold: true}, world.DefaultSky()
	return &world.Snapshot{
		Tick: 90, Camera: world.Camera{Eye: mgl64.Vec3{-4, 3, 2}, LookAt: mgl64.Vec3{1, 1.5, 3}, FieldOfView: 1}, Hidden: 8, Sight: 100, Sky: &sky,
		Clusters: []*world.Cluster{{Objects: []world.Visible{{
			ID: 7, Model: m, Position: mgl64.Vec3{1, 2, 3}, Rotation: mgl64.Quat{W: 0.5, V: mgl64.Vec3{0.5, -0.5, 0.5}}, Scale: mgl64.Vec3{1, 2, 3}, Color: [3]float32{1, 0.5},
			Text: "Ann", Tread: world.Tread{Walked: 3, Pace: 2, Aloft: 0.5, Character: true},
			Effects: &world.Effects{Transparency: 0.25, Bubble: "hello", Hushed: 9, Light: light, Animation: clip, Former: clip, Changed: 1, Fade: 2, Emitter: world.Emitter{
				Start: 1, Stop: 20, Rate: 3, Burst: 4, Life: 5, Offset: mgl64.Vec3{6}, Velocity: mgl64.Vec3{7}, Radius: 8, Spread: 9, Acceleration: mgl64.Vec3{10},
				Size: [2]float64{1, 2}, Color: [2][4]float32{{1, 1, 1, 1}, {0.5}}, Texture: texture, Glow: true,
			}},
		}}}},
		Ground: world.Ground{TileSize: 16, Paged: true, Hidden: true, Tiles: []*world.Tile{
			{X: -1, Z: 1, Cells: 1, Heights: []float32{-1, 2, 3, 4}, Low: -1, High: 4, Colors: slices.Repeat([][3]uint8{{1, 2, 3}}, 4), Texture: texture, Repeat: 2},
		}},
		Voices: []world.Voice{{
			ID: 1, Sound: &model.Sound{Rate: 8000, Channels: 2, Samples: []int16{32767, 1, -32768, 2}}, Start: 2, Loop: true, Volume: 3, Pitch: 4, Position: mgl64.Vec3{5}, Range: 6,
		}},
		UI: ui.Still(image.Pt(320, 180), font, []ui.Shape{shape, picture, plate}), Lively: true, Filling: true, Scene: 2, Epoch: -3, Origin: mgl64.Vec3{4}, Avatar: 7,
		Neighbors: []world.Neighbor{{
			Snapshot: &world.Snapshot{Tick: 89, Scene: 1}, Plot: world.Plot{MinX: 1, MinZ: 2, MaxX: 30, MaxZ: 40, Beyond: true, Origin: mgl64.Vec3{5}},
		}},
	}
}

// comparison walks two values, and notes of each exported field whether the first ever sets it.
type comparison struct {
	t   *testing.T
	set map[string]bool
}

// unrecorded are the fields that a replay works out, or has no use for.
var unrecorded = []string{"world.Cluster.Min", "world.Cluster.Max", "model.Model.Warnings"}

func (c comparison) walk(path string, a, b reflect.Value) {
	switch {
	case a.Kind() == reflect.Pointer && (a.IsNil() || b.IsNil()):
		if a.IsNil() != b.IsNil() {
			c.t.Errorf("%s is nil in only one", path)
		}
	case a.Type() == reflect.TypeFor[*ui.Screen]():
		parts := func(v reflect.Value) reflect.Value {
			s, _ := reflect.TypeAssert[*ui.Screen](v)
			return reflect.ValueOf(struct {
				Size   [2]int
				Font   *ui.Font
				Shapes []ui.Shape
			}{[2]int{s.Size().X, s.Size().Y}, s.Font(), s.Shapes(s.Size())})
		}
		c.walk(path, parts(a), parts(b))
	case a.Type() == reflect.TypeFor[*ui.Font]():
		if !bytes.Equal(a.Interface().(*ui.Font).File(), b.Interface().(*ui.Font).File()) {
			c.t.Errorf("%s is another font", path)
		}
	case a.Kind() == reflect.Pointer:
		c.walk(path, a.Elem(), b.Elem())
	case a.Kind() == reflect.Struct:
		for field := range a.Type().Fields() {
			if name := a.Type().String() + "." + field.Name; field.IsExported() && !slices.Contains(unrecorded, name) {
				c.set[name] = c.set[name] || !a.FieldByIndex(field.Index).IsZero()
				c.walk(path+"."+field.Name, a.FieldByIndex(field.Index), b.FieldByIndex(field.Index))
			}
		}
	case (a.Kind() == reflect.Slice || a.Kind() == reflect.Array) && a.Len() == b.Len():
		for i := range a.Len() {
			c.walk(fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i))
		}
	case a.CanFloat() && math.Abs(a.Float()-b.Float()) < 1e-6:
	case !reflect.DeepEqual(a.Interface(), b.Interface()):
		c.t.Errorf("%s was %v, and is replayed as %v", path, a, b)
	}
}

func compare(t *testing.T, live, replayed *world.Snapshot) map[string]bool {
	c := comparison{t, map[string]bool{}}
	c.walk("snapshot", reflect.ValueOf(live), reflect.ValueOf(replayed))
	return c.set
}

func TestEveryFieldOfASnapshotIsRecorded(t *testing.T) {
	font, err := ui.ParseFont(goitalic.TTF)
	check(t, err)
	live := everything(t, font)
	for name, set := range compare(t, live, at(t, open(t, record(t, live)), 0)) {
		if !set {
			t.Errorf("%s is new: set it in everything, and record it in a new version of the format", name)
		}
	}
}

// moved is everything, a few ticks on.
func moved(t testing.TB, ticks int) *world.Snapshot {
	s := everything(t, ui.BuiltinFont("bold"))
	s.Tick, s.Neighbors[0].Snapshot.Tick = s.Tick+uint64(ticks), s.Neighbors[0].Snapshot.Tick+uint64(ticks)
	for _, place := range []*mgl64.Vec3{&s.Clusters[0].Objects[0].Position, &s.Camera.LookAt, &s.Camera.Eye} {
		place[0] += float64(ticks*ticks) / placeSteps
	}
	s.Camera.Eye[1] += float64(ticks)
	return s
}

func TestTheFixtureOfVersion1IsStillRead(t *testing.T) {
	if *update {
		var file bytes.Buffer
		w := NewWriter(&file)
		for tick := range 4 {
			check(t, w.Write(moved(t, tick), Visit{Unix: 1e9, World: "k51", Title: "inn"}, Line{Text: fmt.Sprint("line ", tick), Color: color.NRGBA{R: 9}}))
		}
		check(t, w.Close())
		check(t, os.WriteFile(fixture, file.Bytes(), 0o666))
	}
	file, err := os.ReadFile(fixture)
	check(t, err)
	r := open(t, file)
	for tick := range 4 {
		compare(t, moved(t, tick), at(t, r, tick))
	}
	m, _ := r.At(2.5)
	if len(m.Talk) != 3 || m.Talk[2] != (Line{2, "line 2", color.NRGBA{R: 9}}) || m.Tick != 92.5 || m.To.Tick != 93 {
		t.Errorf("between ticks 2 and 3: %+v", m)
	}
	if !r.Whole || r.Ticks != 3 || !slices.Equal(r.Visits, []Visit{{0, 1e9, "k51", "inn"}}) {
		t.Errorf("the index is %+v", r.Index)
	}
}
