package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
)

// WalkTo sends a character straight towards a point, keeping its own height.
// It slides along what is in the way, and gives up when it gets no nearer.
func (o *Object) WalkTo(point mgl64.Vec3) {
	o.goal, o.hasGoal = flat(point), true
	o.disturb()
}

// SetSpeed sets a character's pace in metres a second.
func (o *Object) SetSpeed(speed float64) {
	o.speed = speed
	o.disturb()
}

// free reports whether the object is a character that moves by itself.
func (o *Object) free() bool {
	return o.body.Kind == Character && o.entered() && o.seat == nil
}

func (o *Object) walking() bool { return o.hasGoal && o.speed > 0 }

func (o *Object) stride() float64 { return o.speed / TickRate }

// walk takes one stride towards the goal.
func (s *Scene) walk(o *Object) {
	way := o.goal.Sub(flat(o.position))
	distance := way.Len()
	if distance > o.stride()+allowance {
		way = way.Mul(o.stride() / distance)
	}
	s.move(o, way)
	left := o.goal.Sub(flat(o.position)).Len()
	if left < allowance {
		o.SetPosition(mgl64.Vec3{o.goal.X(), o.position.Y(), o.goal.Y()})
	} else if distance-left <= minProgress*way.Len() {
		o.hasGoal = false
	}
}

// move turns a character along wish and takes it as far as the solids allow.
func (s *Scene) move(o *Object, wish mgl64.Vec2) {
	o.easing = false
	o.disturb()
	if wish != (mgl64.Vec2{}) {
		o.shift(s.surroundings(o, wish.Len()).Slide(wish), Turn(Facing(level(wish))))
	}
}

// cramped reports whether a character is on its way out of solids that it
// overlaps, and sets it on its way if it should be.
func (s *Scene) cramped(o *Object) bool {
	if o.easing {
		return true
	}
	if depth, _ := s.surroundings(o, 0).Overlap(); depth > 0 {
		limit := depth + refugeRange
		o.refuge, o.easing = s.surroundings(o, limit).Refuge(limit)
	}
	return o.easing
}

// ease takes a cramped character one tick's way towards its refuge.
func (o *Object) ease() {
	step := o.refuge.Mul(min(1, easeSpeed/TickRate/o.refuge.Len()))
	o.refuge = o.refuge.Sub(step)
	o.easing = o.refuge.Len() > allowance
	o.shift(step, o.rotation)
}

func (o *Object) shift(by mgl64.Vec2, rotation mgl64.Quat) {
	position := o.position.Add(level(by))
	for _, axis := range [...]int{0, 2} {
		position[axis] = mgl64.Clamp(position[axis], -MaxCoordinate, MaxCoordinate)
	}
	if position != o.position || rotation != o.rotation {
		o.position, o.rotation = position, rotation
		o.moved()
	}
}

// surroundings are the solids that a character can touch within a stride, as
// seen from where it stands: small numbers, however far out the scene is.
func (s *Scene) surroundings(o *Object, stride float64) *collide.Obstacles {
	radius, tall := o.reach(), o.scale.Y()
	s.obstacles.Reset(radius)
	s.found = s.solids.Near(s.found[:0], flat(o.position), radius+stride)
	slices.SortFunc(s.found, byID)
	for _, solid := range s.found {
		if solid.root() == o {
			continue
		}
		box := collide.Box{
			Base:     solid.position.Sub(o.position),
			Rotation: solid.rotation,
			Size:     scaled(solid.body.Size, solid.scale),
		}
		s.obstacles.Add(box, ankleHeight*tall, headHeight*tall)
	}
	return &s.obstacles
}
