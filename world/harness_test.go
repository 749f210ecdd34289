package world

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

var person = Body{Kind: Character, Radius: 0.35}

func solid(x, y, z float64) Body { return Body{Kind: Solid, Size: vec{x, y, z}} }

// origins are where a scene must behave alike.
var origins = []vec{{}, {1e7, 0, -1e7}}

// set is a scene under test, and the events that it has reported.
type set struct {
	*Scene
	t      testing.TB
	origin vec
	heard  []Event
}

func newSet(t testing.TB) *set { return &set{Scene: NewScene(Options{}), t: t} }

// add puts an object in the scene, relative to the set's origin.
func (s *set) add(body Body, at vec, listens ...EventKind) *Object {
	s.t.Helper()
	o, err := s.Create(body)
	if err != nil {
		s.t.Fatal(err)
	}
	o.SetPosition(s.origin.Add(at))
	for _, kind := range listens {
		o.Listen(kind, true)
	}
	s.Enter(o)
	return o
}

func (s *set) step(in Input) { s.heard = append(s.heard, s.Step(in)...) }

func (s *set) run(ticks int) {
	for range ticks {
		s.step(Input{})
	}
}

// until steps while a condition does not hold, and returns how many ticks that took.
func (s *set) until(done func() bool) int {
	s.t.Helper()
	for ticks := range 40_000 {
		if done() {
			return ticks
		}
		s.step(Input{})
	}
	s.t.Fatal("it never came about")
	return 0
}

func (s *set) settle() int {
	s.t.Helper()
	return s.until(func() bool { return !s.Moving() })
}

// happening is an event without its details.
type happening struct {
	kind          EventKind
	object, other ID
}

func of(kind EventKind, o, other *Object) happening {
	h := happening{kind: kind, object: o.id}
	if other != nil {
		h.other = other.id
	}
	return h
}

// wantHeard checks the events since it was last called.
func (s *set) wantHeard(when string, want ...happening) {
	s.t.Helper()
	same := len(s.heard) == len(want)
	var got []happening
	for i, e := range s.heard {
		got = append(got, happening{e.Kind, e.Object, e.Other})
		same = same && got[i] == want[i]
	}
	if s.heard = nil; !same {
		s.t.Errorf("%s: heard %v, want %v", when, got, want)
	}
}

func (s *set) times(kind EventKind) (n int) {
	for _, e := range s.heard {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (s *set) wantAt(what string, o *Object, want vec) {
	s.t.Helper()
	wantNear(s.t, what, o.Position().Sub(s.origin), want)
}

func wantNear(t testing.TB, what string, got, want vec) {
	t.Helper()
	if !(got.Sub(want).Len() < 5e-3) {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func tune(o *Object, change func(*Gait)) *Object {
	g := o.Gait()
	change(&g)
	o.SetGait(g)
	return o
}

func straight(g *Gait) { g.Straight = true }

func flying(g *Gait) { g.Flying = true }

func speed(v float64) func(*Gait) { return func(g *Gait) { g.Speed = v } }

// tile makes one from heights at points relative to the set's origin.
func (s *set) tile(key TileKey, cells int, height func(x, z float64) float64) {
	s.t.Helper()
	tile, size := Tile{X: key.X, Z: key.Z, Cells: cells}, s.TileSize()
	for row := range cells + 1 {
		for column := range cells + 1 {
			x := float64(key.X)*size - s.origin.X() + size*float64(column)/float64(cells)
			z := float64(key.Z)*size - s.origin.Z() + size*float64(row)/float64(cells)
			tile.Heights = append(tile.Heights, float32(height(x, z)))
		}
	}
	if err := s.SetTile(tile); err != nil {
		s.t.Fatal(err)
	}
}

// terrain covers the four tiles round the set's origin.
func (s *set) terrain(height func(x, z float64) float64) {
	s.t.Helper()
	x, z := int64(math.Floor(s.origin.X()/s.TileSize())), int64(math.Floor(s.origin.Z()/s.TileSize()))
	for i := range int64(4) {
		s.tile(TileKey{x - i%2, z - i/2}, 64, height)
	}
}

// room is four walls of no thickness, that far from the origin.
func (s *set) room(half float64) {
	for _, side := range []float64{-half, half} {
		s.add(solid(0, 3, 2*half), vec{side, 0, 0})
		s.add(solid(2*half, 3, 0), vec{0, 0, side})
	}
}
