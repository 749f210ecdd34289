package stage

import (
	"cmp"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage/encore"
	"paranode/npl"
	"paranode/world"
)

// Config says what kind of group a stage is for.
type Config struct {
	// Player is true for the player's group, which alone has an avatar and is
	// seen. The others load only colliders and height maps.
	Player bool
	// Gallery is required, and may be shared with other stages.
	Gallery *gallery.Gallery
	// Owner is this node's peer ID, which scripts read as an object's owner.
	Owner string
	// Nick is shown above the player's avatar.
	Nick string
	// Sight, if above zero, caps the fog's and the pager's.
	Sight float64
	// Memory bounds the scene, in bytes. Zero is a share of its group's limit.
	Memory int64
	// Seed is the group's.
	Seed uint64
	// Presence is how the group takes part in its world.
	Presence presence.Config
	// Hear, unless nil, takes each line of talk that reaches the player, and reports
	// whether the player heeds it.
	Hear func(commons.Line) bool
	// Overhear, unless nil, takes each line of talk that the group heeds.
	Overhear func(manner, nick, text string)
	Journey  Journey
	// Store keeps the player's ParaStore. With none, that lasts as long as the stage.
	Store Store
	// Offered, unless nil, tells the player of a file that it may save.
	Offered func(Offer)
}

// Stage is a group's scene, as scripts and the node see it.
type Stage struct {
	group *npl.Group
	cfg   Config
	scene *world.Scene
	used  bool
	// billed is the scene's work up to which the running call has been paid for.
	billed int64
	// ticks counts all, and still those since anything last moved.
	ticks, still int64

	byID   roll
	byName map[string][]*thing // oldest first, at most one for each neuron
	// nothing is the invalid object, which is also a host's player.
	nothing, player *thing
	plans           plans
	settings        settings
	edits           editing

	wardrobe  wardrobe
	colliders map[string]*collider
	version   int64 // of the gallery, when assets were last read

	land    land
	paging  paging
	regions map[*world.Region]*npl.Handler
	pathEnd *npl.Handler // waits for the camera
	aims    aims

	regionEncores encore.Set[*world.Region]

	voices voices
	// sprays are the pictures of emitters that have one.
	sprays map[*thing]spray

	panels panels
	live   liveScenes

	member *presence.Member
	// now is the time of the tick on the member's clock.
	now time.Duration
	// present says that the player is in the world, and not looking on from another.
	present     bool
	subscribers map[string][]subscriber
	company     company
	sharing     sharing
	saving      saving
	restored    restored
	behaviors   behaviors
	ways        ways
	guide       guide
	exercises   exercises
	actions     actions

	objectType, assetType, regionType, voiceType, worldType, actionType, takeType *lua.LTable
}

// New installs the Host API in a group that has not yet loaded a script. It fails
// if what the group has stored cannot be read.
func New(g *npl.Group, cfg Config) (_ *Stage, err error) {
	cfg.Memory = max(cmp.Or(cfg.Memory, g.Memory()/memoryShare), minMemory)
	s := &Stage{
		group: g, cfg: cfg,
		scene:       world.NewScene(world.Options{Seed: cfg.Seed, Memory: cfg.Memory, Unseen: !cfg.Player, Sight: cfg.Sight}),
		byID:        roll{},
		plans:       newPlans(),
		settings:    newSettings(),
		byName:      map[string][]*thing{},
		wardrobe:    wardrobe{looks: []*look{noLook: nil}, byOutfit: map[outfit]lookID{}},
		colliders:   map[string]*collider{},
		land:        land{plots: map[world.TileKey]*patch{}, patches: map[*patch]struct{}{}},
		paging:      paging{visits: map[world.TileKey]*visit{}},
		sprays:      map[*thing]spray{},
		regions:     map[*world.Region]*npl.Handler{},
		subscribers: map[string][]subscriber{},
	}
	if s.member, err = presence.New(cfg.Presence, s.walled); err != nil {
		return nil, err
	}
	if !cfg.Player && !cfg.Presence.Lockstep {
		g.Detain(s.tooEarly)
	}
	s.worldType = g.ObjectType(s.bind(governing(playerCalls), keyCalls, sharingCalls, placeCalls, travelCalls), s.bind(eventFields("ParaWorld", worldEvents)))
	g.Object("ParaWorld", s.worldType)
	s.exercises.metatable = g.ObjectType(s.bind(paraDIS), s.bind(eventFields("ParaDIS", exerciseEvents[1:])))
	g.Object("ParaDIS", s.exercises.metatable)
	g.Library("ParaAsset", s.bind(paraAsset, mediaAssets, liveAssets))
	g.Library("ParaScene", s.bind(paraScene, ambience, liveCalls))
	g.Library("ParaCamera", s.bind(paraCamera))
	g.Library("ParaTerrain", s.bind(paraTerrain))
	g.Library("ParaEdit", s.bind(paraEdit))
	g.Library("ParaAudio", s.bind(paraAudio))
	s.voiceType = g.ObjectType(s.bind(voiceMethods), s.bind(voiceFields))
	s.assetType = g.ObjectType(nil, s.bind(assetFields))
	s.regionType = g.ObjectType(s.bind(regionMethods), s.bind(regionFields))
	s.objectType = g.ObjectType(s.bind(tracing(objectMethods, characterMethods, effectMethods, liveMethods,
		sharingMethods, behaviorMethods, portalMethods)), s.bind(objectFields))
	s.installUI()
	s.installStore()
	s.installActions()
	g.SetScene(s)
	s.nothing = s.newThing(nil)
	if s.player = s.nothing; cfg.Player {
		s.addAvatar()
	}
	s.recallCompany()
	return s, s.startSharing()
}

