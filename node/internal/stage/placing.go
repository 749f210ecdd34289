package stage

import (
	"paranode/node/internal/presence/atlas"
	"paranode/node/internal/presence/replica"
)

// placing is a script's entry in the atlas. Checkpoints keep those of activations, so its
// keys are for ever.
type placing struct {
	Name    string `cbor:"1,keyasint,omitempty"`
	Removed bool   `cbor:"2,keyasint,omitempty"`
	// Min is a beacon's position, or with Max a locale's box.
	Min       [3]float64 `cbor:"3,keyasint,omitzero"`
	Max       [3]float64 `cbor:"4,keyasint,omitzero"`
	Facing    float64    `cbor:"5,keyasint,omitempty"`
	Neighbors []string   `cbor:"6,keyasint,omitempty"`
	Speed     float64    `cbor:"7,keyasint,omitempty"`
	// Reach is the detail, the range and the horizon.
	Reach    [3]float64 `cbor:"8,keyasint,omitzero"`
	NoCrowds bool       `cbor:"9,keyasint,omitempty"`
	NoWalls  bool       `cbor:"10,keyasint,omitempty"`
}

// place is set for the atlas.
func (c call) place(kind settingKind, p placing) {
	key := settingOf(kind, atlas.Fold(p.Name))
	if c.spared(key) {
		return
	}
	now := setting{planned: true, given: true}
	if file, _ := c.loading(); file == "" {
		now = c.settings.of[key]
		if now.changed, now.value = now.planned || !p.Removed, ""; !p.Removed {
			now.value = string(encodeRecord(p))
		}
	}
	if !p.Removed {
		c.room(key.weigh() + int64(len(now.value)))
	}
	c.must(c.enterInAtlas(kind, p))
	c.must(c.putSetting(key, now))
}

func (s *Stage) enterInAtlas(kind settingKind, p placing) error {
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
