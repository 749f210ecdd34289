package world

import (
	"math"
	"testing"

	"paranode/assets/model"
)

func TestOnlyLargeOpaqueUnmovingSolidsAreWalls(t *testing.T) {
	meshOf := func(s *set, blend bool) *Mesh {
		b := model.NewBuilder()
		b.Box(1, 1, 1)
		collider, _ := NewCollider(model.New(b.Part(model.Material{Blend: blend})))
		mesh := &Mesh{}
		s.SetCollider(mesh, collider)
		return mesh
	}
	for _, c := range []struct {
		name   string
		change func(*set, *Object)
		hides  bool
	}{
		{"a wall", func(*set, *Object) {}, true},
		{"a wall that was placed as it was made", func(_ *set, o *Object) { o.SetPosition(o.Position().Add(vec{1, 0, 0})) }, true},
		{"a mesh", func(s *set, o *Object) { o.SetBody(Body{Kind: Solid, Mesh: meshOf(s, false)}) }, true},
		{"a mesh with glass", func(s *set, o *Object) { o.SetBody(Body{Kind: Solid, Mesh: meshOf(s, true)}) }, false},
		{"a mesh on its way", func(_ *set, o *Object) { o.SetBody(Body{Kind: Solid, Size: vec{1, 1, 1}, Mesh: &Mesh{}}) }, false},
		{"an invisible wall", func(_ *set, o *Object) { o.SetOpaque(false) }, false},
		{"a pane", func(_ *set, o *Object) { o.SetEffects(Effects{Transparency: 0.2}) }, false},
		{"a trigger", func(_ *set, o *Object) { o.SetTrigger(true) }, false},
		{"scenery", func(_ *set, o *Object) { o.SetBody(Body{Size: vec{1, 1, 1}}) }, false},
		{"a character", func(_ *set, o *Object) { o.SetBody(person) }, false},
		{"a post", func(_ *set, o *Object) { o.SetScale(vec{1, 8, 1}) }, false},
		{"a small model in a large box", func(_ *set, o *Object) { o.SetScale(vec{1, 1, 1}); o.SetBody(solid(1, 4, 8)) }, false},
		{"a door that has moved", func(s *set, o *Object) { s.run(1); o.SetFacing(0.1) }, false},
		{"a wall round the far point", func(_ *set, o *Object) { o.SetScale(vec{1, 4, 8}); o.SetPosition(o.Position().Add(vec{5, 0, 0})) }, false},
	} {
		for _, origin := range origins {
			s := &set{Scene: NewScene(Options{}), t: t, origin: origin}
			o := s.add(solid(1, 1, 1), vec{5, 0, 0})
			o.SetScale(vec{0.2, 4, 8})
			o.SetOpaque(true)
			c.change(s, o)
			from, to := origin.Add(vec{0, 0.9, 0}), origin.Add(vec{10, 0.9, 0})
			if s.Walled(from, to) != c.hides || s.Walled(to, from) != c.hides || s.Walled(from, origin.Add(vec{10, 9, 0})) {
				t.Errorf("%s: hides is not %v", c.name, c.hides)
			}
		}
	}
}

func TestAHillHidesAndLevelGroundDoesNot(t *testing.T) {
	s := newSet(t)
	s.terrain(func(x, _ float64) float64 { return max(0, 5-math.Abs(x)) })
	if !s.Walled(vec{-20, 1, 0}, vec{20, 1, 0}) || s.Walled(vec{-20, 9, 0}, vec{20, 9, 0}) || s.Walled(vec{10, 0, 0}, vec{40, 0, 9}) {
		t.Error("the ridge alone should hide, and only what is low")
	}
	if s.Walled(vec{math.NaN()}, vec{}) || s.Walled(vec{}, vec{math.Inf(1)}) || s.Walled(vec{}, vec{}) {
		t.Error("a line that is none was walled")
	}
}
