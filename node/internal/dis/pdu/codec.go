package pdu

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
)

const (
	headerBytes = 12
	// MaxBytes is the standard's limit for a PDU.
	MaxBytes = 8192
	// alignment is that of the PDUs in a bundle of version 7.
	alignment = 8
	// farthest and fastest are past anything in orbit, and keep predictions finite.
	farthest, fastest = 1e10, 1e7
)

// ErrUnknown is wrapped by the error for a PDU of another type or version.
var ErrUnknown = errors.New("not bridged")

// Split gives the PDUs of a datagram, which may be a bundle. If a length is impossible,
// all the rest comes as one piece, which Decode refuses.
func Split(datagram []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := 0; at < len(datagram); {
			rest := datagram[at:]
			if len(rest) >= headerBytes {
				if n := int(binary.BigEndian.Uint16(rest[8:])); n >= headerBytes && n <= len(rest) {
					rest = rest[:n]
				}
			}
			if !yield(rest) {
				return
			}
			// No PDU begins with a zero, so padding is known in either version.
			for at += len(rest); at%alignment != 0 && at < len(datagram) && datagram[at] == 0; {
				at++
			}
		}
	}
}

// Decode reads one PDU. It keeps no part of data.
func Decode(data []byte) (*PDU, error) {
	p := &PDU{}
	if _, err := binary.Decode(data, binary.BigEndian, &p.Header); err != nil {
		return nil, fmt.Errorf("it has %d bytes, and a header takes %d", len(data), headerBytes)
	}
	switch {
	case int(p.Length) != len(data):
		return nil, fmt.Errorf("its header gives a length of %d, but it has %d bytes", p.Length, len(data))
	case p.Version != 6 && p.Version != 7:
		return nil, fmt.Errorf("DIS version %d is %w", p.Version, ErrUnknown)
	case p.Kind < KindEntityState || p.Kind > KindCollision:
		return nil, fmt.Errorf("PDU type %d is %w", p.Kind, ErrUnknown)
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(data), MaxBytes)
	}
	if !p.readBody(data[headerBytes:]) {
		return nil, fmt.Errorf("%d bytes are too few for this PDU of type %d", len(data), p.Kind)
	}
	if !p.sane() {
		return nil, fmt.Errorf("a place or a rate of %s is not a number, or is far too great", p.Issuer())
	}
	return p, nil
}

func (p *PDU) readBody(data []byte) (ok bool) {
	var count uint8
	switch p.Kind {
	case KindEntityState:
		p.State, ok = take[EntityState](&data)
		count = p.State.ParameterCount
	case KindFire:
		p.Fire, ok = take[Fire](&data)
	case KindDetonation:
		p.Detonation, ok = take[Detonation](&data)
		count = p.Detonation.ParameterCount
	case KindCollision:
		p.Collision, ok = take[Collision](&data)
	}
	for size := len(Parameter{}); ok && count > 0; count-- {
		if ok = len(data) >= size; ok {
			p.Parameters, data = append(p.Parameters, Parameter(data)), data[size:]
		}
	}
	return ok
}

func take[Body EntityState | Fire | Detonation | Collision](data *[]byte) (*Body, bool) {
	body := new(Body)
	n, err := binary.Decode(*data, binary.BigEndian, body)
	*data = (*data)[n:]
	return body, err == nil
}

func (p *PDU) sane() bool {
	switch {
	case p.State != nil:
		s := p.State
		return within(s.Location, s.Velocity, s.Orientation, s.Acceleration, s.AngularVelocity)
	case p.Fire != nil:
		return within(p.Fire.Location, p.Fire.Velocity)
	case p.Detonation != nil:
		return within(p.Detonation.Location, p.Detonation.Velocity)
	}
	return within(Location{}, p.Collision.Velocity)
}

// within is false for NaN.
func within(at Location, rates ...Vector) bool {
	ok := true
	for i := range at {
		ok = ok && math.Abs(at[i]) <= farthest
		for _, rate := range rates {
			ok = ok && math.Abs(float64(rate[i])) <= fastest
		}
	}
	return ok
}

// Encode writes a PDU, with its kind, family, length and count as its body has them.
func (p *PDU) Encode() []byte {
	header, count := p.Header, uint8(len(p.Parameters))
	var body []byte
	switch {
	case p.State != nil:
		state := *p.State
		state.ParameterCount = count
		header.Kind, header.Family, body = KindEntityState, entityFamily, put(&state)
	case p.Fire != nil:
		header.Kind, header.Family, body = KindFire, warfareFamily, put(p.Fire)
	case p.Detonation != nil:
		detonation := *p.Detonation
		detonation.ParameterCount = count
		header.Kind, header.Family, body = KindDetonation, warfareFamily, put(&detonation)
	default:
		header.Kind, header.Family, body = KindCollision, entityFamily, put(p.Collision)
	}
	for _, parameter := range p.Parameters {
		body = append(body, parameter[:]...)
	}
	header.Length = uint16(headerBytes + len(body))
	return append(put(&header), body...)
}

func put[Part Header | EntityState | Fire | Detonation | Collision](part *Part) []byte {
	data, _ := binary.Append(nil, binary.BigEndian, part) // each has a fixed size
	return data
}
