package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// An emitter is one whose particles may be in view.
type emitter struct {
	*world.Emitter
	rank     rank
	distance float64
	// shift takes its scene to the world, less the eye.
	shift mgl64.Vec3
	// trail is nil if it is not remembered. It then has always been here.
	trail *trail
	here  waypoint
}

// A particle is worked out anew in each frame, from its number and the time.
type particle struct {
	at mgl64.Vec3
	// ahead is how far, along the view.
	ahead, size float64
	color       [4]float32
}

// addEmitter notes an object's, if it may have particles in view.
func (r *Renderer) addEmitter(o *object, shift, velocity mgl64.Vec3) {
	e := emitter{Emitter: &o.Effects.Emitter, rank: o.rank, shift: shift, here: waypoint{o.now, o.Position, o.Rotation.Normalize()}}
	if !(e.Life > 0 && o.now >= e.Start && (e.Burst > 0 && o.now < e.Start+e.Life || e.Rate > 0 && o.now < e.Stop+e.Life)) {
		return
	}
	reach := e.Offset.Len() + e.Radius + (e.Velocity.Len()+e.Spread+e.Acceleration.Len()*e.Life/2)*e.Life + max(e.Size[0], e.Size[1])
	if o.ID != 0 {
		if e.trail, _ = r.particles.trails.Get(rank{id: o.ID, layer: o.rank.layer}, 1, maxTrails, func() *trail { return &trail{} }); e.trail != nil {
			e.trail.note(e.here, velocity, e.Life)
			reach += e.trail.length(e.Life)
		}
	}
	at := o.Position.Add(shift)
	if e.distance = at.Len(); e.distance-reach < r.view.sight && r.view.frustum.Sees(around(at, reach)) {
		if r.particles.emitters = append(r.particles.emitters, e); len(r.particles.emitters) > 4*maxEmitters {
			r.particles.keepNearest()
		}
	}
}

// emit appends the particles that are alive, up to room of them, the youngest first.
func (e *emitter) emit(all []particle, room int) []particle {
	now := e.here.time
	if e.Rate > 0 {
		rate := min(e.Rate, maxEmitted/e.Life)
		last := math.Floor((min(now, e.Stop) - e.Start) * rate)
		for i := 0.0; i <= last && room > 0 && now-e.Start-(last-i)/rate < e.Life; i++ {
			all, room = append(all, e.particle(2*uint64(last-i), e.Start+(last-i)/rate)), room-1
		}
	}
	for i := 0; i < min(e.Burst, room) && now-e.Start < e.Life; i++ {
		all = append(all, e.particle(2*uint64(i)+1, e.Start))
	}
	return all
}

func (e *emitter) particle(number uint64, born float64) (p particle) {
	position, rotation := e.here.position, e.here.rotation
	if e.trail != nil {
		position, rotation = e.trail.at(born)
	}
	random := dice(uint64(e.rank.id)*0xd1342543de82ef95 ^ math.Float64bits(e.Start) ^ number*0xaf251af3b0f025b5)
	age := e.here.time - born
	own := e.Offset.Add(random.inBall().Mul(e.Radius)).Add(e.Velocity.Add(random.inBall().Mul(e.Spread)).Mul(age))
	p.at = position.Add(e.shift).Add(rotation.Rotate(own)).Add(e.Acceleration.Mul(age * age / 2))
	share := age / e.Life
	p.size = e.Size[0] + (e.Size[1]-e.Size[0])*share
	for c, first := range e.Color[0] {
		p.color[c] = float32(saturate(float64(first) + float64(e.Color[1][c]-first)*share))
	}
	return p
}

// dice gives numbers that look random, and follow from its value.
type dice uint64

func (d *dice) roll() uint64 {
	*d += 0x9e3779b97f4a7c15
	h := uint64(*d^*d>>32) * 0xd6e8feb86659fd93
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// inBall is a point within 1 of the origin, any as likely as another.
func (d *dice) inBall() mgl64.Vec3 {
	for {
		h := d.roll()
		part := func(shift int) float64 { return float64(int16(h>>shift)) / (1 << 15) }
		if v := (mgl64.Vec3{part(16), part(32), part(48)}); v.Dot(v) <= 1 {
			return v
		}
	}
}
