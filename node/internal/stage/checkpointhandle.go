package stage

import (
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// A handle's name is one of these words, a space, and what finds it. They are for ever.
const (
	objectHandle = "object" // its ID, or 0
	soundHandle  = "sound"  // the ID of the object that plays it and its serial, or nothing
	panelHandle  = "ui"     // its quoted neuron and its name, or nothing
	regionHandle = "region"
)

// assetHandles are followed by a path.
var assetHandles = map[gallery.Kind]string{
	gallery.Model: "model", gallery.Texture: "texture", gallery.Sound: "audio", gallery.Scene: "scene",
}

func decimal[T world.ID | uint32](n T) string { return strconv.FormatUint(uint64(n), 10) }

// NameHandle is npl.Scene's. An object that it has named is saved from then on.
func (s *Stage) NameHandle(handle *lua.LUserData) (string, bool) {
	switch v := handle.Value.(type) {
	case *thing:
		if v.object == nil {
			return objectHandle + " 0", true
		}
		s.pin(v)
		return objectHandle + " " + decimal(v.object.ID()), true
	case asset:
		return assetHandles[v.kind] + " " + v.path, true
	case *voice:
		if e := v.sharedOn.shared(); e != nil {
			if at := slices.IndexFunc(e.sounds, func(sound sharedSound) bool { return sound.voice == v }); at >= 0 {
				s.pin(v.sharedOn)
				return soundHandle + " " + decimal(v.sharedOn.object.ID()) + " " + decimal(e.sounds[at].Serial), true
			}
		}
		return soundHandle + " ", true
	case *panel:
		if v.object == nil {
			return panelHandle + " ", true
		}
		return panelHandle + " " + ownName{v.neuron, v.name}.String(), true
	case region:
		return regionHandle + " ", true
	}
	return "", false
}

// FindHandle is npl.Scene's. The handle of what is gone is invalid, or has ended.
func (s *Stage) FindHandle(name string) *lua.LUserData {
	kind, rest, _ := strings.Cut(name, " ")
	switch kind {
	case objectHandle:
		if id, err := strconv.ParseUint(rest, 10, 53); err == nil {
			return &s.findThing(world.ID(id)).handle
		}
	case soundHandle:
		return &lua.LUserData{Value: s.findVoice(rest), Metatable: s.voiceType}
	case panelHandle:
		return &s.findSavedPanel(rest).handle
	case regionHandle:
		return &lua.LUserData{Value: region{}, Metatable: s.regionType}
	}
	for assetKind, word := range assetHandles {
		var c valid.Check
		if word == kind && rest != "" {
			if c.Path("path", rest); c.Err == nil {
				return &lua.LUserData{Value: asset{assetKind, strings.Clone(rest)}, Metatable: s.assetType}
			}
		}
	}
	return nil
}

// findThing gives each object that is gone a handle of its own, as they may be keys.
func (s *Stage) findThing(id world.ID) *thing {
	r := &s.restored
	if t := s.byID.get(id); t != nil {
		return t
	} else if id == 0 {
		return s.nothing
	}
	if r.husks == nil {
		r.husks = map[world.ID]*thing{}
	}
	if r.husks[id] == nil {
		r.husks[id] = s.newThing(s.scene.Departed(id))
	}
	return r.husks[id]
}

func (s *Stage) findVoice(name string) *voice {
	digits, serial, _ := strings.Cut(name, " ")
	id, _ := strconv.ParseUint(digits, 10, 64)
	t := s.byID.get(world.ID(id))
	if e := t.shared(); e != nil {
		for i := range e.sounds {
			if sound := &e.sounds[i]; decimal(sound.Serial) == serial {
				if sound.voice == nil {
					sound.voice = &voice{Voice: world.Voice{Loop: sound.Loop, Volume: sound.Volume}, stopped: true, sharedOn: t}
				}
				return sound.voice
			}
		}
	}
	return &voice{stopped: true}
}

func (s *Stage) findSavedPanel(text string) *panel {
	u := &s.panels
	of, _ := parseOwnName(text)
	if of == (ownName{name: u.root.name}) {
		return u.root
	}
	for _, p := range u.byName[of.name] {
		if p.neuron == of.neuron {
			return p
		}
	}
	return u.nothing
}
