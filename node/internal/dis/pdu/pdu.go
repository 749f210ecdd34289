// Package pdu reads and writes four of the protocol data units of DIS (IEEE 1278.1),
// versions 6 and 7. It knows only bytes.
package pdu

import (
	"encoding/binary"
	"math"
)

// Kind is a PDU's type.
type Kind uint8

// The kinds that are read and written.
const (
	KindEntityState Kind = 1
	KindFire        Kind = 2
	KindDetonation  Kind = 3
	KindCollision   Kind = 4
)

// The families of those kinds.
const entityFamily, warfareFamily = 1, 2

// Header begins every PDU. Encode fills in Kind, Family and Length.
type Header struct {
	Version, Exercise uint8
	Kind              Kind
	Family            uint8
	Timestamp         Timestamp
	Length            uint16
	// Status is padding before version 7.
	Status uint8
	_      uint8
}

// PDU has one body, which for a state or a detonation may have Parameters.
type PDU struct {
	Header
	State      *EntityState
	Fire       *Fire
	Detonation *Detonation
	Collision  *Collision
	Parameters []Parameter
}

// EntityState is where an entity is, what it is, and how to predict it.
type EntityState struct {
	ID                    ID
	Force                 uint8
	ParameterCount        uint8
	Type, AlternativeType Type
	Velocity              Vector
	Location              Location
	// Orientation is psi, theta and phi: turns about Z, then Y, then X.
	Orientation     Vector
	Appearance      Appearance
	Algorithm       Algorithm
	OtherReckoning  [15]byte
	Acceleration    Vector
	AngularVelocity Vector
	Marking         Marking
	Capabilities    uint32
}

// Shot is what a Fire and its Detonation both begin with.
type Shot struct{ Shooter, Target, Munition, Event ID }

// Fire is the launch of a munition or an expendable.
type Fire struct {
	Shot
	Mission    uint32
	Location   Location
	Descriptor Descriptor
	Velocity   Vector
	Range      float32
}

// Detonation is an impact or an explosion.
type Detonation struct {
	Shot
	Velocity   Vector
	Location   Location
	Descriptor Descriptor
	// Offset is along the target's own axes.
	Offset         Vector
	Result         uint8
	ParameterCount uint8
	_              uint16
}

// Collision is one entity's report of having hit something.
type Collision struct {
	Issuer, Other, Event ID
	Type                 uint8
	_                    uint8
	Velocity             Vector
	Mass                 float32
	// Offset is along the axes of Other.
	Offset Vector
}

// Descriptor is a munition's. An expendable has only a Type.
type Descriptor struct {
	Type                          Type
	Warhead, Fuse, Quantity, Rate uint16
}

// Explosion gives what a detonation that is not of a munition has in its descriptor:
// the material, and the kilograms of TNT.
func (p *PDU) Explosion() (material uint16, force float32, ok bool) {
	const typeShift, typeMask, explosion = 4, 3, 2
	if p.Detonation == nil || p.Version < 7 || p.Status>>typeShift&typeMask != explosion {
		return 0, 0, false
	}
	d := p.Detonation.Descriptor
	return d.Warhead, math.Float32frombits(uint32(d.Quantity)<<16 | uint32(d.Rate)), true
}

// Parameter is a variable parameter record, whose first byte is its type.
type Parameter [16]byte

// Articulation gives an articulated part's type, such as a turret's azimuth, and value.
func (p Parameter) Articulation() (part uint32, value float32, ok bool) {
	return binary.BigEndian.Uint32(p[4:]), math.Float32frombits(binary.BigEndian.Uint32(p[8:])), p[0] == 0
}

// Issuer is the entity or the event whose site and application say who sent the PDU.
func (p *PDU) Issuer() ID {
	switch {
	case p.State != nil:
		return p.State.ID
	case p.Fire != nil:
		return p.Fire.Event
	case p.Detonation != nil:
		return p.Detonation.Event
	}
	return p.Collision.Issuer
}
