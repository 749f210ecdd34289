package stage

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/world"
)

// savedRecords are a checkpoint's, by kind. They may come from a stranger.
type savedRecords struct {
	header                  savedHeader
	objects, motions, notes map[world.ID][]byte
	fields                  []savedFieldRecord
	shelved, savedSettings  map[string][]byte
}

type savedFieldRecord struct {
	id   world.ID
	name string
	data []byte
}

var errNewerRecords = errors.New("upgrade Paranode")

func recordError(key string, err error) error { return fmt.Errorf("record %.80q: %w", key, err) }

// sortRecords gives nil if there are none.
func sortRecords(saved iter.Seq2[string, []byte]) (*savedRecords, error) {
	all := &savedRecords{
		objects: map[world.ID][]byte{}, motions: map[world.ID][]byte{}, notes: map[world.ID][]byte{},
		shelved: map[string][]byte{}, savedSettings: map[string][]byte{},
	}
	var header []byte
	var fault error // which a newer version would explain
	count := 0
	for key, data := range saved {
		if count++; key == headerKey {
			header = data
		} else if fault == nil && !all.take(key, data) {
			fault = recordError(key, errors.New("there is no such kind"))
		}
	}
	if count == 0 {
		return nil, nil
	}
	if err := all.readHeader(header); err != nil {
		return nil, recordError(headerKey, err)
	}
	return all, fault
}

func (all *savedRecords) take(key string, data []byte) bool {
	if strings.HasPrefix(key, shelfKey) {
		all.shelved[key] = data
		return true
	}
	if strings.HasPrefix(key, settingsKey) {
		all.savedSettings[key] = data
		return true
	}
	kind := key[:min(len(key), len(objectKey))]
	digits, name, _ := strings.Cut(key[len(kind):], "/")
	number, _ := strconv.ParseUint(digits, 10, 64)
	// A key that is spelt otherwise would never be replaced or deleted.
	switch id := world.ID(number); key {
	case keyOf(objectKey, id):
		all.objects[id] = data
	case keyOf(motionKey, id):
		all.motions[id] = data
	case keyOf(notesKey, id):
		all.notes[id] = data
	case fieldKeyOf(id, name):
		all.fields = append(all.fields, savedFieldRecord{id, name, data})
	default:
		return false
	}
	return true
}

func (all *savedRecords) readHeader(data []byte) error {
	var only struct {
		Version int `cbor:"1,keyasint"`
	}
	if err := decodeRecord(data, &only); err != nil {
		return err
	}
	if only.Version > recordVersion {
		return fmt.Errorf("it has version %d, and this node reads %d: %w", only.Version, recordVersion, errNewerRecords)
	}
	h := &all.header
	if err := decodeRecord(data, h); err != nil {
		return err
	}
	var c lookCheck
	c.that("version", h.Version == recordVersion)
	c.that("last ID", h.LastID <= maxSavedID)
	c.that("last serial", h.LastSerial <= math.MaxInt64)
	return c.err
}

func decodeRecord(data []byte, into any) error {
	switch {
	case len(data) == 0:
		return errors.New("it is missing")
	case len(data) > maxRecord:
		return fmt.Errorf("it has %d bytes, and the limit is %d", len(data), maxRecord)
	}
	return recordDecoding.Unmarshal(data, into)
}

func (all *savedRecords) readObject(id world.ID) (*savedObject, error) {
	r := &savedObject{}
	if err := decodeRecord(all.objects[id], r); err != nil {
		return nil, err
	}
	var c lookCheck
	c.that("ID", id > 0 && id <= all.header.LastID)
	if c.essence(&r.Essence); r.foreign() {
		c.that("ghost", r.Trim == nil && r.Sentience == nil && r.Controllers == nil && r.Tile == nil && r.Scene == nil && r.Neuron+r.File == "")
	} else if c.that("trim", r.Trim != nil); r.Trim != nil {
		c.trim(r.Trim)
		c.that("serial", r.Serial <= all.header.LastSerial && (r.Serial != 0 || r.Owner == savedSeat{}))
	}
	c.that("name", max(len(r.Neuron), len(r.File)) <= maxSavedName)
	c.text("owner", r.Maker.Node+r.Maker.Group+r.Owner.Node+r.Owner.Group, maxPattern)
	c.that("ordinal", r.Ordinal >= 0 && (r.Ordinal > 0) == (r.File != "" && r.Essence.Name == ""))
	if c.numbers("radius", sizes, r.Perception); r.Sentience != nil {
		c.numbers("radius", sizes, r.Sentience.Radius)
	}
	if r.Scene != nil {
		c.path("scene", r.Scene.Path)
		c.that("scene", r.Serial == 0)
	}
	c.that("controller", len(r.Controllers) == 0 || len(r.Controllers) <= world.MaxControllers && r.Essence.Kind == world.Character)
	for i := range r.Controllers {
		c.controller(&r.Controllers[i], id)
	}
	c.that("handler", len(r.Handlers) < len(handlerEvents))
	for _, h := range r.Handlers {
		c.that("handler", slices.Index(handlerEvents, h.Event) > 0)
	}
	return r, c.err
}

func (c *lookCheck) controller(r *savedController, of world.ID) {
	c.that("controller", r.Kind <= world.Wander && r.Target != of)
	c.numbers("controller", sizes, r.Sight, r.Distance, r.Retreat)
	c.numbers("controller", durations, r.Interval)
	c.places("controller", coordinates, r.Points...)
}

func (c *lookCheck) places(what string, s span, points ...mgl64.Vec3) {
	for _, p := range points {
		c.numbers(what, s, p[0], p[1], p[2])
	}
}

func (all *savedRecords) readMotion(id world.ID) (*savedMotion, error) {
	r := &savedMotion{}
	if err := decodeRecord(all.motions[id], r); err != nil {
		return nil, err
	}
	var c lookCheck
	c.places("position", coordinates, r.Position)
	c.numbers("rotation", quaternionParts, r.Rotation[:]...)
	c.places("flight", span{-world.MaxSpeed, world.MaxSpeed}, r.Flight)
	if r.Ride != nil {
		c.places("seat", seatOffsets, r.Ride.Offset)
		c.numbers("seat", quaternionParts, r.Ride.Rotation[:]...)
	}
	for _, next := range r.Waypoints {
		c.that("waypoint", next.Kind < world.Detour)
		c.places("waypoint", coordinates, next.Point)
		c.numbers("waypoint", coordinates, next.Facing)
		c.numbers("waypoint", durations, next.Seconds)
	}
	c.that("controller", len(r.Habits) <= world.MaxControllers)
	for _, h := range r.Habits {
		c.places("controller", coordinates, h.Home)
	}
	return r, c.err
}

func (c *lookCheck) field(name string, value []byte) {
	c.that("field", name != "" && len(name) <= replica.MaxFieldName && len(value) <= replica.MaxFieldValue)
}
