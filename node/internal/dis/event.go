package dis

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

// Party is an entity in an event: one of the world's, which has a Key, or another's.
type Party struct {
	Key Key
	ID  pdu.ID
}

// Event is a shot, a detonation or a collision, in the world's coordinates.
type Event struct {
	Kind     pdu.Kind
	From, To Party
	// ID ties a detonation to its shot.
	ID                 pdu.ID
	Position, Velocity mgl64.Vec3
	Munition           pdu.Type
	// Result is a detonation's, and Mass that of From in a collision, in kilograms.
	Result uint8
	Mass   float64
}

func (x *Exercise) hearEvent(p *pdu.PDU) *Event {
	e := &Event{Kind: p.Kind}
	shot := func(s pdu.Shot, at pdu.Location, v pdu.Vector, d pdu.Descriptor) {
		e.From, e.To, e.ID, e.Munition = x.party(s.Shooter), x.party(s.Target), s.Event, d.Type
		e.Position, e.Velocity = x.frame.point(at), x.frame.direction(v)
	}
	switch f, d, c := p.Fire, p.Detonation, p.Collision; {
	case f != nil:
		shot(f.Shot, f.Location, f.Velocity, f.Descriptor)
	case d != nil:
		shot(d.Shot, d.Location, d.Velocity, d.Descriptor)
		e.Result = d.Result
	default:
		e.From, e.To, e.ID, e.Velocity = x.party(c.Issuer), x.party(c.Other), c.Event, x.frame.direction(c.Velocity)
		if c.Mass > 0 {
			e.Mass = float64(c.Mass)
		}
		// The PDU has no place of its own.
		if pose, known := x.poseOf(e.From); known {
			e.Position = pose.Position
		} else if pose, known = x.poseOf(e.To); known {
			e.Position = pose.Position
		}
	}
	return e
}

func (x *Exercise) party(id pdu.ID) Party {
	if l := x.numbered[id.Number]; l != nil && x.settings.Owns(id) {
		return Party{l.key, id}
	}
	return Party{ID: id}
}

func (x *Exercise) idOf(p Party) pdu.ID {
	if l := x.locals[p.Key]; l != nil {
		return x.id(l.number)
	}
	return p.ID
}

func (x *Exercise) poseOf(p Party) (Pose, bool) {
	if l := x.locals[p.Key]; l != nil {
		return l.seen, true
	}
	if o := x.outsiders[p.ID]; o != nil {
		return o.poseAt(x.now), true
	}
	return Pose{}, false
}

// Announce sends an event of the world's, whose ID has only a Number. It is called
// after the reports, so that the parties are known.
func (x *Exercise) Announce(e Event) {
	shot := pdu.Shot{Shooter: x.idOf(e.From), Target: x.idOf(e.To), Event: x.id(e.ID.Number)}
	at, velocity, munition := x.frame.location(e.Position), x.frame.vector(e.Velocity), pdu.Descriptor{Type: e.Munition, Quantity: 1}
	var offset pdu.Vector
	if target, known := x.poseOf(e.To); known {
		offset = narrow(toBody.Mul(target.Rotation.Conjugate()).Rotate(e.Position.Sub(target.Position)))
	}
	switch e.Kind {
	case pdu.KindFire:
		x.send(pdu.PDU{Fire: &pdu.Fire{Shot: shot, Location: at, Velocity: velocity, Descriptor: munition}})
	case pdu.KindDetonation:
		x.send(pdu.PDU{Detonation: &pdu.Detonation{Shot: shot, Location: at, Velocity: velocity, Descriptor: munition, Offset: offset, Result: e.Result}})
	case pdu.KindCollision:
		if x.locals[e.From.Key] != nil { // only an entity can issue one
			x.send(pdu.PDU{Collision: &pdu.Collision{Issuer: shot.Shooter, Other: shot.Target, Event: shot.Event, Velocity: velocity, Mass: float32(e.Mass), Offset: offset}})
		}
	}
}
