package stage

import (
	"fmt"
	"slices"
	"strings"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// resetSetting brings back the default of something that no script sets any more. A
// member that may not change the world now has nothing there to take back.
func (s *Stage) resetSetting(key settingKey, was setting) {
	switch key.kind {
	case keySetting:
		if fingerprint(s.common().Get(key.part)) == was.value {
			_ = s.common().Set(key.part, nil)
		}
	case fieldSetting, openFieldSetting:
		s.resetField(key, was)
	case beaconSetting, localeSetting, speedLimitSetting, interestSetting:
		_ = s.enterInAtlas(key.kind, saved.Placing{Name: key.part, Removed: true})
	case grantSetting:
		_ = s.common().Allow(key.part, "")
	case banSetting:
		_ = s.common().Unban(key.part)
	case muteSetting:
		_ = s.common().Mute(key.part, false)
	case skySetting, fogSetting, groundSetting:
		s.resetAmbience(key)
	case fieldOfViewSetting:
		if s.live.guide == nil {
			s.scene.SetFieldOfView(world.DefaultFieldOfView)
		}
	case neighborSetting:
		s.removeBorder(key.part)
	case tileSetting:
		var tile world.TileKey
		if _, err := fmt.Sscan(key.part, &tile.X, &tile.Z); err == nil && s.paging.visits[tile] == nil {
			s.removeTile(tile)
		}
	case tileSizeSetting:
		_ = s.resizeTiles(world.DefaultTileSize) // terrain that activations have set holds it
	case pagerSetting:
		s.endPaging()
	case fontSetting:
		s.dropFont(s.panels.worldFont)
		s.panels.worldFont = nil
		s.panels.tree.SetFont(nil)
	case controlSetting:
		*s.panels.devices.control(key.part) = false
	case listenerSetting:
		s.dropListener(slices.Index(deviceEvents[:], key.part), key.file)
	case subscriberSetting:
		s.unsubscribe(key.part, key.file)
	case sceneWatchSetting:
		if l := s.live.byRoot[s.ownedBy(key.owner)]; l != nil {
			node, field, _ := strings.Cut(key.part, "\x00")
			l.dropWatch(node, field)
		}
	}
}

// ownedBy is the reverse of ownerOfThing, during a reload. It gives nil for one that has gone.
func (s *Stage) ownedBy(o owner) *thing {
	t := s.plans.unnamed[o.origin]
	if o.ordinal < 0 {
		t = s.byID.get(world.ID(-o.ordinal))
	} else if at := slices.IndexFunc(s.byName[o.name], func(t *thing) bool { return t.more.neuron == o.file }); at >= 0 {
		t = s.byName[o.name][at]
	}
	if t == nil || !t.valid() {
		return nil
	}
	return t
}

func (s *Stage) resetField(key settingKey, was setting) {
	t, name := s.ownedBy(key.owner), key.part
	e, table := t.shared(), s.member.Entities
	if e == nil || e.foreign {
		return
	}
	f := e.fields[name]
	switch {
	case key.kind == openFieldSetting:
		if f.open = false; e.published {
			_ = table.OpenField(e.id, name, false)
		}
	case fingerprint(f.value) != was.value:
		return
	default:
		if f.value = nil; e.published {
			_ = table.SetField(e.id, name, nil)
		}
		defer s.tellField(t, name)
	}
	_ = s.putField(t, name, f) // it takes no more room
}
