package recording

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, file []byte) *Reader {
	t.Helper()
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	check(t, err)
	return r
}

func at(t testing.TB, r *Reader, tick int) *world.Snapshot {
	t.Helper()
	m, err := r.At(float64(tick))
	check(t, err)
	return m.From
}

func record(t testing.TB, snapshots ...*world.Snapshot) []byte {
	t.Helper()
	var file bytes.Buffer
	w := NewWriter(&file)
	for _, s := range snapshots {
		check(t, w.Write(s, Visit{Title: "test"}))
	}
	check(t, w.Close())
	return file.Bytes()
}

func picture(s *world.Snapshot) []byte {
	dst := image.NewRGBA(image.Rect(0, 0, 160, 90))
	render.New().Draw(dst, render.Compose(s, nil, 0, s.Camera))
	return dst.Pix
}

// hike is a player who walks over hills as a person at the keys does, among others.
type hike struct {
	*world.Scene
	t      testing.TB
	random *rand.Rand
	player *world.Object
	others []*world.Object
	// input is held for left ticks more.
	input world.Input
	left  int
}

func newHike(t testing.TB, others int) *hike {
	h := &hike{Scene: world.NewScene(world.Options{}), t: t, random: rand.New(rand.NewPCG(1, 2))}
	h.SetSight(150)
	h.player = h.add(world.Character, "biped", 0, 0)
	h.SetPlayer(h.player)
	h.Follow(h.player)
	h.lay()
	for range others {
		h.others = append(h.others, h.add(world.Character, "biped", h.spread(), h.spread()))
	}
	return h
}

func (h *hike) spread() float64 { return 100*h.random.Float64() - 50 }

func hill(x, z float64) float64 { return 4*math.Sin(x/17)*math.Cos(z/23) + math.Sin((x+z)/7) }

func (h *hike) add(kind world.Kind, shape string, x, z float64) *world.Object {
	o, err := h.Create(world.Body{Kind: kind, Radius: 0.35, Size: mgl64.Vec3{1, 1, 1}})
	check(h.t, err)
	m, _ := model.Builtin(shape)
	look := &world.Look{}
	h.SetModel(look, m)
	o.SetLook(look)
	o.SetPosition(mgl64.Vec3{x, hill(x, z) + 0.1, z})
	h.Enter(o)
	return o
}

// lay puts terrain round the player.
func (h *hike) lay() {
	const cells, side = 32, world.DefaultTileSize
	p := h.player.Position()
	for i := range int64(9) {
		key := world.TileKey{X: int64(math.Floor(p[0]/side)) + i%3 - 1, Z: int64(math.Floor(p[2]/side)) + i/3 - 1}
		if h.Tile(key) != nil {
			continue
		}
		tile := world.Tile{X: key.X, Z: key.Z, Cells: cells, Heights: make([]float32, (cells+1)*(cells+1)), Repeat: 1}
		for j := range tile.Heights {
			tile.Heights[j] = float32(hill(float64(key.X*side)+float64(j%(cells+1)*side/cells), float64(key.Z*side)+float64(j/(cells+1)*side/cells)))
		}
		check(h.t, h.SetTile(tile))
	}
}

// step changes the keys every second or two: 15% of spells stand, and a third turn.
func (h *hike) step() *world.Snapshot {
	if h.left--; h.left < 0 {
		h.input, h.left = world.Input{Forward: 1}, 20+h.random.IntN(80)
		switch chance := h.random.Float64(); {
		case chance < 0.15:
			h.input.Forward = 0
		case chance < 0.5:
			h.input.Yaw = 0.08 * (h.random.Float64() - 0.5)
		case chance < 0.55:
			h.input.Up = 1
		}
		h.lay()
	}
	for _, o := range h.others {
		if !o.Walking() {
			x, z := h.spread(), h.spread()
			o.SetGait(world.Gait{Speed: 3, Height: 1.8, StepHeight: 0.5, SlopeLimit: 1, Straight: true})
			o.WalkTo(mgl64.Vec3{x, hill(x, z), z})
		}
	}
	h.Step(h.input)
	return h.Snapshot()
}

func (h *hike) steps(n int) (all []*world.Snapshot) {
	for range n {
		all = append(all, h.step())
	}
	return all
}
