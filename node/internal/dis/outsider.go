package dis

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

// Outsider is an entity of another simulation.
type Outsider struct {
	// Heard is its latest state PDU, and Fresh says that this came in this step.
	Heard *pdu.PDU
	Fresh bool
	// Pose is as predicted, with what is left of the last correction.
	Pose
	// Gone says that it has left or timed out. It is then given no more.
	Gone bool

	course course
	at     time.Duration
	// offset and twist were between what was shown and the course, at its start.
	offset, twist mgl64.Vec3
}

func (x *Exercise) hearState(p *pdu.PDU) error {
	id, leaving := p.State.ID, p.State.Appearance&pdu.Deactivated != 0
	o, next := x.outsiders[id], x.frame.course(p.State)
	switch {
	case o == nil && leaving:
		return nil
	case o == nil && len(x.outsiders) >= MaxEntities:
		return fmt.Errorf("the DIS entity %s is left out: the limit is %d", id, MaxEntities)
	case o == nil:
		o = &Outsider{}
		x.outsiders[id], x.inOrder = o, append(x.inOrder, o)
	default:
		if late := o.Heard.Timestamp.Since(p.Timestamp); late > 0 && late < reordering {
			return nil
		}
		shown := o.poseAt(x.now)
		o.offset, o.twist = shown.Position.Sub(next.Position), between(next.Rotation, shown.Rotation)
		if o.offset.Len() > snapDistance+next.Velocity.Len() {
			o.offset, o.twist = mgl64.Vec3{}, mgl64.Vec3{}
		}
	}
	o.Heard, o.Fresh, o.Gone, o.course, o.at = p, true, leaving, next, x.now
	return nil
}

func (o *Outsider) poseAt(now time.Duration) Pose {
	// By then a correction is under a millimetre, and an entity at rest should be so exactly.
	const faded = 12 * fadeTime
	since := now - o.at
	p := o.course.after(since.Seconds())
	if since < faded {
		left := math.Exp(-since.Seconds() / fadeTime.Seconds())
		p.Position, p.Rotation = p.Position.Add(o.offset.Mul(left)), turn(o.twist.Mul(left)).Mul(p.Rotation)
	}
	return p
}

// Outsiders shows each as it is now, oldest first.
func (x *Exercise) Outsiders(show func(*Outsider)) {
	x.inOrder = slices.DeleteFunc(x.inOrder, func(o *Outsider) bool {
		o.Pose, o.Gone = o.poseAt(x.now), o.Gone || x.now-o.at > x.settings.Timeout
		if show(o); o.Gone {
			delete(x.outsiders, o.Heard.State.ID)
		}
		o.Fresh = false
		return o.Gone
	})
}
