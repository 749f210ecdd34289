package world

import (
	"math"
	"slices"

	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

// sentience belongs to an object that dozes while nothing attends to it.
type sentience struct {
	radius         float64
	always, roused bool
	// watchful says that it has an area only to hear of it, and does not doze.
	watchful bool
	// witness is the character that last roused it, if one did.
	witness *Object
	noticed uint64 // the last tick in which attention was in its area
	place   quadtree.Place
}

// SetSentientRadius has the object doze, without its controllers and FrameMove,
// unless attention is within a distance of it, seen from above. That is the
// player, the camera, a region, or an active character that does not doze.
func (o *Object) SetSentientRadius(radius float64) {
	if o.extras().sentience == nil {
		o.more.sentience = &sentience{}
	}
	o.more.sentience.radius, o.more.sentience.watchful = radius, false
	o.tidy()
	if o.is(entered) {
		o.file()
		o.scene.unsettled = true
	}
}

// SetAlwaysSentient keeps an object from dozing, or lets it. It still hears of attention
// coming and going. One with no sentient radius gets the default, so that the order of the
// two calls does not matter.
func (o *Object) SetAlwaysSentient(always bool) {
	if o.has().sentience == nil {
		o.SetSentientRadius(DefaultSentientRadius)
	}
	o.more.sentience.always, o.more.sentience.watchful = always, false
	o.ponder()
}

// DropSentientRadius undoes SetSentientRadius and SetAlwaysSentient.
func (o *Object) DropSentientRadius() {
	if o.has().sentience != nil {
		o.SetSentientRadius(DefaultSentientRadius)
		o.more.sentience.always, o.more.sentience.watchful = false, true
		o.ponder()
	}
}

// SentientRadius gives false for an object that has none, and so never dozes.
func (o *Object) SentientRadius() (radius float64, has bool) {
	if d := o.has().sentience; d != nil && !d.watchful {
		return d.radius, true
	}
	return 0, false
}

// AlwaysSentient reports whether the object never dozes.
func (o *Object) AlwaysSentient() bool {
	d := o.has().sentience
	return d == nil || d.always || d.watchful
}

// Sentient reports whether the object is not dozing.
func (o *Object) Sentient() bool {
	return o.AlwaysSentient() || o.more.sentience.roused
}

// attracts reports whether a character draws attention while it is active. Those
// that doze never do, or each would wake the next without end.
func (o *Object) attracts() bool {
	return o.kind == Character && o.is(entered) && o.AlwaysSentient()
}

// rouse wakes the objects whose sentient areas hold a point, or that are within a
// distance of it.
func (s *Scene) rouse(point geom.Vec2, distance float64, witness *Object) {
	if s.dozers.Len() == 0 {
		return
	}
	first := len(s.roused)
	for _, o := range s.search(s.dozers, geom.Around(point, distance), math.MaxInt) {
		d, reach := o.more.sentience, distance
		if s.work += testWork; distance == 0 {
			reach = d.radius
		}
		if d.noticed == s.tick || o == witness || o.position.Flat().Sub(point).Len() > reach {
			continue
		}
		if d.noticed, d.witness = s.tick, witness; !d.roused {
			d.roused, s.roused = true, append(s.roused, o)
		}
	}
	slices.SortFunc(s.roused[first:], byID)
	for _, o := range s.roused[first:] {
		o.tell(EnterSentientArea, witness)
		o.ponder()
	}
}

// lull lets doze those that attention has left. A character that came and
// stopped has not left.
func (s *Scene) lull() {
	s.work += int64(testWork * len(s.roused))
	s.roused = slices.DeleteFunc(s.roused, func(o *Object) bool {
		if o.is(deleted) {
			return true
		}
		d := o.more.sentience
		if w := d.witness; d.noticed == s.tick || w != nil && w.is(entered) && w.position.Sub(o.position).Flat().Len() <= d.radius {
			return false
		}
		o.tell(LeaveSentientArea, d.witness)
		if d.roused, d.witness = false, nil; !o.AlwaysSentient() {
			o.dropOwnOrder()
			if m := o.more.mind; m != nil {
				m.depose()
			}
		}
		return true
	})
}
