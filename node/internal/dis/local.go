package dis

import (
	"hash/crc32"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

// Key is the world's number for one of its entities. Zero is none.
type Key uint64

// Identity is what one is to the exercise.
type Identity struct {
	Type    pdu.Type
	Force   uint8
	Marking pdu.Marking
	Damage  uint8
}

// local is an entity of the world.
type local struct {
	key    Key
	number uint16
	// seen is its last report, and rates what the last two differed by.
	seen   Pose
	seenAt time.Duration
	rates  rates
	// told is the last state that was sent, if any, and course what others make of it.
	told     *pdu.EntityState
	toldAt   time.Duration
	course   course
	identity Identity
}

type rates struct{ acceleration, spin mgl64.Vec3 }

// Report says how an entity is in this step. Its DIS number comes from lasting, which
// is asked once, so that it stays when the world changes host.
func (x *Exercise) Report(key Key, lasting func() string, identity Identity, pose Pose) {
	l := x.locals[key]
	if l == nil {
		if len(x.locals) >= MaxEntities {
			return
		}
		l = &local{key: key, number: x.freeNumber(lasting()), seen: pose, seenAt: x.now}
		x.locals[key], x.numbered[l.number] = l, l
	}
	steady := l.see(x.now, pose)
	if x.states < maxStates && (l.told == nil || identity != l.identity || x.now-l.toldAt >= x.settings.Heartbeat || l.astray(x.now)) {
		x.tell(l, identity, steady)
	}
}

func (x *Exercise) freeNumber(lasting string) uint16 {
	number := uint16(crc32.ChecksumIEEE([]byte(lasting))%pdu.MaxNumber) + 1
	for x.numbered[number] != nil {
		number = number%pdu.MaxNumber + 1
	}
	return number
}

// see gives the rates that have held for two steps. A jolt would make a wild prediction.
func (l *local) see(now time.Duration, pose Pose) (steady rates) {
	former := l.rates
	if l.rates = (rates{}); now > l.seenAt && pose != l.seen {
		perSecond := 1 / (now - l.seenAt).Seconds()
		l.rates = rates{pose.Velocity.Sub(l.seen.Velocity).Mul(perSecond), between(l.seen.Rotation, pose.Rotation).Mul(perSecond)}
	}
	l.seen, l.seenAt = pose, now
	return rates{agreed(former.acceleration, l.rates.acceleration), agreed(former.spin, l.rates.spin)}
}

func agreed(before, now mgl64.Vec3) mgl64.Vec3 {
	if now.Sub(before).Len() < steadyShare*now.Len() {
		return now
	}
	return mgl64.Vec3{}
}

func (l *local) astray(now time.Duration) bool {
	expected := l.course.after((now - l.toldAt).Seconds())
	return expected.Position.Sub(l.seen.Position).Len() > positionThreshold || between(expected.Rotation, l.seen.Rotation).Len() > angleThreshold
}

func (x *Exercise) tell(l *local, identity Identity, steady rates) {
	l.told = &pdu.EntityState{
		ID: x.id(l.number), Force: identity.Force, Type: identity.Type, AlternativeType: identity.Type,
		Appearance: pdu.Damaged(identity.Damage), Marking: identity.Marking, Algorithm: pdu.RVW,
		Location: x.frame.location(l.seen.Position), Velocity: x.frame.vector(l.seen.Velocity), Orientation: x.frame.euler(l.seen.Rotation),
		Acceleration:    x.frame.vector(steady.acceleration),
		AngularVelocity: narrow(toBody.Mul(l.seen.Rotation.Conjugate()).Rotate(steady.spin)),
	}
	l.toldAt, l.course, l.identity = x.now, x.frame.course(l.told), identity
	x.states++
	x.send(pdu.PDU{State: l.told})
}

func (x *Exercise) withdrawUnreported() {
	for key, l := range x.locals {
		if l.seenAt == x.now || x.states >= maxStates {
			continue
		}
		if l.told != nil {
			l.told.Location = x.frame.location(l.seen.Position)
			l.told.Appearance |= pdu.Deactivated
			x.states++
			x.send(pdu.PDU{State: l.told})
		}
		delete(x.locals, key)
		delete(x.numbered, l.number)
	}
}
