package stage

import (
	"strconv"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// recordVersion is that of all the scene's records. Their keys, and the numbers of
// their parts, are for ever.
const recordVersion = 1

// What a record's key begins with.
const (
	headerKey   = "scene"
	objectKey   = "o/" // and an ID
	motionKey   = "m/" // and an ID
	fieldKey    = "f/" // and an ID, a slash and a name
	notesKey    = "i/" // and the number of a page of IDs
	shelfKey    = "t/" // and a quoted neuron, and a name
	settingsKey = "u/" // and a fingerprint of what is set
)

func keyOf(kind string, id world.ID) string { return kind + strconv.FormatUint(uint64(id), 10) }

func fieldKeyOf(id world.ID, name string) string { return keyOf(fieldKey, id) + "/" + name }

type savedHeader struct {
	Version    int      `cbor:"1,keyasint"`
	LastID     world.ID `cbor:"2,keyasint"`
	LastSerial uint64   `cbor:"3,keyasint"`
	Node       string   `cbor:"4,keyasint"`
}

// savedObject is what changes only when a script says so. A ghost's has no trim.
type savedObject struct {
	Essence essence `cbor:"1,keyasint"`
	Trim    *trim   `cbor:"2,keyasint,omitzero"`
	// Neuron is whose name it has, and File and Ordinal are its origin.
	Neuron  string `cbor:"3,keyasint,omitzero"`
	File    string `cbor:"4,keyasint,omitzero"`
	Ordinal int    `cbor:"5,keyasint,omitzero"`
	// Serial is a global object's, Maker a ghost's, and Owner whoever else moves it.
	Serial uint64    `cbor:"6,keyasint,omitzero"`
	Maker  savedSeat `cbor:"7,keyasint,omitzero"`
	Owner  savedSeat `cbor:"8,keyasint,omitzero"`

	Perception  float64           `cbor:"9,keyasint,omitzero"`
	Sentience   *savedSentience   `cbor:"10,keyasint,omitzero"`
	Controllers []savedController `cbor:"11,keyasint,omitempty"`
	Handlers    []savedHandler    `cbor:"12,keyasint,omitempty"`
	Tile        *tilePlace        `cbor:"13,keyasint,omitzero"`
	Scene       *savedScene       `cbor:"14,keyasint,omitzero"`
	// Calls are its plan's, so that what a top level has started runs on.
	Calls  []uint64     `cbor:"15,keyasint,omitempty"`
	Action *savedAction `cbor:"16,keyasint,omitzero"`
}

// savedSeat is a seat.ID.
type savedSeat struct {
	Node  string `cbor:"1,keyasint,omitzero"`
	Group string `cbor:"2,keyasint,omitzero"`
}

func (o *savedObject) foreign() bool { return seat.ID(o.Maker) != seat.ID{} }

type savedSentience struct {
	Radius float64 `cbor:"1,keyasint"`
	Always bool    `cbor:"2,keyasint,omitzero"`
}

type savedController struct {
	Kind     world.ControllerKind `cbor:"1,keyasint"`
	Target   world.ID             `cbor:"2,keyasint,omitzero"`
	Sight    float64              `cbor:"3,keyasint,omitzero"`
	Distance float64              `cbor:"4,keyasint,omitzero"`
	Retreat  float64              `cbor:"5,keyasint,omitzero"`
	Interval float64              `cbor:"6,keyasint,omitzero"`
	Points   []mgl64.Vec3         `cbor:"7,keyasint,omitempty"`
}

// savedHandler is an event's npl.SavedHandler, or says that play has Cleared a top level's.
type savedHandler struct {
	Event    string `cbor:"1,keyasint"`
	Neuron   string `cbor:"2,keyasint,omitzero"`
	Address  string `cbor:"3,keyasint,omitzero"`
	Cleared  bool   `cbor:"4,keyasint,omitzero"`
	Function uint64 `cbor:"5,keyasint,omitzero"`
}

// savedScene has no path if a script built it.
type savedScene struct {
	Path  string `cbor:"1,keyasint,omitzero"`
	Whole bool   `cbor:"2,keyasint,omitzero"`
}

// savedMotion is what the simulation changes too.
type savedMotion struct {
	Position mgl64.Vec3 `cbor:"1,keyasint"`
	Rotation [4]float64 `cbor:"2,keyasint"` // x, y, z and w
	Entered  bool       `cbor:"3,keyasint,omitzero"`
	// Changed is for one that a top level made.
	Changed   traits          `cbor:"4,keyasint,omitzero"`
	Ride      *savedRide      `cbor:"5,keyasint,omitzero"`
	Flight    mgl64.Vec3      `cbor:"6,keyasint,omitzero"`
	Waypoints []savedWaypoint `cbor:"7,keyasint,omitempty"`
	Habits    []savedHabit    `cbor:"8,keyasint,omitempty"`
	Shifted   bool            `cbor:"9,keyasint,omitzero"`
	Progress  *progress       `cbor:"10,keyasint,omitzero"`
}

func (m *savedMotion) underWay() bool { return len(m.Waypoints) > 0 || m.Flight != mgl64.Vec3{} }

type savedRide struct {
	Mount    world.ID   `cbor:"1,keyasint"`
	Offset   mgl64.Vec3 `cbor:"2,keyasint,omitzero"`
	Rotation [4]float64 `cbor:"3,keyasint"`
	Driver   bool       `cbor:"4,keyasint,omitzero"`
}

// savedWaypoint is a world.Waypoint.
type savedWaypoint struct {
	Kind    world.WaypointKind `cbor:"1,keyasint,omitzero"`
	Point   mgl64.Vec3         `cbor:"2,keyasint,omitzero"`
	Facing  float64            `cbor:"3,keyasint,omitzero"`
	Seconds float64            `cbor:"4,keyasint,omitzero"`
}

type savedHabit struct {
	Home mgl64.Vec3  `cbor:"1,keyasint,omitzero"`
	Next int         `cbor:"2,keyasint,omitzero"`
	Due  worldMillis `cbor:"3,keyasint,omitzero"`
}

type savedField struct {
	Value []byte `cbor:"1,keyasint,omitempty"`
	Open  bool   `cbor:"2,keyasint,omitzero"`
}

// savedIDs notes, from a slot of a page, the IDs that a top level's objects had: those
// of Count from an ordinal, by a step, or that of one with a name.
type savedIDs struct {
	Slot    uint8  `cbor:"1,keyasint"`
	Count   uint8  `cbor:"2,keyasint"`
	File    string `cbor:"3,keyasint"`
	Ordinal int    `cbor:"4,keyasint,omitzero"`
	Step    int    `cbor:"5,keyasint,omitzero"`
	Name    string `cbor:"6,keyasint,omitzero"`
}

// The options are valid.
var recordDecoding, _ = cbor.DecOptions{
	MaxNestedLevels: 8, MaxArrayElements: world.MaxWaypoints, MaxMapPairs: 64,
	IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
}.DecMode()

func encodeRecord(record any) []byte {
	data, _ := lookEncoding.Marshal(record) // every record can be encoded
	return data
}

func partsOf(q mgl64.Quat) [4]float64 { return [4]float64{q.V[0], q.V[1], q.V[2], q.W} }

func rotationOf(parts [4]float64) mgl64.Quat {
	return mgl64.Quat{V: mgl64.Vec3(parts[:3]), W: parts[3]}
}
