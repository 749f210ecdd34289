package saved

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// Records are a checkpoint's, by kind. They may come from a stranger.
type Records struct {
	Header                  Header
	Objects, Motions, Notes map[world.ID][]byte
	Fields                  []FieldRecord
	Shelved, Settings       map[string][]byte
}

// FieldRecord is a Field that has yet to be decoded, with the parts of its key.
type FieldRecord struct {
	ID   world.ID
	Name string
	Data []byte
}

// ErrNewer is wrapped by the error for records of a later version.
var ErrNewer = errors.New("upgrade Paranode")

// Sort files records by kind, and reads the header. It gives nil if there are none.
func Sort(records iter.Seq2[string, []byte]) (*Records, error) {
	all := &Records{
		Objects: map[world.ID][]byte{}, Motions: map[world.ID][]byte{}, Notes: map[world.ID][]byte{},
		Shelved: map[string][]byte{}, Settings: map[string][]byte{},
	}
	var header []byte
	var fault error // which a newer version would explain
	count := 0
	for key, data := range records {
		if count++; key == HeaderKey {
			header = data
		} else if fault == nil && !all.take(key, data) {
			fault = ErrorIn(key, errors.New("there is no such kind"))
		}
	}
	if count == 0 {
		return nil, nil
	}
	if err := all.readHeader(header); err != nil {
		return nil, ErrorIn(HeaderKey, err)
	}
	return all, fault
}

func (all *Records) take(key string, data []byte) bool {
	if strings.HasPrefix(key, ShelfKey) {
		all.Shelved[key] = data
		return true
	}
	if strings.HasPrefix(key, SettingsKey) {
		all.Settings[key] = data
		return true
	}
	kind := key[:min(len(key), len(ObjectKey))]
	digits, name, _ := strings.Cut(key[len(kind):], "/")
	number, _ := strconv.ParseUint(digits, 10, 64)
	// A key that is spelt otherwise would never be replaced or deleted.
	switch id := world.ID(number); key {
	case KeyOf(ObjectKey, id):
		all.Objects[id] = data
	case KeyOf(MotionKey, id):
		all.Motions[id] = data
	case KeyOf(NotesKey, id):
		all.Notes[id] = data
	case FieldKeyOf(id, name):
		all.Fields = append(all.Fields, FieldRecord{id, name, data})
	default:
		return false
	}
	return true
}

func (all *Records) readHeader(data []byte) error {
	var only struct {
		Version int `cbor:"1,keyasint"`
	}
	if err := Decode(data, &only); err != nil {
		return err
	}
	if only.Version > Version {
		return fmt.Errorf("it has version %d, and this node reads %d: %w", only.Version, Version, ErrNewer)
	}
	h := &all.Header
	if err := Decode(data, h); err != nil {
		return err
	}
	var c valid.Check
	c.That("version", h.Version == Version)
	c.That("last ID", h.LastID <= MaxID)
	c.That("last serial", h.LastSerial <= math.MaxInt64)
	return c.Err
}

// Object reads and checks one. events are those that can have a handler.
func (all *Records) Object(id world.ID, events []string) (*Object, error) {
	r := &Object{}
	if err := Decode(all.Objects[id], r); err != nil {
		return nil, err
	}
	var c valid.Check
	c.That("ID", id > 0 && id <= all.Header.LastID)
	if r.Essence.Check(&c); r.Foreign() {
		c.That("ghost", r.Trim == nil && r.Sentience == nil && r.Controllers == nil && r.Tile == nil && r.Scene == nil && r.Neuron+r.File == "")
	} else if c.That("trim", r.Trim != nil); r.Trim != nil {
		r.Trim.Check(&c)
		c.That("serial", r.Serial <= all.Header.LastSerial && (r.Serial != 0 || r.Owner == Seat{}))
	}
	c.That("name", max(len(r.Neuron), len(r.File)) <= MaxPath)
	c.Text("owner", r.Maker.Node+r.Maker.Group+r.Owner.Node+r.Owner.Group, valid.MaxPattern)
	c.That("ordinal", r.Ordinal >= 0 && (r.Ordinal > 0) == (r.File != "" && r.Essence.Name == ""))
	if c.Numbers("radius", valid.Sizes, r.Perception); r.Sentience != nil {
		c.Numbers("radius", valid.Sizes, r.Sentience.Radius)
	}
	if r.Scene != nil {
		c.Path("scene", r.Scene.Path)
		c.That("scene", r.Serial == 0)
	}
	c.That("controller", len(r.Controllers) == 0 || len(r.Controllers) <= world.MaxControllers && r.Essence.Kind == world.Character)
	for i := range r.Controllers {
		r.Controllers[i].check(&c, id)
	}
	c.That("handler", len(r.Handlers) <= len(events))
	for _, h := range r.Handlers {
		c.That("handler", slices.Contains(events, h.Event))
	}
	return r, c.Err
}

func (r *Controller) check(c *valid.Check, of world.ID) {
	c.That("controller", r.Kind <= world.Wander && r.Target != of)
	c.Numbers("controller", valid.Sizes, r.Sight, r.Distance, r.Retreat)
	c.Numbers("controller", valid.Durations, r.Interval)
	c.Places("controller", valid.Coordinates, r.Points...)
}

// Motion reads and checks one.
func (all *Records) Motion(id world.ID) (*Motion, error) {
	r := &Motion{}
	if err := Decode(all.Motions[id], r); err != nil {
		return nil, err
	}
	var c valid.Check
	c.Places("position", valid.Coordinates, r.Position)
	c.Numbers("rotation", valid.QuaternionParts, r.Rotation[:]...)
	c.Places("flight", valid.Span{-world.MaxSpeed, world.MaxSpeed}, r.Flight)
	if r.Ride != nil {
		c.Places("seat", valid.SeatOffsets, r.Ride.Offset)
		c.Numbers("seat", valid.QuaternionParts, r.Ride.Rotation[:]...)
	}
	for _, next := range r.Waypoints {
		c.That("waypoint", next.Kind < world.Detour)
		c.Places("waypoint", valid.Coordinates, next.Point)
		c.Numbers("waypoint", valid.Coordinates, next.Facing)
		c.Numbers("waypoint", valid.Durations, next.Seconds)
	}
	c.That("controller", len(r.Habits) <= world.MaxControllers)
	for _, h := range r.Habits {
		c.Places("controller", valid.Coordinates, h.Home)
	}
	return r, c.Err
}