var avatarColor = [3]float32{0.25, 0.5, 0.9}

func (s *Stage) addAvatar() {
	s.player, _ = s.add(world.Body{Kind: world.Character, Radius: defaultRadius}, "player") // see minMemory
	biped, _ := s.takeLook(outfit{model: "builtin:biped"})                                  // none, if hosts have filled the gallery
	s.dress(s.player, biped)
	avatar := s.player.object
	avatar.SetColor(avatarColor)
	avatar.SetText(s.cfg.Nick)
	s.scene.Enter(avatar)
	s.scene.SetPlayer(avatar)
	_, _ = s.addPlan(s.player, origin{})
}

// Used reports whether a script has touched the Host API.
func (s *Stage) Used() bool { return s.used }

// Moving reports whether a tick with no input may change or report something.
func (s *Stage) Moving() bool {
	return s.member.Busy() || s.sharingDue() || s.greetingDue() || s.used && (s.scene.Moving() || s.live.moving() || s.actions.busy() || s.edits.busy() || len(s.paging.leaving)+len(s.paging.outdated)+len(s.land.due) > 0)
}

// Settling reports whether ticks still count although nothing is moving, because
// tiles that are no longer wanted may have yet to go. That is no reason to keep
// a run going, but one that goes on must not skip them.
func (s *Stage) Settling() bool { return s.paging.pager != nil && s.still < settlingTicks }

// Tick steps the scene, and queues an activation for each event that has a
// handler.
func (s *Stage) Tick(now time.Duration, in world.Input) {
	if s.still++; s.Moving() {
		s.still = 0
	}
	s.resumeCompany()
	s.absorb(now)
	s.hearExercises()
	s.tendRestored()
	s.refresh()
	s.tendPatches()
	s.tendEdits()
	in = s.restrain(s.tickUI(in))
	s.tickLiveScenes()
	s.playActions()
	for _, event := range s.scene.Step(in) {
		s.dispatch(event)
	}
	s.tendWays()
	s.tendGuide()
	s.emit()
	s.tellExercises()
	s.closeActions()
	s.clearTiles()
	s.renewTiles()
	s.tendVoices()
	s.rankLoads()
	if s.ticks++; s.ticks%world.TickRate == 0 {
		s.cfg.Gallery.Age(s.ticks / world.TickRate)
	}
}

// Idle lets ticks go by in which nothing is Moving.
func (s *Stage) Idle(ticks uint64) {
	s.scene.Idle(ticks)
	s.catchUpTakes(ticks)
}

func (s *Stage) dispatch(event world.Event) {
	switch event.Kind {
	case world.LoadTile:
		s.loadTile(event.Tile)
	case world.UnloadTile:
		s.unloadTile(event.Tile)
	case world.RegionTimedOut:
		s.regionEnded(event.Region, "timeout")
	case world.RegionEvicted:
		s.regionEnded(event.Region, "memory")
	case world.CameraArrived:
		s.group.Fire(s.pathEnd, textField("event", "onpathend"))
		s.awaitCamera(nil)
	default:
		s.tell(s.live.touch(event))
	}
}

// Snapshot is the scene as it is now, with the models that have arrived. It
// can be handed to any goroutine.
func (s *Stage) Snapshot() *world.Snapshot {
	s.refresh()
	s.scene.Show(s.screen())
	s.scene.Sound(s.audible())
	return s.scene.Snapshot()
}
