package stage

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// Config says what kind of group a stage is for.
type Config struct {
	// Player is true for the player's group, which alone has an avatar and is
	// seen. No other loads assets.
	Player bool
	// Gallery is needed if Player is true.
	Gallery *gallery.Gallery
	// Owner is this node's peer ID, which scripts read as an object's owner.
	Owner string
	// Nick is shown above the player's avatar.
	Nick string
	// Memory bounds the scene, in bytes. Zero is a share of its group's limit.
	Memory int64
}

// Stage is a group's scene, as scripts and the node see it.
type Stage struct {
	group *npl.Group
	cfg   Config
	scene *world.Scene
	used  bool
	room  int64 // what is left of Config.Memory

	byID   map[world.ID]*thing
	byName map[string][]*thing // oldest first, at most one for each neuron
	// nothing is the invalid object, which is also a host's player.
	nothing, player *thing

	looks   map[outfit]*look
	version int64 // of the gallery, when looks were last brought up to date

	objectType, assetType *lua.LTable
}

// New installs the Host API in a group that has not yet loaded a script.
func New(g *npl.Group, cfg Config) *Stage {
	cfg.Memory = cmp.Or(cfg.Memory, g.Memory()/memoryShare)
	s := &Stage{
		room:   cfg.Memory,
		group:  g,
		cfg:    cfg,
		scene:  world.NewScene(),
		byID:   map[world.ID]*thing{},
		byName: map[string][]*thing{},
		looks:  map[outfit]*look{},
	}
	g.Library("ParaAsset", s.bind(paraAsset))
	g.Library("ParaScene", s.bind(paraScene))
	g.Library("ParaCamera", s.bind(paraCamera))
	s.assetType = g.ObjectType(nil, s.bind(assetFields))
	s.objectType = g.ObjectType(s.bind(objectMethods), s.bind(objectFields))
	s.nothing = &thing{}
	s.player = s.nothing
	if cfg.Player {
		s.addAvatar()
	}
	return s
}

func (s *Stage) addAvatar() {
	// Neither an empty scene nor an empty gallery can be full.
	avatar, _ := s.scene.Create(world.Body{Kind: world.Character, Radius: defaultRadius})
	biped, _ := s.load(gallery.Model, "builtin:biped")
	s.player = s.register(avatar, "", "player")
	s.dress(s.player, outfit{model: biped})
	avatar.SetColor([3]float32{0.25, 0.5, 0.9})
	avatar.SetText(s.cfg.Nick)
	s.room -= s.player.weight()
	s.scene.Enter(avatar)
	s.scene.SetPlayer(avatar)
}

// Used reports whether a script has touched the Host API.
func (s *Stage) Used() bool { return s.used }

// Moving reports whether a tick with no input would change something.
func (s *Stage) Moving() bool { return s.scene.Moving() }

// Tick steps the scene, and queues an activation for each event that has a
// handler.
func (s *Stage) Tick(in world.Input) {
	if len(in.Clicks) > 0 {
		s.refreshLooks()
	}
	for _, event := range s.scene.Step(in) {
		handler := s.byID[event.Object].handlers[event.Kind]
		if handler == nil {
			continue
		}
		msg := []npl.Field{{Name: "event", Value: lua.LString(eventNames[event.Kind])}, {Name: "object", Value: lua.LNumber(event.Object)}}
		if event.Other != 0 {
			msg = append(msg, npl.Field{Name: "other", Value: lua.LNumber(event.Other)})
		}
		s.group.Fire(handler, msg...)
	}
}

// Snapshot is the scene as it is now, with the models that have arrived. It
// can be handed to any goroutine.
func (s *Stage) Snapshot() *world.Snapshot {
	s.refreshLooks()
	return s.scene.Snapshot()
}
