package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

// Gait is how a character gets about.
type Gait struct {
	// Speed is its pace and JumpSpeed its take-off, in metres a second.
	Speed, JumpSpeed float64
	// Height and StepHeight, the highest ledge that it walks up, are in metres at
	// scale 1. A step is never over maxStepShare of the height.
	Height, StepHeight float64
	// SlopeLimit is the steepest that it stands on, in radians under a quarter turn.
	SlopeLimit float64
	// Flying frees it from gravity, and has it go to its waypoints' heights.
	Flying bool
	// Straight has it head for each waypoint without looking for a path.
	Straight bool
}

const maxStepShare = 0.75

// gait is a Gait with the tangent of its slope limit.
type gait struct {
	Gait
	rise float64
}

var defaultGait = newGait(Gait{Speed: 4, JumpSpeed: 5, Height: 1.8, StepHeight: 0.5, SlopeLimit: math.Pi / 4})

// DefaultGait is that of a new character.
func DefaultGait() Gait { return defaultGait.Gait }

func newGait(g Gait) *gait {
	// A slope of just the limit is walkable, although its heights were rounded.
	const forgiven, steepest = 1e-4, 1.56
	sin, cos := geom.Sincos(min(g.SlopeLimit+forgiven, steepest))
	return &gait{g, sin / cos}
}

func (o *Object) gait() *gait {
	if o.more == nil || o.more.gait == nil {
		return defaultGait
	}
	return o.more.gait
}

// Gait is a character's.
func (o *Object) Gait() Gait { return o.gait().Gait }

// SetGait changes how a character gets about.
func (o *Object) SetGait(g Gait) {
	switch more := o.extras(); {
	case g == defaultGait.Gait:
		more.gait = nil
	case more.gait != nil && more.gait.SlopeLimit == g.SlopeLimit:
		more.gait.Gait = g
	default:
		more.gait = newGait(g)
	}
	if a := o.actor(); a != nil && g.Flying {
		a.rise = 0
	}
	o.tidy()
	o.unsettle()
}

func (o *Object) stride() float64 { return o.gait().Speed / TickRate }

// mover is the character as collisions know it.
func (o *Object) mover() collide.Body {
	g, height := o.gait(), o.height()
	step := min(geom.Mul(g.StepHeight, o.scale.Y), geom.Mul(height, maxStepShare))
	return collide.Body{Radius: o.radius(), Height: height, Climber: terrain.Climber{Step: step, Rise: g.rise}}
}

// free reports whether the object is a character that moves by itself.
func (o *Object) free() bool {
	return o.kind == Character && o.flags&(entered|roleBits) == entered && o.seat() == nil
}

// Jump sends a character that is standing, or the vehicle that it drives, upwards.
func (o *Object) Jump() {
	if o = o.Driven(); o.free() && !o.gait().Flying {
		o.act().jumping = true
	}
}

// Standing reports whether a character is on a floor that it does not slip from.
func (o *Object) Standing() bool {
	if o.ghost() {
		return o.seat() == nil && !o.gait().Flying && (o.actor() == nil || !o.actor().falling)
	}
	if a := o.actor(); a != nil && !a.unsure {
		return a.standing
	}
	if !o.free() {
		return false
	}
	s := o.scene
	if !s.gather(&s.space, o, geom.Around(geom.Vec2{}, o.radius()), 0, s.fixturesIn(o.area())) {
		return false
	}
	floor := s.space.Floor(geom.Vec2{}, geom.Vec3{Y: o.position.Y})
	return !floor.Unknown && floor.Height >= o.position.Y-allowance
}

// Velocity is how a character, or the vehicle that it drives, moved in the last
// tick, in metres a second.
func (o *Object) Velocity() mgl64.Vec3 {
	if a := o.Driven().actor(); a != nil {
		return a.velocity.Array()
	}
	return mgl64.Vec3{}
}
