package stage

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"paranode/node/internal/presence/commons"
)

// savedSetting is a setting in a checkpoint. Its keys are for ever.
type savedSetting struct {
	Kind    settingKind `cbor:"1,keyasint"`
	File    string      `cbor:"2,keyasint,omitzero"`
	Ordinal int         `cbor:"3,keyasint,omitzero"`
	Name    string      `cbor:"4,keyasint,omitzero"`
	Part    string      `cbor:"5,keyasint,omitzero"`
	Planned bool        `cbor:"6,keyasint,omitzero"`
	Changed bool        `cbor:"7,keyasint,omitzero"`
	Value   []byte      `cbor:"8,keyasint,omitempty"`
}

func (k settingKey) lasting() bool { return k.kind > 0 && k.kind < passingSettings }

// record is its key in a checkpoint, which is short whatever the names.
func (k settingKey) record() string {
	return settingsKey + hex.EncodeToString([]byte(fingerprint(fmt.Appendf(nil, "%d %x %d %x %x", k.kind, k.file, k.ordinal, k.name, k.part))))
}

func (s *Stage) settingChanged(key settingKey) {
	all := &s.settings
	if !s.saving.on || !key.lasting() {
		return
	}
	_, has := all.of[key]
	if _, saved := all.saved[key]; saved || has {
		all.unsaved[key] = struct{}{}
	} else {
		delete(all.unsaved, key)
	}
}

func (w *recordWriter) saveSettings() {
	all := &w.settings
	if len(all.unsaved) == 0 {
		return
	}
	for _, key := range slices.SortedFunc(maps.Keys(all.unsaved), compareSettings) {
		var data []byte
		if now, has := all.of[key]; has {
			data = encodeRecord(savedSetting{key.kind, key.file, key.ordinal, key.name, key.part, now.planned, now.changed, []byte(now.value)})
			all.saved[key] = struct{}{}
		} else {
			delete(all.saved, key)
		}
		w.put(key.record(), data)
	}
	all.unsaved = map[settingKey]struct{}{}
}

func (b *rebuilder) restoreSettings() error {
	for _, record := range slices.Sorted(maps.Keys(b.savedSettings)) {
		if err := b.restoreSetting(record, b.savedSettings[record]); err != nil {
			return recordError(record, err)
		}
	}
	return nil
}

func (s *Stage) restoreSetting(record string, data []byte) error {
	var r savedSetting
	c := lookCheck{decodeRecord(data, &r)}
	key := settingKey{r.Kind, owner{origin{r.File, r.Ordinal}, r.Name}, r.Part}
	c.that("setting", key.lasting() && key.record() == record && (r.Planned || r.Changed))
	c.that("name", len(r.File) <= maxSavedName && len(r.Name) <= maxName && len(r.Part) <= commons.MaxPath)
	if c.err != nil {
		return c.err
	}
	if err := s.putSetting(key, setting{r.Planned, r.Planned, r.Changed, string(r.Value)}); err != nil {
		return err
	}
	if s.settings.saved[key] = struct{}{}; key.kind < beaconSetting || key.kind > interestSetting || len(r.Value) == 0 {
		return nil
	}
	var p placing
	if err := decodeRecord(r.Value, &p); err != nil {
		return err
	}
	return s.enterInAtlas(key.kind, p) // which checks it
}
