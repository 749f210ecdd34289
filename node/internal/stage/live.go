package stage

import (
	"image"
	"maps"
	"slices"

	"paranode/assets/vrml"
	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// liveScenes are the VRML and X3D scenes of a stage.
type liveScenes struct {
	// all are in the order of their turns.
	all     []*liveScene
	byRoot  map[*thing]*liveScene
	byPiece map[world.ID]*livePiece
	// leaving are the pieces of scenes that have ended.
	leaving []*livePiece
	// credit is the work that is left to this tick.
	credit int64
	// guide is the scene whose Viewpoint has the camera, and roaming says that it
	// has left the player behind.
	guide   *liveScene
	roaming bool
	// worlds are the scenes that reign, of which the last has the sky. Each has a run.
	worlds []*liveScene
}

// liveScene is one that a script has asked for.
type liveScene struct {
	*Stage
	root *thing
	// whole says that it is to set the sky and the view, and reigns that it has.
	whole, reigns   bool
	onReady, onLink *npl.Handler
	watches         []watch
	// asked is the digest of what a top level last asked it to show.
	asked uint64
	// next, unless nil, takes over from source once it has arrived.
	source, next *liveSource

	run    *vrml.Run
	pieces map[*vrml.Piece]*livePiece
	pose   vrml.Pose
	// ready says that all its pieces have been placed, which was at began.
	ready bool
	began float64
	// behind says that pieces are waiting, for which the next step waits in turn.
	behind bool
	// reserved is the memory that run counts as.
	reserved int64
}

// liveSource is a file, or a scene that a script has built and its pictures.
type liveSource struct {
	// path is the file's, or that of the neuron that built it.
	path, viewpoint string
	file            *gallery.Asset
	skins           map[string]*gallery.Asset
	// scene is the one that was built, or else the file's as it last arrived.
	scene *vrml.Scene
	// linked says that an Anchor asked for it, and no script.
	linked bool
}

// arrived gives nil and true for a file that is broken.
func (from *liveSource) arrived() (*vrml.Scene, bool) {
	if from.file != nil {
		return from.file.Scene()
	}
	for _, skin := range from.skins {
		if skin.Texture() == nil {
			return nil, false
		}
	}
	return from.scene, true
}

func (s *Stage) release(from *liveSource) {
	if from == nil {
		return
	}
	if from.file.Release(); from.file == nil {
		s.giveBack(from.scene.Bytes())
	}
	for _, file := range slices.Sorted(maps.Keys(from.skins)) {
		from.skins[file].Release()
	}
}

func (v *liveScenes) moving() bool {
	return len(v.leaving) > 0 || slices.ContainsFunc(v.all, (*liveScene).busy)
}

func (l *liveScene) busy() bool {
	return !l.root.valid() || l.next != nil || l.skyDue() || l.renewed() != nil || l.run != nil && (!l.ready || l.behind || l.pose != poseOf(l.root.object) || l.run.Busy(l.viewer()))
}

// renewed is the file's scene if a newer release has changed it.
func (l *liveScene) renewed() *vrml.Scene {
	if l.source != nil && l.source.file != nil {
		if scene, _ := l.source.file.Scene(); scene != l.source.scene {
			return scene
		}
	}
	return nil
}

func poseOf(o *world.Object) vrml.Pose {
	q := o.Rotation()
	return vrml.Pose{Position: o.Position(), Scale: o.Scale(), Rotation: [4]float64{q.V[0], q.V[1], q.V[2], q.W}}
}

func (s *Stage) tickLiveScenes() {
	v := &s.live
	v.credit = min(v.credit, 0) + liveWork
	for ; len(v.leaving) > 0 && v.credit > 0; v.leaving = v.leaving[1:] {
		s.dropPiece(v.leaving[0])
		v.leaving[0], v.credit = nil, v.credit-pieceWork
	}
	for i, l := range v.all {
		if v.credit <= 0 {
			v.all = slices.Concat(v.all[i:], v.all[:i])
			break
		}
		if l.busy() {
			l.tick()
		}
	}
	v.all = slices.DeleteFunc(v.all, func(l *liveScene) bool { return l.root == nil })
}

func (l *liveScene) tick() {
	if !l.root.valid() {
		l.end()
		return
	}
	if l.takeNext(); l.run == nil {
		return
	}
	l.tendSky()
	run := l.run
	before := run.Work()
	if l.ready && !l.behind {
		l.pose = poseOf(l.root.object)
		run.Place(l.pose)
		run.Step(l.scene.Time()-l.began, l.viewer())
	}
	l.live.credit -= run.Work() - before
	done, err := l.placePieces()
	if l.behind = !done; err == nil {
		err = l.reserve(run.Bytes())
	}
	switch {
	case err != nil:
		l.giveUp(err)
	case l.ready:
		l.report()
	case done:
		l.begin()
	}
}

const brokenFile = "its file is missing or broken"

// takeNext starts a scene that has arrived. A broken one leaves what was there.
func (l *liveScene) takeNext() {
	if scene := l.renewed(); scene != nil {
		l.start(scene)
	}
	if l.next == nil {
		return
	}
	scene, arrived := l.next.arrived()
	switch {
	case !arrived:
		return
	case scene == nil && l.run != nil:
		if l.release(l.next); !l.next.linked {
			l.fail(l.next, brokenFile)
		}
	default:
		l.release(l.source)
		if l.source = l.next; scene != nil {
			l.start(scene)
		} else {
			l.showBroken(brokenFile)
		}
	}
	l.next = nil
}

func (l *liveScene) start(scene *vrml.Scene) {
	l.stop()
	l.source.scene = scene
	if err := l.reserve(scene.RunBytes()); err != nil {
		l.giveUp(err)
		return
	}
	pictures := map[string]*image.NRGBA{}
	for file, skin := range l.source.skins {
		pictures[file] = skin.Texture().Image
	}
	l.run, l.pieces = scene.Start(pictures), map[*vrml.Piece]*livePiece{}
	l.root.object.SetLook(nil)
	for i := range l.watches {
		l.attach(&l.watches[i])
	}
	l.pose = poseOf(l.root.object)
	l.run.Place(l.pose)
	l.run.Step(0, vrml.Viewer{})
	l.live.credit -= l.run.Work()
}

// begin starts the clock, and only now the view, so that there is a floor under it.
func (l *liveScene) begin() {
	l.ready, l.began = true, l.scene.Time()
	if l.whole {
		l.enter()
	} else {
		l.live.credit -= l.drive(func() { l.run.Bind(l.source.viewpoint) })
	}
	l.fire(l.onReady, "onready", textField("path", l.source.path))
	l.report()
}

func (l *liveScene) fire(h *npl.Handler, event string, fields ...npl.Field) {
	l.group.Fire(h, append(fields, textField("event", event), numberField("object", float64(l.root.object.ID())))...)
}

func (l *liveScene) warn(warning string) { l.cfg.Gallery.WarnOfScene(l.source.path, warning) }

func (l *liveScene) reserve(bytes int64) error {
	if bytes == l.reserved {
		return nil
	}
	err := l.scene.Reserve(bytes - l.reserved)
	if err == nil {
		l.reserved = bytes
	}
	return err
}

func (l *liveScene) giveUp(err error) {
	why := l.explain(err).Error()
	l.warn("it is left out: " + why)
	l.stop()
	l.showBroken(why)
}

// stop ends the run, if there is one.
func (l *liveScene) stop() {
	l.live.leaving = append(l.live.leaving, slices.SortedFunc(maps.Values(l.pieces), olderPiece)...)
	l.giveBack(l.reserved)
	l.run, l.pieces, l.ready, l.reserved = nil, nil, false, 0
}

// end follows the root's deletion.
func (l *liveScene) end() {
	l.stop()
	l.leaveView()
	l.release(l.source)
	l.release(l.next)
	l.onReady.Release()
	l.onLink.Release()
	for _, w := range l.watches {
		w.handler.Release()
		l.giveBack(w.weigh())
	}
	l.giveBack(liveSceneBytes)
	delete(l.live.byRoot, l.root)
	l.root = nil
}
