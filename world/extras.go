package world

import (
	"unsafe"

	"paranode/world/internal/quadtree"
)

// extras is what only some objects have, and only while they need it.
type extras struct {
	actor     *actor
	gait      *gait
	senses    *senses
	mind      *mind
	sentience *sentience
	load      *load
	seat      *seat
	mesh      *Mesh
	text      string
	effects   *Effects
	giant     quadtree.Place
	// weight is what the object was last counted as, beyond restingBytes.
	weight int64
}

func (o *Object) extras() *extras {
	if o.more == nil {
		o.more = o.scene.spareExtras.take()
	}
	return o.more
}

// has is the object's extras, or none, to read.
func (o *Object) has() *extras {
	if o.more == nil {
		return &o.scene.noExtras
	}
	return o.more
}

func (o *Object) actor() *actor { return o.has().actor }

func (o *Object) seat() *seat { return o.has().seat }

// tidy counts what the object's extras weigh, and lets them go if they are empty.
func (o *Object) tidy() {
	more := o.more
	if more == nil {
		return
	}
	if more.senses != nil && more.senses.unused() {
		o.scene.spareSenses.give(more.senses)
		more.senses = nil
	}
	o.scene.bytes -= more.weight
	if more.weight = 0; *more == (extras{}) {
		o.scene.spareExtras.give(more)
		o.more = nil
		return
	}
	more.weight = sizeOf(more) + int64(len(more.text)) + sizeOf(more.gait) + sizeOf(more.sentience) + sizeOf(more.seat) +
		more.actor.weigh() + more.senses.weigh() + more.mind.weigh() + more.load.weigh() + more.effects.weigh()
	o.scene.bytes += more.weight
}

func sizeOf[T any](p *T) int64 {
	if p == nil {
		return 0
	}
	return int64(unsafe.Sizeof(*p))
}

func roomIn[T any](list []T) int64 { return int64(cap(list)) * int64(unsafe.Sizeof(list[0])) }
