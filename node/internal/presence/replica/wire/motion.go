package wire

import "paranode/node/internal/presence/replica/reckon"

// MotionBit is set in the first byte of a motion, and of no other record.
const MotionBit = 0x80

// The rest of that byte.
const (
	rough = 1 << iota
	moving
	upright // heights are given
	falling
	extra // a second byte of flags follows the handle

	turnMask  = 3 << 5
	turnSame  = 0 << 5
	turnAlong = 1 << 5
	turnYaw   = 2 << 5
	turnFull  = 3 << 5
)

// The second byte.
const (
	leap = 1 << iota
	spinning
	arc
	floored
)

// alongAngle is how nearly a mover must face its way for that to be all that is said.
const alongAngle = 0.03

// Style says how a motion is to be written.
type Style struct {
	// Rough trades millimetres for bytes. Along has a mover face the way it goes.
	Rough, Along, Leap bool
}

func flag(bit byte, set bool) byte {
	if set {
		return bit
	}
	return 0
}

func units(tag byte) (length, speed int64) {
	if tag&rough != 0 {
		return roughLength, roughSpeed
	}
	return 1, 1
}

// Motion appends a course, written against a state, which it brings up to date.
func (b Buffer) Motion(handle uint64, s *State, stamp int64, c *reckon.Course, style Style) Buffer {
	tag := MotionBit | flag(rough, style.Rough) | flag(falling, c.Falling)
	length, speed := units(tag)
	expected, step, velocity := s.expected(stamp), thousandths(c.Position), thousandths(c.Velocity)
	for i := range step {
		step[i], velocity[i] = divide(step[i]-expected[i], length), divide(velocity[i], speed)
	}
	tag |= flag(moving, velocity != [3]int64{}) | flag(upright, step[1] != 0 || velocity[1] != 0)
	turn, spin := pack(c.Rotation), thousandths(c.Spin)
	switch {
	case (velocity[0] != 0 || velocity[2] != 0) &&
		(style.Along || style.Rough && reckon.Angle(c.Rotation, reckon.Heading(c.Velocity)) < alongAngle):
		tag |= turnAlong
	case turn == s.turn:
	case turn[0] == 0 && turn[2] == 0:
		tag |= turnYaw
	default:
		tag |= turnFull
	}
	more := flag(leap, style.Leap) | flag(spinning, spin != [3]int64{}) | flag(arc, c.Arc) | flag(floored, c.Floored)
	tag |= flag(extra, more != 0)
	b = append(b, tag).Uint(handle)
	body := len(b)
	if more != 0 {
		b = append(b, more)
	}
	if b = b.axes(step, tag&upright != 0); tag&moving != 0 {
		b = b.axes(velocity, tag&upright != 0)
	}
	switch tag & turnMask {
	case turnYaw:
		b = b.Int(turn[1])
	case turnFull:
		b = b.axes(turn, true)
	}
	if more&spinning != 0 {
		b = b.axes(spin, true)
	}
	if c.Floored {
		b = b.Int(bound(expected[1]+step[1]*length) - milli(c.Floor))
	}
	// Reading it back is what keeps the two ends the same.
	(&Reader{Rest: b[body:]}).Motion(tag, s, stamp)
	return b
}

func (b Buffer) axes(v [3]int64, withY bool) Buffer {
	if b = b.Int(v[0]); withY {
		b = b.Int(v[1])
	}
	return b.Int(v[2])
}

func (r *Reader) axes(limit, unit int64, withY bool) (v [3]int64) {
	for i := range v {
		if i != 1 || withY {
			v[i] = r.Int(limit/unit+1) * unit
		}
	}
	return v
}

// Motion reads what follows a motion's first byte and handle into the state that
// it was written against.
func (r *Reader) Motion(tag byte, s *State, stamp int64) {
	var more byte
	if tag&extra != 0 {
		more = r.Byte()
	}
	next := State{
		Stamp: stamp, Rough: tag&rough != 0, position: s.expected(stamp), turn: s.turn,
		falling: tag&falling != 0, floored: more&floored != 0, arc: more&arc != 0, Leap: more&leap != 0,
	}
	length, speed := units(tag)
	for i, step := range r.axes(2*maxMilli, length, tag&upright != 0) {
		next.position[i] = bound(next.position[i] + step)
	}
	if tag&moving != 0 {
		next.velocity = r.axes(maxSpeed, speed, tag&upright != 0)
	}
	switch tag & turnMask {
	case turnAlong:
		next.turn = pack(reckon.Heading(whole(next.velocity)))
	case turnYaw:
		next.turn = [3]int64{0, r.Int(turnSteps), 0}
	case turnFull:
		next.turn = r.axes(turnSteps, 1, true)
	}
	if more&spinning != 0 {
		next.spin = r.axes(maxSpin, 1, true)
	}
	if next.floored {
		next.floor = bound(next.position[1] - r.Int(2*maxMilli))
	}
	*s = next
}

// Course appends an exact course that is written against nothing.
func (b Buffer) Course(c *reckon.Course, leapt bool) Buffer {
	return b.Motion(0, new(State), 0, c, Style{Leap: leapt})
}

// Course reads what Buffer.Course wrote.
func (r *Reader) Course() (s State) {
	tag := r.Byte()
	r.Uint(0)
	r.Motion(tag, &s, 0)
	return s
}
