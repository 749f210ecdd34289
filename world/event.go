package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// EventKind is what happened.
type EventKind uint8

// What happens to an Object, which hears only of what it listens for.
const (
	// Click is the player, Other, clicking the object at Point. It is always reported.
	Click EventKind = iota + 1
	// Perceived is a character, Other, coming within the object's perceptive
	// radius, and Lost is its going.
	Perceived
	Lost
	// Collision is the start of a touch with Other, and Separation its end. One of
	// the two is always a character.
	Collision
	Separation
	// EnterSentientArea is attention coming within the object's sentient radius,
	// and LeaveSentientArea the last of it going. Other is a character, or zero for
	// the camera or a region.
	EnterSentientArea
	LeaveSentientArea
	// FrameMove is each tick in which the object is sentient.
	FrameMove
	// Arrived is the end of a character's waypoints. Blocked is its giving them up
	// on the way to Point, with Other in the way if a character was.
	Arrived
	Blocked
	// Attack is a controller's blow or shot at Other.
	Attack
)

// What happens to the scene.
const (
	// LoadTile asks for Tile to be filled and for TileLoaded to be called.
	// UnloadTile says that its terrain has gone, and its objects should.
	LoadTile EventKind = Attack + 1 + iota
	UnloadTile
	// RegionTimedOut and RegionEvicted end Region. The second is for want of memory.
	RegionTimedOut
	RegionEvicted
	// CameraArrived is the end of the camera's path.
	CameraArrived
)

// Event is something that happened. Its kind says which fields are set.
type Event struct {
	Kind          EventKind
	Object, Other ID
	Point         mgl64.Vec3
	Tile          TileKey
	Region        *Region
}

// What an object gets by listening for an event, if it has none of its own.
const (
	defaultPerceptiveRadius = 7.0
	DefaultSentientRadius   = 50.0
)

// Listen says whether Step is to report a kind of event for the object.
func (o *Object) Listen(kind EventKind, on bool) {
	if o.hears(kind) == on {
		return
	}
	o.listens ^= 1 << kind
	switch {
	case !on:
	case (kind == Perceived || kind == Lost) && o.PerceptiveRadius() == 0:
		o.SetPerceptiveRadius(defaultPerceptiveRadius)
	case (kind == EnterSentientArea || kind == LeaveSentientArea) && o.has().sentience == nil:
		o.SetSentientRadius(DefaultSentientRadius)
		o.more.sentience.watchful = true
	case kind == Collision || kind == Separation:
		o.arriving()
	case kind == FrameMove:
		o.ponder()
	}
}

func (o *Object) hears(kind EventKind) bool { return o.listens&(1<<kind) != 0 }

func (o *Object) tell(kind EventKind, other *Object) { o.tellAt(kind, other, geom.Vec3{}) }

func (o *Object) tellAt(kind EventKind, other *Object, point geom.Vec3) {
	if !o.hears(kind) {
		return
	}
	event := Event{Kind: kind, Object: o.id, Point: point.Array()}
	if other != nil {
		event.Other = other.id
	}
	o.scene.report(event)
}

func (s *Scene) report(event Event) {
	s.work += eventWork
	s.events = append(s.events, event)
}
