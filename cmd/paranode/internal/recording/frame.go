package recording

import (
	"slices"

	"paranode/world"
	"paranode/world/ui"
)

// state is what the frames since the last key frame add up to. The writer and the
// reader each keep one, and a frame is what changes in it.
type state struct {
	// serials are those of scenes: the player's, then its neighbours.
	serials []uint64
	scenes  []*scene
	camera  motion
	talk    []Line
}

type scene struct {
	setting setting
	sky     *world.Sky
	voices  []world.Voice
	tiles   []*world.Tile
	screen  *ui.Screen
	// A writer has a roll of the objects, and a reader a grid.
	roll roll
	grid grid
}

// write codes the frame at a tick of the recording.
func (s *state) write(c *coder, at uint32, now *world.Snapshot, talk []Line) {
	layers := append([]world.Neighbor{{Snapshot: now}}, now.Neighbors...)
	serials := make([]uint64, len(layers))
	for i, layer := range layers {
		serials[i] = layer.Snapshot.Scene
	}
	camera := cameraSteps(now.Camera)
	recast, turned, said := !slices.Equal(serials, s.serials), camera != s.camera.at, !slices.Equal(talk, s.talk)
	s.talk = talk
	s.code(c, recast, turned, said, serials, &camera)
	for i, scene := range s.scenes {
		scene.write(c, at, layers[i])
	}
}

func (s *state) read(c *coder) {
	s.code(c, false, false, false, nil, nil)
	c.require(len(s.scenes) > 0, "a frame has no scene")
	for _, scene := range s.scenes {
		if scene.code(c, &changes{}).objects {
			scene.grid.read(c)
		}
	}
}

func (s *state) code(c *coder, recast, turned, said bool, serials []uint64, camera *steps) {
	if c.flags(&recast, &turned, &said); recast {
		list(c, &serials, maxScenes, codeWhole)
		s.recast(serials)
	}
	if c.lead = (swerve{}); turned {
		c.lead = s.camera.code(c, camera, cameraChannels, swerve{})
	}
	if said {
		list(c, &s.talk, maxLines, codeLine)
	}
}

// recast keeps the scenes that stay, so that crossing a border costs next to nothing.
func (s *state) recast(serials []uint64) {
	scenes := make([]*scene, len(serials))
	for i, serial := range serials {
		if was := slices.Index(s.serials, serial); was >= 0 && slices.Index(serials, serial) == i {
			scenes[i] = s.scenes[was]
		} else {
			scenes[i] = &scene{}
		}
	}
	s.serials, s.scenes = serials, scenes
}

// changes says which of a scene's members a frame replaces.
type changes struct{ setting, sky, voices, tiles, screen, objects bool }

func (s *scene) write(c *coder, at uint32, layer world.Neighbor) {
	now, setting := layer.Snapshot, settingOf(layer, at)
	changed := changes{
		setting: setting != s.setting, sky: now.Sky != s.sky, voices: !slices.Equal(now.Voices, s.voices),
		tiles: !slices.Equal(now.Ground.Tiles, s.tiles), screen: now.UI != s.screen, objects: !slices.Equal(now.Clusters, s.roll.clusters),
	}
	s.setting, s.sky, s.voices, s.tiles, s.screen = setting, now.Sky, now.Voices, now.Ground.Tiles, now.UI
	if s.code(c, &changed).objects {
		s.roll.write(c, now.Clusters)
	}
}

func (s *scene) code(c *coder, has *changes) *changes {
	if c.flags(&has.setting, &has.sky, &has.voices, &has.tiles, &has.screen, &has.objects); has.setting {
		codeSetting(c, &s.setting)
	}
	if has.sky {
		optional(c, &s.sky, codeSky)
	}
	if has.voices {
		list(c, &s.voices, maxVoices, codeVoice)
	}
	if has.tiles {
		list(c, &s.tiles, maxTiles, codeTileInUse)
	}
	if has.screen {
		codeScreen(c, &s.screen)
	}
	return has
}

// snapshot shares with the last one all that has not changed.
func (s *state) snapshot(at uint32) (home *world.Snapshot) {
	for i, scene := range s.scenes {
		now := scene.setting.snapshot(at)
		now.Scene, now.Sky, now.Voices, now.UI = s.serials[i], scene.sky, scene.voices, scene.screen
		now.Clusters, now.Ground.Tiles = scene.grid.gather(), scene.tiles
		if i == 0 {
			home, now.Camera = now, s.camera.at.camera()
		} else {
			home.Neighbors = append(home.Neighbors, world.Neighbor{Snapshot: now, Plot: scene.setting.plot})
		}
	}
	return home
}
