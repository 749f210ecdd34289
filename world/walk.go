package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	collide "paranode/world/internal/flat"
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
	way = s.move(o, way)
	left := o.goal.Sub(flat(o.position)).Len()
	if left < allowance {
		o.SetPosition(mgl64.Vec3{o.goal.X(), o.position.Y(), o.goal.Y()})
	} else if distance-left <= minProgress*way.Len() {
		o.hasGoal = false
	}
}

// move turns a character along wish and takes it as far as the solids allow.
// It returns the part of wish that it tried.
func (s *Scene) move(o *Object, wish mgl64.Vec2) mgl64.Vec2 {
	o.easing = false
	o.disturb()
	if wish == (mgl64.Vec2{}) {
		return wish
	}
	for !s.survey(o, wish.Len()) {
		if wish = wish.Mul(0.25); wish.Len() < minRadius {
			return mgl64.Vec2{}
		}
	}
	by := s.obstacles.Slide(wish)
	s.countTests()
	o.shift(by, Turn(Facing(level(wish))))
	return wish
}

// cramped reports whether a character is on its way out of solids that it
// overlaps, and sets it on its way if it should be.
func (s *Scene) cramped(o *Object) bool {
	if o.easing || !s.survey(o, 0) {
		return o.easing
	}
	depth, _ := s.obstacles.Overlap()
	s.countTests()
	if limit := depth + refugeRange; depth > 0 && s.survey(o, limit) {
		o.refuge, o.easing = s.obstacles.Refuge(limit)
		s.countTests()
	}
	return o.easing
}

func (s *Scene) countTests() { s.work += touchWork * int64(s.obstacles.Tests()) }

// ease takes a cramped character one tick's way towards its refuge.
func (o *Object) ease() {
	step := o.refuge.Mul(min(1, easeSpeed/TickRate/o.refuge.Len()))
	o.refuge = o.refuge.Sub(step)
	o.easing = o.refuge.Len() > allowance
	o.shift(step, o.rotation)
}

func (o *Object) shift(by mgl64.Vec2, rotation mgl64.Quat) {
	o.scene.work += moveWork * int64(1+o.carried)
	position := confined(o.position.Add(level(by)))
	if position != o.position || rotation != o.rotation {
		o.position, o.rotation = position, rotation
		o.moved()
	}
}

// survey sets s.obstacles to the solids that a character can touch within a
// stride, as seen from where it stands: small numbers, however far out the
// scene is. It fails if there are more than maxSolids.
func (s *Scene) survey(o *Object, stride float64) bool {
	radius, tall := o.reach(), o.scale.Y()
	s.obstacles.Reset(radius)
	solids := s.near(&s.solids, o.position, radius+stride)
	if len(solids) > maxSolids {
		return false
	}
	s.work += int64(sortWork*len(solids) + 1 + o.carried)
	slices.SortFunc(solids, byID)
	o.markLoad(true)
	defer o.markLoad(false)
	for _, solid := range solids {
		if solid.load {
			continue
		}
		box := collide.Box{
			Base:     solid.position.Sub(o.position),
			Rotation: solid.rotation,
			Size:     scaled(solid.body.Size, solid.scale),
		}
		s.obstacles.Add(box, ankleHeight*tall, headHeight*tall)
	}
	return true
}
