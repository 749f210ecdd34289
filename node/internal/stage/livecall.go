package stage

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/assets/vrml"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

var liveAssets = api{"LoadScene": func(c call) int { return c.loadAsset(gallery.Scene) }}

var liveCalls = api{"LoadScene": call.loadScene, "CreateScene": call.createScene}

var liveMethods = api{
	"IsReady":       func(c call) int { return c.truth(c.liveScene().ready) },
	"On":            action(call.watchField),
	"Get":           call.getSceneField,
	"Set":           action(call.setSceneField),
	"GetViewpoints": call.getViewpoints,
	"BindViewpoint": action(call.bindViewpoint),
	"GetTime": func(c call) int {
		l := c.readyScene()
		l.drive(func() {})
		return c.numbers(l.run.Time())
	},
}

// loadScene takes (name, path, options).
func (c call) loadScene() int {
	path := c.arg(2, "path").asset(gallery.Scene)
	if path == "" {
		c.fail("path must name a VRML or X3D file")
	}
	l := c.sceneRoot()
	if c.shownAlready(l, func() uint64 { return stirText(0, path) }) {
		return c.results(&l.root.handle)
	}
	if l.run == nil {
		// The gallery tries a file that did not fit again only if nothing holds it.
		l.release(l.source)
		l.source = nil
	} else if l.next == nil && l.source.file != nil && l.source.path == path {
		return c.results(&l.root.handle)
	}
	file, err := c.hold(gallery.Scene, path)
	c.must(err)
	l.release(l.next)
	l.next = &liveSource{path: path, file: file}
	return c.results(&l.root.handle)
}

// createScene takes (name, nodes, options).
func (c call) createScene() int {
	scene, work, err := vrml.Build(c.arg(2, "nodes").elements())
	c.group.Charge(c.L, work, 0)
	c.must(err)
	files := scene.Wanted()
	if len(files) > maxScenePictures {
		c.fail("nodes have more than %d pictures", maxScenePictures)
	}
	c.group.Charge(c.L, createCost*int64(len(files)), 0)
	c.room(scene.Bytes() + liveSceneBytes + stateBytes)
	l := c.sceneRoot()
	if c.shownAlready(l, func() uint64 { return c.digest(2, 2) }) {
		return c.results(&l.root.handle)
	}
	c.must(c.scene.Reserve(scene.Bytes()))
	l.release(l.next)
	l.next = &liveSource{path: c.group.Current(), scene: scene, skins: map[string]*gallery.Asset{}}
	for _, warning := range scene.Warnings() {
		c.cfg.Gallery.WarnOfScene(l.next.path, warning)
	}
	for _, file := range files {
		if err := c.holdSkin(l.next, file); err != nil {
			c.cfg.Gallery.WarnOfScene(l.next.path, fmt.Sprintf("a texture is left out: %v", err))
		}
	}
	return c.results(&l.root.handle)
}

// shownAlready reports whether a scene is to run on, because a top level asks for what it
// did the last time or play has put another in its place.
func (c call) shownAlready(l *liveScene, digest func() uint64) bool {
	file, again := c.loading()
	if file == "" {
		c.played(l.root, bodyTrait)
		return false
	}
	last := l.asked
	l.asked = digest()
	return again && (l.run != nil || l.next != nil) && (last == l.asked || c.changed(l.root)&bodyTrait != 0)
}

func (s *Stage) holdSkin(from *liveSource, file string) error {
	path, err := besideScene(from.path, file)
	if err != nil {
		return err
	}
	skin, err := s.hold(gallery.Texture, path)
	if skin != nil {
		from.skins[file] = skin
	}
	return err
}

// sceneRoot finds or makes the scene that the first argument names, and gives it
// the options of the third.
func (c call) sceneRoot() *liveScene {
	name, options := c.arg(1, "name").text(valid.MaxName), c.arg(3, "options").options("world", "onready", "onlink")
	whole := !options.field("world").absent() && options.field("world").boolean()
	// Trying each first means that none is left bound if another will not do.
	options.field("onready").handler().Release()
	options.field("onlink").handler().Release()
	c.group.Charge(c.L, createCost, huskBytes+int64(len(name)))
	from := c.nextOrigin(name, sceneBreed)
	root := c.known(name, from)
	l := c.live.byRoot[root]
	if l == nil {
		l = c.newLiveScene(root, name, from)
	}
	if c.claim(l.root, from) {
		c.plans.of[l.root].given |= enteredTrait
	}
	if v := c.paging.filling; v != nil && (root == nil || root.home != 0) {
		v.adopt(l.root)
	}
	c.touched(l.root)
	if _, again := c.loading(); again && root != nil && c.changed(root)&bodyTrait != 0 {
		return l
	}
	l.onReady.Release()
	l.onLink.Release()
	l.whole, l.onReady, l.onLink = whole, options.field("onready").handler(), options.field("onlink").handler()
	return l
}

func (c call) newLiveScene(namesake *thing, name string, from origin) *liveScene {
	v := &c.live
	if namesake != nil {
		c.fail("%s is not a scene: choose another name", namesake)
	} else if len(v.all) == maxLiveScenes {
		c.fail("a group can have at most %d scenes: delete one first", maxLiveScenes)
	}
	c.must(c.scene.Reserve(liveSceneBytes))
	root, err := c.addAgain(world.Body{}, name, from)
	if err != nil {
		c.giveBack(liveSceneBytes)
		c.must(err)
	}
	return c.addLiveScene(root)
}

// addLiveScene is for one whose liveSceneBytes have been reserved.
func (s *Stage) addLiveScene(root *thing) *liveScene {
	v := &s.live
	if v.byRoot == nil {
		v.byRoot, v.byPiece = map[*thing]*liveScene{}, map[world.ID]*livePiece{}
	}
	l := &liveScene{Stage: s, root: root}
	v.all, v.byRoot[root] = append(v.all, l), l
	s.scene.Enter(root.object)
	return l
}

func (c call) liveScene() *liveScene {
	l := c.live.byRoot[c.me()]
	if l == nil {
		c.fail("%s is not a scene: only those of LoadScene and CreateScene have nodes", c.me())
	}
	return l
}

func (c call) readyScene() *liveScene {
	l := c.liveScene()
	if !l.ready {
		c.fail("the scene is not ready: do this in its onready handler, or later")
	}
	return l
}

func (c call) getViewpoints() int {
	list := c.readyScene().run.Viewpoints()
	c.group.Charge(c.L, resultCost*int64(len(list)), 0)
	return c.results(listOf(c, list, func(v vrml.Viewpoint) lua.LValue {
		return c.record(textField("name", v.Name), textField("description", v.Description))
	}))
}

// bindViewpoint takes (self, a name, a description or a place in the list).
func (c call) bindViewpoint() {
	l, which := c.readyScene(), c.arg(2, "viewpoint")
	var found bool
	c.group.Charge(c.L, l.drive(func() {
		if which.value.Type() == lua.LTNumber {
			found = l.run.BindAt(int(which.whole(valid.Sizes)) - 1)
		} else {
			found = l.run.Bind(which.text(maxLiveText))
		}
	}), 0)
	if !found {
		c.fail("the scene has no such viewpoint: GetViewpoints lists them")
	}
}
