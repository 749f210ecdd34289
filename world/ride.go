package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

var (
	errLoop       = errors.New("an object cannot be attached to itself or to something attached to it")
	errOverloaded = fmt.Errorf("at most %d objects can be attached to one", maxRiders)
)

// seat is a rider's place in the frame of what carries it.
type seat struct {
	mount    *Object
	offset   geom.Vec3
	rotation geom.Quat
	// driver says that the rider's keys, waypoints and controllers steer its mount.
	driver bool
}

// load is what rides on an object.
type load struct {
	riders []*Object
	all    int // with their riders, and so on
}

func (l *load) weigh() int64 {
	if l == nil {
		return 0
	}
	return sizeOf(l) + roomIn(l.riders)
}

func (o *Object) riders() []*Object {
	if l := o.has().load; l != nil {
		return l.riders
	}
	return nil
}

// riderCount counts the objects that move when this one does.
func (o *Object) riderCount() int {
	if l := o.has().load; l != nil {
		return l.all
	}
	return 0
}

// AttachTo makes the object ride on mount, at an offset in metres along
// mount's own axes. Its rotation now counts from mount's, so an object that
// was never turned faces the way mount does. A rider does not walk, and
// enters the scene if mount is in it.
func (o *Object) AttachTo(mount *Object, offset mgl64.Vec3) error {
	rotation := o.rotation
	if seat := o.seat(); seat != nil {
		rotation = seat.rotation
	}
	return o.board(&seat{mount: mount, offset: geom.From(offset), rotation: rotation})
}

// Mount seats a character on a vehicle, facing its way. If the vehicle is a
// character that has no driver yet, the rider's keys, waypoints and controllers
// now steer it.
func (o *Object) Mount(vehicle *Object, offset mgl64.Vec3) error {
	return o.board(&seat{mount: vehicle, offset: geom.From(offset), rotation: geom.Identity, driver: !vehicle.hasDriver(o)})
}

func (o *Object) hasDriver(besides *Object) bool {
	return slices.ContainsFunc(o.riders(), func(rider *Object) bool { return rider != besides && rider.more.seat.driver })
}

// Seat is a rider's place in the frame of its mount.
type Seat struct {
	Mount    *Object
	Offset   mgl64.Vec3
	Rotation mgl64.Quat
}

// Seat has no Mount for an object that rides on nothing.
func (o *Object) Seat() Seat {
	at := o.seat()
	if at == nil {
		return Seat{}
	}
	return Seat{at.mount, at.offset.Array(), mgl64.Quat{W: at.rotation.W, V: at.rotation.V.Array()}}
}

// Sit is AttachTo with a rotation.
func (o *Object) Sit(at Seat) error {
	rotation := geom.Quat{W: at.Rotation.W, V: geom.From(at.Rotation.V)}.Unit()
	return o.board(&seat{mount: at.Mount, offset: geom.From(at.Offset), rotation: rotation})
}

func (o *Object) board(place *seat) error {
	mount := place.mount
	if mount == o || mount.ridesOn(o) {
		return errLoop
	}
	if root := mount.Root(); root != o.Root() && root.riderCount()+o.riderCount()+1 > maxRiders {
		return errOverloaded
	}
	o.Detach()
	o.Stop()
	if a := o.actor(); a != nil {
		a.ferried, a.rise, a.flung, a.tread = geom.Vec3{}, 0, geom.Vec2{}, Tread{}
	}
	o.leaving()
	o.extras().seat = place
	if mount.extras().load == nil {
		mount.more.load = &load{}
	}
	mount.more.load.riders = append(mount.more.load.riders, o)
	mount.burden(o.riderCount() + 1)
	mount.tidy()
	o.tidy()
	o.ride()
	if mount.is(entered) {
		o.scene.Enter(o)
	}
	return nil
}

// Detach leaves a rider where it is. A vehicle that loses its driver stops.
func (o *Object) Detach() {
	mount := o.Mounted()
	if mount == nil {
		return
	}
	o.Stop()
	mount.burden(-o.riderCount() - 1)
	l := mount.more.load
	if l.riders = slices.DeleteFunc(l.riders, func(rider *Object) bool { return rider == o }); len(l.riders) == 0 {
		mount.more.load = nil
	} else if len(l.riders) <= cap(l.riders)/4 {
		l.riders = slices.Clone(l.riders[:len(l.riders):len(l.riders)]) // or every object could keep room for maxRiders
	}
	o.more.seat = nil
	mount.tidy()
	o.tidy()
	o.arriving()
	o.carry()
}

// Dismount puts a character down beside its vehicle, on the first side that has
// room, and never through a wall.
func (o *Object) Dismount() {
	vehicle := o.Mounted()
	if o.Detach(); vehicle == nil || !o.free() {
		return
	}
	s, extent := o.scene, vehicle.extent()
	ahead := vehicle.rotation.Front().Flat().Unit()
	o.reshape(func() { o.position, o.rotation = vehicle.position, geom.Turn(geom.Facing(ahead)) })
	far := o.radius() + max(extent.X, extent.Z) + elbowRoom
	area := geom.Around(geom.Vec2{}, far+o.radius())
	fixtures := slices.DeleteFunc(s.fixturesIn(area.Moved(o.position.Flat())), func(f placedFixture) bool { return f.o.Root() == vehicle.Root() })
	if far > slowStride*maxStrides || !s.gather(&s.space, o, area, far, fixtures) {
		return
	}
	for _, side := range [...]geom.Vec2{ahead.Right().Mul(-1), ahead.Right(), ahead.Mul(-1), ahead} {
		if to, clear := s.space.Reach(geom.Vec3{Y: o.position.Y}, side.Mul(far), MaxCoordinate); clear {
			height := max(to.Feet.Y, o.position.Y)
			o.reshape(func() { o.position = confined(o.position.Flat().Add(to.Feet.Flat()).At(height)) })
			return
		}
	}
}

// Mounted is what the object rides on, or nil.
func (o *Object) Mounted() *Object {
	if seat := o.seat(); seat != nil {
		return seat.mount
	}
	return nil
}

// Driven is the character that moves when this one wants to: itself, or its vehicle.
func (o *Object) Driven() *Object {
	for seat := o.seat(); seat != nil && seat.driver && seat.mount.kind == Character &&
		!o.ghost() && !seat.mount.ghost(); seat = o.seat() {
		o = seat.mount
	}
	return o
}

func (o *Object) burden(more int) {
	for above := o; above != nil; above = above.Mounted() {
		above.more.load.all += more
	}
}

func (o *Object) ridesOn(mount *Object) bool {
	for above := o.Mounted(); above != nil; above = above.Mounted() {
		if o.scene.work++; above == mount {
			return true
		}
	}
	return false
}

// Root is what carries the object and rides on nothing, which may be itself.
func (o *Object) Root() *Object {
	for o.seat() != nil {
		o = o.more.seat.mount
		o.scene.work++
	}
	return o
}

// carry puts the object's riders in their seats.
func (o *Object) carry() {
	for _, rider := range o.riders() {
		rider.ride()
	}
}

func (o *Object) ride() {
	seat := o.more.seat
	o.relocate(confined(seat.mount.position.Add(seat.mount.rotation.Rotate(seat.offset))), seat.mount.rotation.Mul(seat.rotation).Unit())
}
