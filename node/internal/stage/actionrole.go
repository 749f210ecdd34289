package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	recording "paranode/assets/action"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// The standard tracks, as recording.Standard has them.
const (
	positionTracks = 0
	rotationTracks = iota + 2
	_
	_
	airborneTrack
	clipTrack
	clipModeTrack
	clipSpeedTrack
	sayTrack
	textTrack
	scaleTracks
	_
	_
	colorTracks
	_
	_
	transparencyTrack
	standardTracks
)

// role is one actor's tracks in an action.
type role struct {
	actor string
	// standard has each one's number, or -1.
	standard [len(recording.Standard)]int
	fields   []int
	// shown is what was last given to the object, for the standard tracks and then the fields.
	shown []recording.Value
}

// roleIn finds the actor that was asked for, or else the one named like an object, or the first.
func roleIn(h *recording.Header, asked, objectName string) (*role, error) {
	actors := h.Actors()
	wanted := recording.ActorName(cmp.Or(asked, objectName))
	at := slices.Index(actors, wanted)
	if at < 0 {
		at = slices.IndexFunc(actors, func(actor string) bool { return strings.EqualFold(actor, wanted) })
	}
	if at < 0 && asked != "" {
		return nil, fmt.Errorf("the action has no actor %.80q: it has %.300q", asked, strings.Join(actors, ", "))
	}
	actor := actors[max(at, 0)]
	r := &role{actor: actor}
	for i := range r.standard {
		r.standard[i] = -1
	}
	for number, track := range h.Tracks {
		if at := slices.Index(recording.Standard[:], track.Name); track.Actor == actor && at >= 0 {
			r.standard[at] = number
		} else if track.Actor == actor {
			r.fields = append(r.fields, number)
		}
	}
	r.shown = make([]recording.Value, standardTracks+len(r.fields))
	return r, nil
}

func (r *role) hasThree(first int) bool { return slices.Max(r.standard[first:first+3]) >= 0 }

// frame is a role at one tick.
type frame struct {
	*role
	part *recording.Part
	tick int
}

func (f frame) value(standard int) recording.Value {
	if track := f.standard[standard]; track >= 0 {
		return f.part.At(track, f.tick)
	}
	return recording.Value{}
}

// three reads tracks that go together. Those that have no number take the fallback's.
func (f frame) three(first int, fallback mgl64.Vec3, within valid.Span) mgl64.Vec3 {
	for i := range fallback {
		if v := f.value(first + i); v.Kind == recording.Number {
			fallback[i] = within.Clamp(v.Number)
		}
	}
	return fallback
}

func (f frame) angles() (angles mgl64.Vec3) {
	for i, degrees := range f.three(rotationTracks, angles, valid.Coordinates) {
		angles[i] = math.Mod(degrees, 360) / degreesInRadian
	}
	return angles
}

// placementAt has a frame be at a place, with a facing.
func placementAt(f frame, place mgl64.Vec3, facing float64) saved.Placement {
	return saved.Placement{Pivot: f.three(positionTracks, mgl64.Vec3{}, valid.Coordinates), Anchor: place, Turn: math.Remainder(facing-f.angles()[1], 2*math.Pi)}
}

// position is where the frame has its actor in the scene.
func (f frame) position(at saved.Placement, fallback mgl64.Vec3) mgl64.Vec3 {
	if at == (saved.Placement{}) {
		return f.three(positionTracks, fallback, valid.Coordinates)
	}
	way, half := f.three(positionTracks, at.Pivot, valid.Coordinates).Sub(at.Pivot), world.Oriented(mgl64.Vec3{1: at.Turn})
	cos, sin := float64(half.W*half.W)-float64(half.V[1]*half.V[1]), float64(2*half.W*half.V[1])
	return confine(at.Anchor.Add(mgl64.Vec3{float64(way[0]*cos) + float64(way[2]*sin), way[1], float64(way[2]*cos) - float64(way[0]*sin)}))
}

func (f frame) rotation(at saved.Placement) mgl64.Quat {
	return world.Oriented(f.angles().Add(mgl64.Vec3{1: at.Turn}))
}

func confine(p mgl64.Vec3) mgl64.Vec3 {
	for i, v := range p {
		p[i] = valid.EitherWay(v, world.MaxCoordinate)
	}
	return p
}

// turnedPartly goes a share of the short way from one rotation to another. It is not of length 1.
func turnedPartly(from, to mgl64.Quat, share float64) mgl64.Quat {
	a, b, agreement := partsOf(from), partsOf(to), 0.0
	for i := range a {
		agreement += float64(a[i] * b[i])
	}
	for i := range a {
		a[i] = float64(a[i]*(1-share)) + float64(b[i]*math.Copysign(share, agreement))
	}
	return rotationOf(a)
}
