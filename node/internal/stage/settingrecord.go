package stage

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"paranode/node/internal/presence/commons"
)

const (
	settingRecords = "set/"
	settingVersion = 1
)

// settingRecord is a setting as it is saved. Its keys are for ever.
type settingRecord struct {
	Version int         `cbor:"0,keyasint"`
	Kind    settingKind `cbor:"1,keyasint"`
	File    []byte      `cbor:"2,keyasint,omitempty"`
	Ordinal int         `cbor:"3,keyasint,omitempty"`
	Name    []byte      `cbor:"4,keyasint,omitempty"`
	Part    []byte      `cbor:"5,keyasint,omitempty"`
	Planned bool        `cbor:"6,keyasint,omitempty"`
	Changed bool        `cbor:"7,keyasint,omitempty"`
	Value   []byte      `cbor:"8,keyasint,omitempty"`
}

func (k settingKey) lasting() bool { return k.kind > 0 && k.kind < passingSettings && k.ordinal >= 0 }

// record is short, whatever the names.
func (k settingKey) record() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %d %q %q", k.kind, k.file, k.ordinal, k.name, k.part))
	return settingRecords + hex.EncodeToString(sum[:fingerprintBytes])
}

func (s *Stage) settingChanged(key settingKey) {
	all := &s.settings
	_, has := all.of[key]
	if _, saved := all.saved[key]; saved || has && key.lasting() && !s.cfg.Player {
		all.unsaved[key] = struct{}{}
	} else {
		delete(all.unsaved, key)
	}
}

// checkpointSettings is a part of Checkpoint.
func (s *Stage) checkpointSettings(put func(key string, value []byte)) {
	all := &s.settings
	if len(all.unsaved) == 0 {
		return
	}
	for _, key := range slices.SortedFunc(maps.Keys(all.unsaved), compareSettings) {
		var data []byte
		if now, has := all.of[key]; has {
			data, _ = cbor.Marshal(settingRecord{ // it can all be encoded
				settingVersion, key.kind, []byte(key.file), key.ordinal, []byte(key.name), []byte(key.part), now.planned, now.changed, []byte(now.value),
			})
			all.saved[key] = struct{}{}
		} else {
			delete(all.saved, key)
		}
		put(key.record(), data)
	}
	all.unsaved = map[settingKey]struct{}{}
}

// restoreSetting takes a record that is under settingRecords.
func (s *Stage) restoreSetting(record string, data []byte) error {
	var r settingRecord
	if len(data) > maxSettingRecord {
		return fmt.Errorf("it takes %d bytes, and the limit is %d", len(data), maxSettingRecord)
	}
	if err := cbor.Unmarshal(data, &r); r.Version > settingVersion {
		return fmt.Errorf("it has version %d, and this Paranode reads %d: upgrade Paranode", r.Version, settingVersion)
	} else if err != nil {
		return err
	}
	key := settingKey{r.Kind, owner{origin{string(r.File), r.Ordinal}, string(r.Name)}, string(r.Part)}
	if r.Version != settingVersion || !key.lasting() || key.record() != record || len(key.part) > commons.MaxPath {
		return errors.New("it is no setting that a script could have made")
	}
	if err := s.putSetting(key, setting{r.Planned, r.Planned, r.Changed, string(r.Value)}); err != nil {
		return s.explain(err)
	}
	s.settings.saved[key] = struct{}{}
	delete(s.settings.unsaved, key)
	if key.kind >= beaconSetting && key.kind <= interestSetting && r.Changed && len(r.Value) > 0 {
		var p placing
		if err := cbor.Unmarshal(r.Value, &p); err != nil {
			return err
		}
		return s.enterInAtlas(key.kind, p)
	}
	return nil
}
