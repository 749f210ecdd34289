package live

import (
	"image"
	"maps"
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/paint"
)

// Run is a scene that has come alive. It serves one caller at a time.
type Run struct {
	graph    *graph.Graph
	pictures paint.Pictures
	shop     *workshop
	plan     *plan
	moving   []bool
	// stale pieces wait for Next.
	stale []*Piece

	events
	// now is the time of this step, and before that of the last.
	now, before float64
	timers      map[*graph.Node]*timer
	awake       []*timer
	// inside lists the ProximitySensors that have the viewer in them.
	inside []*graph.Node
	// bound gives the Viewpoint, Background, Fog and NavigationInfo by their types.
	bound map[string]*graph.Node

	root   spatial.Matrix
	viewer Viewer
	// unplanned says that the plan is out of date, and unplaced that its frames are.
	unplanned, unplaced bool
	news                News
	view                View

	// valueBytes is how much the values of its fields have grown.
	bytes, valueBytes, work int64
}

// Viewer is who looks at a scene.
type Viewer struct {
	// Present is false where there is nobody. Position and Forward are for
	// ProximitySensors, and Eye is for Billboards.
	Present                bool
	Position, Forward, Eye [3]float64
}

// News is what has happened, besides to pieces.
type News struct {
	// Notices are the events of watched fields.
	Notices []Notice
	// Link is that of an Anchor that was clicked, unless it led to a Viewpoint.
	Link *Link
	// View is set when a Viewpoint has been bound, or the bound one has moved.
	View *View
	// SkyChanged says that Sky may give something else.
	SkyChanged bool
	Warnings   []string
}

func (r *Run) warnings() *limit.Warnings { return (*limit.Warnings)(&r.news.Warnings) }

// Start takes the pictures of those files that Wanted lists and that can be had.
func (s *Scene) Start(wanted map[string]*image.NRGBA) *Run {
	g := s.graph.Clone()
	r := &Run{
		graph: g, pictures: maps.Clone(s.pictures), moving: slices.Clone(s.moving),
		events: events{onward: routesOf(g), fired: map[graph.Port]int{}, watched: map[graph.Port]bool{}},
		now:    epoch, before: epoch, timers: map[*graph.Node]*timer{}, bound: map[string]*graph.Node{},
		root: spatial.Identity(), plan: &plan{}, news: News{SkyChanged: true},
		bytes: s.runBytes, work: s.startWork,
	}
	r.shop = newWorkshop(s.meshes, rebuildTriangles, r.warnings())
	given := map[string]*paint.Picture{}
	for file, img := range wanted {
		given[file] = paint.NewPicture(img)
		r.work += pixelWork * int64(len(img.Pix)/4)
	}
	for _, n := range g.Nodes {
		if n.Is("TimeSensor") {
			r.timers[n] = &timer{node: n}
			r.wake(n)
		} else if len(given) > 0 && r.pictures[n.ID] == nil {
			if p := given[wantedBy(n)]; p != nil {
				r.pictures[n.ID] = p
			}
		}
	}
	r.replan()
	r.bytes, r.news.Warnings = s.runBytes, nil // the Scene has counted and said them
	return r
}

// Place moves the whole scene.
func (r *Run) Place(at Pose) {
	root := spatial.Translation(at.Position).Times(spatial.Rotation(at.Rotation)).Times(spatial.Scaling(at.Scale))
	r.root, r.unplaced = root, r.unplaced || root != r.root
}

// Watches reports whether a step depends on the viewer.
func (r *Run) Watches() bool { return r.plan.billboards || len(r.plan.regions) > 0 }

// Busy reports whether a step may change something, or there is anything to take.
func (r *Run) Busy(v Viewer) bool {
	return len(r.awake)+len(r.stale)+len(r.news.Notices)+len(r.news.Warnings) > 0 || r.unplanned || r.unplaced || r.news.Link != nil || r.news.SkyChanged ||
		r.Watches() && v != r.viewer
}

// Step runs the sensors at a time, in seconds since the start.
func (r *Run) Step(seconds float64, v Viewer) {
	r.SetTime(seconds)
	r.burst()
	r.unplaced = r.unplaced || r.plan.billboards && v.Eye != r.viewer.Eye
	moved := r.unplaced || v != r.viewer
	if r.viewer = v; moved {
		r.settle()
		r.senseViewer()
	}
	r.runTimers()
	r.before = r.now
	r.settle()
}

// SetTime says when what follows happens, in seconds since the start.
func (r *Run) SetTime(seconds float64) {
	if r.now = epoch + seconds; len(r.awake) == 0 {
		r.before = r.now // no step was needed in between
	}
}

// Time is now, as the scene's fields have it.
func (r *Run) Time() float64 { return r.now }

// settle brings the frames up to date.
func (r *Run) settle() {
	if r.unplanned {
		r.replan()
	}
	if !r.unplaced {
		return
	}
	var eye *spatial.Vector
	if r.viewer.Present {
		eye = (*spatial.Vector)(&r.viewer.Eye)
	}
	r.unplaced = false
	r.plan.place(r.root, eye)
	for _, f := range r.plan.frames {
		if r.work++; f.moved {
			r.work += frameWork
			r.enqueue(f.pieces)
		}
	}
	r.follow()
}

// Take gives the news since it was last called.
func (r *Run) Take() News {
	news := r.news
	r.news = News{}
	return news
}

// Work counts all that it has done, in units of about ten nanoseconds.
func (r *Run) Work() int64 { return r.work + r.shop.work }

// Bytes is about what it holds beyond its Scene.
func (r *Run) Bytes() int64 { return r.bytes + max(r.valueBytes, 0) + r.shop.bytes }
