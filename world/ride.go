package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

var (
	errLoop       = errors.New("an object cannot be attached to itself or to something attached to it")
	errOverloaded = fmt.Errorf("at most %d objects can be attached to one", MaxRiders)
)

// seat is a rider's place in the frame of what carries it.
type seat struct {
	mount    *Object
	offset   mgl64.Vec3
	rotation mgl64.Quat
}

// AttachTo makes the object ride on mount, at an offset in metres along
// mount's own axes. Its rotation now counts from mount's, so an object that
// was never turned faces the way mount does. A rider does not walk, and
// enters the scene if mount is in it.
func (o *Object) AttachTo(mount *Object, offset mgl64.Vec3) error {
	for above := mount; above != nil; above = above.mount() {
		if above == o {
			return errLoop
		}
	}
	if root := mount.root(); root != o.root() && root.carried+o.carried+1 > MaxRiders {
		return errOverloaded
	}
	rotation := o.rotation
	if o.seat != nil {
		rotation = o.seat.rotation
	}
	o.Detach()
	o.seat, o.hasGoal, o.easing = &seat{mount, offset, rotation}, false, false
	mount.riders = append(mount.riders, o)
	mount.carry(o.carried + 1)
	o.ride()
	if mount.entered() {
		o.scene.Enter(o)
	}
	return nil
}

// Detach leaves a rider where it is.
func (o *Object) Detach() {
	mount := o.mount()
	if mount == nil {
		return
	}
	mount.riders = slices.DeleteFunc(mount.riders, func(rider *Object) bool { return rider == o })
	if len(mount.riders) <= cap(mount.riders)/4 {
		// Or every object could keep room for MaxRiders.
		mount.riders = append([]*Object(nil), mount.riders...)
	}
	mount.carry(-o.carried - 1)
	o.seat = nil
	o.disturb()
}

// Riders counts the objects that move when this one does.
func (o *Object) Riders() int { return o.carried }

func (o *Object) carry(more int) {
	for above := o; above != nil; above = above.mount() {
		above.carried += more
	}
}

// markLoad sets load on all that rides on the object.
func (o *Object) markLoad(load bool) {
	for _, rider := range o.riders {
		rider.load = load
		rider.markLoad(load)
	}
}

func (o *Object) mount() *Object {
	if o.seat == nil {
		return nil
	}
	return o.seat.mount
}

func (o *Object) root() *Object {
	for o.seat != nil {
		o = o.seat.mount
	}
	return o
}

// ride puts a rider in its seat.
func (o *Object) ride() {
	mount := o.seat.mount
	o.position = confined(mount.position.Add(mount.rotation.Rotate(o.seat.offset)))
	o.rotation = mount.rotation.Mul(o.seat.rotation).Normalize()
	o.moved()
}
