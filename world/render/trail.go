package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// maxTrailSpeed, in metres a second, is a jump in every tick.
const maxTrailSpeed = maxJump * world.TickRate

// A trail is where an emitter has been, in its own scene. A snapshot does not say.
type trail struct {
	// points are in the order of their times. The last is where it is now.
	points [trailPoints + 2]waypoint
	count  int
	// velocity is what it is taken to have had before the first.
	velocity mgl64.Vec3
}

type waypoint struct {
	time     float64
	position mgl64.Vec3
	rotation mgl64.Quat
}

// note adds where the emitter is. It keeps enough to look back over a life.
func (t *trail) note(now waypoint, velocity mgl64.Vec3, life float64) {
	if t.count == 0 || !(math.Abs(now.time-t.points[t.count-1].time) < life) || now.time < t.points[0].time {
		t.count, t.velocity = 0, velocity
	}
	for t.count > 0 && t.points[t.count-1].time >= now.time {
		t.count--
	}
	if n := t.count; n > 1 && t.points[n-1].time-t.points[n-2].time < life/trailPoints && !jumped(&t.points[n-2], &t.points[n-1]) && !jumped(&t.points[n-1], &now) {
		t.count--
	}
	if t.count == len(t.points) {
		t.count, t.velocity = copy(t.points[:], t.points[1:]), mgl64.Vec3{}
	}
	t.points[t.count] = now
	t.count++
}

func jumped(from, to *waypoint) bool {
	return to.position.Sub(from.position).Len() > max(maxJump, maxTrailSpeed*(to.time-from.time))
}

// at is where the emitter was at a time.
func (t *trail) at(time float64) (mgl64.Vec3, mgl64.Quat) {
	i := t.count - 1
	for i > 0 && t.points[i].time > time {
		i--
	}
	from := &t.points[i]
	if time < from.time {
		return from.position.Add(t.velocity.Mul(time - from.time)), from.rotation
	}
	if i == t.count-1 || jumped(from, &t.points[i+1]) {
		return from.position, from.rotation
	}
	to := &t.points[i+1]
	share := (time - from.time) / (to.time - from.time)
	return from.position.Add(to.position.Sub(from.position).Mul(share)), turnTowards(from.rotation, to.rotation, share).Normalize()
}

// length is the farthest that the emitter has been from where it is, within a life.
func (t *trail) length(life float64) float64 {
	now := &t.points[t.count-1]
	oldest, _ := t.at(now.time - life)
	farthest := oldest.Sub(now.position).Len()
	for i := t.count - 2; i >= 0 && t.points[i].time > now.time-life; i-- {
		farthest = max(farthest, t.points[i].position.Sub(now.position).Len())
	}
	return farthest
}
