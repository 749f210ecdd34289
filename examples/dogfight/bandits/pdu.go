package main

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	site, application                         = 50, 1
	entityStateType, fireType, detonationType = 1, 2, 3
	opposingForce, entityImpact, straightLine = 2, 1, 2
	damageShift, deactivated                  = 3, 1 << 23
)

var fighter, cannon = [8]byte{1, 2, 0, 0, 1}, [8]byte{2, 1, 0, 0, 2}

type id struct{ Site, Application, Number uint16 }

type header struct {
	Version, Exercise, Type, Family uint8
	Timestamp                       uint32
	Length, _                       uint16
}

type entityState struct {
	ID          id
	Force, _    uint8
	Type, _     [8]byte
	Velocity    mgl32.Vec3
	Location    mgl64.Vec3
	Orientation mgl32.Vec3
	Appearance  uint32
	Algorithm   uint8
	_           [39]byte
	Charset     uint8
	Marking     [11]byte
	_           uint32
}

type fire struct {
	Shooter, Target, _, Event id
	_                         uint32
	Location                  mgl64.Vec3
	Munition, _               [8]byte
	_                         [4]float32
}

type detonation struct {
	Shooter, Target, _, Event id
	_                         mgl32.Vec3
	Location                  mgl64.Vec3
	Munition, _               [8]byte
	_                         mgl32.Vec3
	Result                    uint8
	_                         [3]byte
}

func write[Body entityState | fire | detonation](to []byte, now float64, kind uint8, body Body) []byte {
	h := header{Version: 7, Exercise: 1, Type: kind, Family: min(kind, 2), Timestamp: uint32(math.Mod(now/3600, 1)*(1<<31)) << 1}
	h.Length = uint16(binary.Size(h) + binary.Size(body))
	to, _ = binary.Append(to, binary.BigEndian, h) // both have a fixed size
	to, _ = binary.Append(to, binary.BigEndian, body)
	return to
}

func read[Body entityState | detonation](datagram []byte, kind uint8) (body Body, ok bool) {
	var h header
	n, err := binary.Decode(datagram, binary.BigEndian, &h)
	if err == nil && h.Type == kind {
		_, err = binary.Decode(datagram[n:], binary.BigEndian, &body)
	}
	return body, err == nil && h.Type == kind
}

func statePDU(now float64, b *bandit, name string) []byte {
	front := b.velocity().Normalize()
	level := front.Cross(mgl64.Vec3{1, 0, 0}).Normalize()
	right := mgl64.QuatRotate(b.bank, front).Rotate(level)
	down := front.Cross(right)
	angles := mgl64.Vec3{math.Atan2(front[1], front[0]), -math.Asin(front[2]), math.Atan2(right[2], down[2])}
	state := entityState{
		ID: b.id, Force: opposingForce, Type: fighter, Appearance: b.damage << damageShift, Algorithm: straightLine, Charset: 1,
		Location: b.at, Velocity: narrow(b.velocity()), Orientation: narrow(angles),
	}
	copy(state.Marking[:], name)
	return write(nil, now, entityStateType, state)
}

// shotPDUs bundles a shot with its hit.
func shotPDUs(now float64, b *bandit, target id, number uint16, hit mgl64.Vec3) []byte {
	event := id{site, application, number}
	bundle := write(nil, now, fireType, fire{Shooter: b.id, Target: target, Event: event, Location: b.at, Munition: cannon})
	return write(bundle, now, detonationType, detonation{Shooter: b.id, Target: target, Event: event, Location: hit, Munition: cannon, Result: entityImpact})
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
