package stage

import (
	"paranode/node/internal/presence/atlas"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/saved"
)

// place is set for the atlas.
func (c call) place(kind settingKind, p saved.Placing) {
	key := settingOf(kind, atlas.Fold(p.Name))
	if c.spared(key) {
		return
	}
	now := setting{planned: true, given: true}
	if file, _ := c.loading(); file == "" {
		now = c.settings.of[key]
		if now.changed, now.value = now.planned || !p.Removed, ""; !p.Removed {
			now.value = string(saved.Encode(p))
		}
	}
	if !p.Removed {
		c.room(key.weigh() + int64(len(now.value)))
	}
	c.must(c.enterInAtlas(kind, p))
	c.must(c.putSetting(key, now))
}

func (s *Stage) enterInAtlas(kind settingKind, p saved.Placing) error {
	switch a := s.member.Atlas; {
	case kind == speedLimitSetting:
		return a.SetSpeedLimit(p.Speed)
	case kind == interestSetting:
		return a.SetInterest(replica.Rules{Detail: p.Reach[0], Range: p.Reach[1], Horizon: p.Reach[2], NoCrowds: p.NoCrowds, NoWalls: p.NoWalls})
	case kind == beaconSetting && p.Removed:
		return a.RemoveBeacon(p.Name)
	case kind == beaconSetting:
		return a.SetBeacon(atlas.Beacon{Name: p.Name, Position: p.Min, Facing: p.Facing})
	case p.Removed:
		return a.RemoveLocale(p.Name)
	default:
		return a.SetLocale(p.Name, p.Min, p.Max, p.Neighbors)
	}
}
