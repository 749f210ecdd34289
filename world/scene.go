package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/nav"
	"paranode/world/internal/quadtree"
)

var (
	// errFull is what Create returns for a scene that holds MaxObjects.
	errFull = fmt.Errorf("the scene is full: it holds %d objects: delete some first", MaxObjects)
	// ErrNoRoom is returned when a scene would weigh more than Options.Memory.
	ErrNoRoom = errors.New("the scene is at its memory limit")
)

// Options describe a scene. The zero value will do.
type Options struct {
	// Seed decides where wanderers go.
	Seed uint64
	// Memory bounds what the scene weighs, in bytes. Zero is no bound.
	Memory int64
	// Unseen says that nobody looks through the camera, so it draws no attention.
	Unseen bool
	// Sight, if above zero, is the furthest that fog and paging may reach, in metres.
	Sight float64
}

// Scene is a set of objects on some ground, a camera and perhaps a player.
type Scene struct {
	options Options
	tick    uint64
	lastID  ID
	// lastStepped is the last object that was made before the last step.
	lastStepped ID
	count       int
	bytes       int64
	work        int64
	player      *Object
	camera      rig
	overlook    *Camera
	// changes counts those to solids and terrain.
	changes uint64
	// unsettled says that something has changed since the last step began.
	unsettled bool

	// Each object that has entered is in one of these, so that neither a crowd nor
	// a meadow slows the search for walls.
	fixtures, characters, scenery *quadtree.Tree[*Object]
	// Some are also indexed by how far they perceive while at rest, by their
	// sentient areas, or by their models.
	sensors, dozers, giants *quadtree.Tree[*Object]

	// A step looks at no objects but these and their neighbours.
	woken    []*Object // are to be lent an actor
	actors   []*actor
	thinkers []*Object // have controllers, or hear of each frame
	roused   []*Object // have someone in their sentient areas
	speakers []*Object // have bubbles or particles, which end
	visitors []*Object
	stirred  []*Object // are tracked, and have been filed since Stirred last told
	// passengers are owed a move by a solid, which waits until moving has made its own.
	passengers []*Object
	editing    bool
	moving     *Object
	// ignored, with its riders, is not gathered.
	ignored *Object
	// pondering says that a thinker had something to do in the last step.
	pondering bool

	land     land
	regions  []*Region
	planner  *nav.Planner
	searches []*actor
	sight    sight

	// events are those since the last step returned the ones in reported.
	events, reported []Event

	// Kept so that a steady step allocates nothing.
	noExtras                    extras
	spareExtras                 pool[extras]
	spareActors                 pool[actor]
	spareCovers                 shelf[placedFixture]
	spareLists                  shelf[*Object]
	spareSenses                 pool[senses]
	found, neighbour, newcomers []*Object
	fixturesFound               []placedFixture
	warmth                      uint64
	fast                        []*actor
	ranks                       []actorRank
	avoided                     []collide.Shape
	space, probe                collide.Space
	owners                      []*Object // of the shapes in space
}

// NewScene returns an empty scene whose camera looks along +X.
func NewScene(options Options) *Scene {
	options.Memory = cmp.Or(options.Memory, math.MaxInt64)
	own := func(o *Object) *quadtree.Place { return &o.place }
	s := &Scene{
		options: options, camera: newRig(), land: newLand(),
		fixtures: quadtree.New(own), characters: quadtree.New(own), scenery: quadtree.New(own),
		sensors: quadtree.New(func(o *Object) *quadtree.Place { return &o.more.senses.place }),
		dozers:  quadtree.New(func(o *Object) *quadtree.Place { return &o.more.sentience.place }),
		giants:  quadtree.New(func(o *Object) *quadtree.Place { return &o.more.giant }),
	}
	s.planner = nav.NewPlanner(&s.land.field, (*solids)(s))
	return s
}

// Work counts all that the scene has done, in units of about ten nanoseconds.
func (s *Scene) Work() int64 { return s.work + int64(s.space.Work+s.probe.Work) }

// Counts gives how many objects and tiles of terrain the scene has.
func (s *Scene) Counts() (objects, tiles int) { return s.count, len(s.land.tiles) }

// Time is the scene's clock, in seconds.
func (s *Scene) Time() float64 { return float64(s.tick) / TickRate }

// Bytes is what the scene weighs: its objects, their working state, its terrain,
// and what has been reserved.
func (s *Scene) Bytes() int64 { return s.bytes }

// Reserve counts memory that the caller keeps for the scene, or gives some back
// if bytes is negative. With zero it reports whether there is room left.
func (s *Scene) Reserve(bytes int64) error {
	if bytes >= 0 && bytes > s.options.Memory-s.bytes {
		return ErrNoRoom
	}
	s.bytes += bytes
	return nil
}

func (s *Scene) full() bool { return s.bytes >= s.options.Memory }

// Create makes an object at the origin. It takes no part in the scene until
// it enters.
func (s *Scene) Create(body Body) (*Object, error) { return s.CreateAs(s.lastID+1, body) }

// CreateAs is Create with the ID that an object had in an earlier scene. No other
// in this one may have it.
func (s *Scene) CreateAs(id ID, body Body) (*Object, error) {
	if s.count == MaxObjects {
		return nil, errFull
	}
	if err := s.Reserve(restingBytes); err != nil {
		return nil, err
	}
	s.count++
	s.SkipIDs(id)
	o := &Object{
		scene: s, id: id, rotation: geom.Identity, scale: geom.Vec3{X: 1, Y: 1, Z: 1},
		color: [3]uint16{fullColor, fullColor, fullColor},
	}
	o.SetBody(body)
	return o, nil
}

// Enter makes an object and its riders part of the scene: seen, solid and able
// to move.
func (s *Scene) Enter(o *Object) {
	if o.is(entered | deleted) {
		return
	}
	o.set(entered, true)
	o.arriving()
	o.ponder()
	for _, rider := range o.riders() {
		s.Enter(rider)
	}
}

// Delete removes an object for good. What rode on it stays where it is.
func (s *Scene) Delete(o *Object) {
	if o.is(deleted) {
		return
	}
	if o.Role() == Visitor {
		o.SetRole(Ghost)
	}
	o.Detach()
	for len(o.riders()) > 0 {
		o.riders()[0].Detach()
	}
	if s.camera.target == o {
		s.fixCamera()
	}
	if s.player == o {
		s.player = nil
	}
	o.listens = 0
	o.forgetTouches()
	o.leaving()
	o.unfile()
	o.flags = o.flags&^entered | deleted
	o.useMesh(nil)
	if a := o.actor(); a != nil {
		a.retire()
	}
	s.bytes -= restingBytes + o.has().weight
	o.more, o.look = nil, nil
	s.count--
	s.forgetDeleted()
}

// forgetDeleted keeps a scene that is not being stepped from hoarding them.
func (s *Scene) forgetDeleted() {
	limit := s.count + max(s.count/4, maxLingering)
	for _, list := range [...]*[]*Object{&s.woken, &s.thinkers, &s.speakers, &s.stirred} {
		if len(*list) > limit {
			*list = slices.DeleteFunc(*list, (*Object).Deleted)
		}
	}
	if len(s.actors) > limit {
		s.dismiss(0)
	}
}

// SetPlayer gives Input a character to steer, and has the camera follow it.
func (s *Scene) SetPlayer(o *Object) {
	s.player = o
	s.Follow(o)
}

func byID(a, b *Object) int { return cmp.Compare(a.id, b.id) }
