package world

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	collide "paranode/world/internal/flat"
	"paranode/world/internal/grid"
)

// ErrFull is what Create returns for a scene that holds MaxObjects.
var ErrFull = fmt.Errorf("the scene is full: it holds %d objects: delete some first", MaxObjects)

// Scene is a set of objects, a camera and perhaps a player.
type Scene struct {
	tick   uint64
	lastID ID
	count  int
	player *Object
	camera rig

	// shown holds the objects that have entered. Each is in one of the grids;
	// solids have their own so that a crowd does not slow the search for walls.
	shown          []*Object
	solids, others grid.Grid[*Object]

	// A step looks at no objects but these and their neighbours.
	disturbed []*Object // changed since the last step
	movers    []*Object // characters that are walking or overlap a solid
	waiting   int       // how many of the first movers have missed a turn
	work      int64     // done so far, in the units of stepWork

	snapshot *Snapshot
	stale    bool // snapshot.Objects is out of date

	// Scratch space, so that a steady step allocates nothing.
	found     []*Object
	obstacles collide.Obstacles
}

// NewScene returns an empty scene whose camera looks along +X.
func NewScene() *Scene {
	return &Scene{camera: newRig(), snapshot: &Snapshot{}}
}

// Create makes an object at the origin. It takes no part in the scene until
// it enters.
func (s *Scene) Create(body Body) (*Object, error) {
	if s.count == MaxObjects {
		return nil, ErrFull
	}
	s.count++
	s.lastID++
	return &Object{
		scene:    s,
		id:       s.lastID,
		slot:     absent,
		body:     body,
		rotation: mgl64.QuatIdent(),
		scale:    mgl64.Vec3{1, 1, 1},
		color:    [3]float32{1, 1, 1},
		speed:    defaultSpeed,
	}, nil
}

// Enter makes an object and its riders part of the scene: seen, solid and able
// to move.
func (s *Scene) Enter(o *Object) {
	if o.entered() || o.deleted {
		return
	}
	o.slot = len(s.shown)
	s.shown = append(s.shown, o)
	o.placed()
	for _, rider := range o.riders {
		s.Enter(rider)
	}
}

// Delete removes an object for good. What rode on it stays where it is.
func (s *Scene) Delete(o *Object) {
	if o.deleted {
		return
	}
	o.Detach()
	for len(o.riders) > 0 {
		o.riders[0].Detach()
	}
	if s.camera.target == o {
		s.camera.fix()
	}
	if s.player == o {
		s.player = nil
	}
	if o.entered() {
		last := s.shown[len(s.shown)-1]
		s.shown[o.slot], last.slot = last, o.slot
		s.shown = slices.Delete(s.shown, len(s.shown)-1, len(s.shown))
		o.grid().Remove(&o.cell)
		o.slot, s.stale = absent, true
	}
	o.deleted, o.text = true, ""
	s.count--
}

// SetPlayer gives Input a character to steer, and has the camera follow it.
func (s *Scene) SetPlayer(o *Object) {
	s.player = o
	s.Follow(o)
}

// Within returns the entered objects whose positions are in a sphere, nearest
// first, and the work of finding them, in units of about ten nanoseconds.
func (s *Scene) Within(centre mgl64.Vec3, radius float64) (inside []*Object, work int) {
	type hit struct {
		distance float64
		object   *Object
	}
	var hits []hit
	before := s.work
	for _, g := range [...]*grid.Grid[*Object]{&s.solids, &s.others} {
		found := s.near(g, centre, radius)
		hits = slices.Grow(hits, len(found))
		for _, o := range found {
			if distance := o.position.Sub(centre).Len(); distance <= radius {
				hits = append(hits, hit{distance, o})
			}
		}
		work += touchWork * len(found)
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.distance == b.distance {
			return byID(a.object, b.object)
		}
		return cmp.Compare(a.distance, b.distance)
	})
	inside = make([]*Object, len(hits))
	for i, h := range hits {
		inside[i] = h.object
	}
	return inside, work + int(s.work-before) + 2*len(hits)*bits.Len(uint(len(hits)))
}

// Look is a model that any number of objects share. Its zero value shows
// nothing, as befits an asset that is still on its way.
type Look struct {
	model *model.Model
}

// SetModel changes every object that has the look.
func (s *Scene) SetModel(look *Look, m *model.Model) {
	if look.model != m {
		look.model, s.stale = m, true
	}
}

func byID(a, b *Object) int { return cmp.Compare(a.id, b.id) }
