package world

import (
	"math"

	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

// search counts its work, and stops once it has more than limit objects. The
// result lasts until the next search.
func (s *Scene) search(index *quadtree.Tree[*Object], area geom.Rect, limit int) []*Object {
	var work int
	s.found, work = index.Search(s.found[:0], area, limit)
	s.work += int64(work/2 + len(s.found))
	return s.found
}

// crowdAround lists the characters within reach of a point along each axis. If
// they are too many it lists those within less, which unlike the first few found
// does not depend on where the scene is.
func (s *Scene) crowdAround(centre geom.Vec2, reach float64, limit int) []*Object {
	for {
		found := s.search(s.characters, geom.Around(centre, reach), limit)
		if len(found) <= limit || reach < minRadius {
			return found
		}
		reach = geom.Mul(reach, 0.5)
	}
}

// reshape makes a change to the object's place or shape that did not come from
// its own moving, and tells all that it may concern.
func (o *Object) reshape(change func()) {
	o.leaving()
	change()
	o.arriving()
	o.carry()
}

// refile is reshape for a change that may put the object in another index.
func (o *Object) refile(change func()) {
	o.reshape(func() {
		o.index().Remove(o)
		change()
	})
}

// leaving tells those round the object that it will not stay as it is.
func (o *Object) leaving() {
	if o.is(entered) {
		o.announce(o.area())
	}
}

// arriving files the object where it now is, and tells those round it.
func (o *Object) arriving() {
	if !o.is(entered) {
		return
	}
	o.file()
	o.announce(o.area())
	o.set(resigned, false)
	o.unsettle()
}

func (o *Object) announce(area geom.Rect) {
	s := o.scene
	s.unsettled = true
	switch {
	case o.kind == Character:
		s.alertSensors(area)
	case o.fixture():
		if o.blocks() && o.Root().kind != Character {
			s.changes++
			s.planner.Invalidate(area)
		}
		s.upset(area)
	}
}

// blocks reports whether the object is a solid that paths must go round.
func (o *Object) blocks() bool { return o.kind == Solid && !o.is(trigger) }

// upset has the characters in an area look again at what they stand on and in,
// and those near it forget the solids that they remember.
func (s *Scene) upset(area geom.Rect) {
	touched := area.Grown(partGap)
	for _, o := range s.search(s.characters, area.Grown(2*coverMargin+slowStride), math.MaxInt) {
		if a := o.actor(); a != nil {
			a.covers = false
		}
		if o.area().Overlaps(touched) {
			o.unsettle()
		}
	}
}

func (s *Scene) alertSensors(area geom.Rect) {
	if s.sensors.Len() == 0 {
		return
	}
	for _, o := range s.search(s.sensors, area, math.MaxInt) {
		s.sensors.Remove(o)
		o.wake()
	}
}

// file brings the indexes up to date with the object's place and shape.
func (o *Object) file() {
	s, centre := o.scene, o.position.Flat()
	s.work += moveWork
	o.stir()
	o.index().Put(o, centre, o.extent())
	s.sight.stale = true
	if sentience := o.has().sentience; sentience != nil {
		s.dozers.Put(o, centre, geom.Vec2{X: sentience.radius, Z: sentience.radius})
	}
	o.fileGiant()
}

func (o *Object) unfile() {
	s, more := o.scene, o.has()
	o.index().Remove(o)
	s.sight.stale = true
	if more.senses != nil {
		s.sensors.Remove(o)
	}
	if more.sentience != nil {
		s.dozers.Remove(o)
	}
	if more.giant.Somewhere() {
		s.giants.Remove(o)
	}
}

// shift is a character's own move. It is snapped, so that the sum is exact.
func (o *Object) shift(by geom.Vec2, height float64, rotation geom.Quat) {
	from := o.position
	to := confined(from.Flat().Add(by.Snapped()).At(height))
	if to == from && rotation == o.rotation {
		return
	}
	o.position, o.rotation = to, rotation
	o.file()
	o.scene.alertSensors(geom.Spanning(from.Flat(), to.Flat()))
	o.carry()
}

// confined is the nearest point within MaxCoordinate.
func confined(p geom.Vec3) geom.Vec3 {
	far := geom.Vec3{X: MaxCoordinate, Y: MaxCoordinate, Z: MaxCoordinate}
	if math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) <= MaxCoordinate {
		return p
	}
	return p.Min(far).Max(far.Mul(-1))
}
