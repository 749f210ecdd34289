package stage

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
)

func (k settingKey) lasting() bool { return k.kind > 0 && k.kind < passingSettings }

// record is its key in a checkpoint, which is short whatever the names.
func (k settingKey) record() string {
	return saved.SettingsKey + hex.EncodeToString([]byte(fingerprint(fmt.Appendf(nil, "%d %x %d %x %x", k.kind, k.file, k.ordinal, k.name, k.part))))
}

func (s *Stage) settingChanged(key settingKey) {
	all := &s.settings
	if !s.saving.on || !key.lasting() {
		return
	}
	_, has := all.of[key]
	if _, recorded := all.saved[key]; recorded || has {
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
			data = saved.Encode(saved.Setting{
				Kind: uint8(key.kind), File: key.file, Ordinal: key.ordinal, Name: key.name, Part: key.part,
				Planned: now.planned, Changed: now.changed, Value: []byte(now.value),
			})
			all.saved[key] = struct{}{}
		} else {
			delete(all.saved, key)
		}
		w.put(key.record(), data)
	}
	all.unsaved = map[settingKey]struct{}{}
}

func (b *rebuilder) restoreSettings() error {
	for _, record := range slices.Sorted(maps.Keys(b.Settings)) {
		if err := b.restoreSetting(record, b.Settings[record]); err != nil {
			return saved.ErrorIn(record, err)
		}
	}
	return nil
}

func (s *Stage) restoreSetting(record string, data []byte) error {
	var r saved.Setting
	c := valid.Check{Err: saved.Decode(data, &r)}
	key := settingKey{settingKind(r.Kind), owner{origin{r.File, r.Ordinal}, r.Name}, r.Part}
	c.That("setting", key.lasting() && key.record() == record && (r.Planned || r.Changed))
	c.That("name", len(r.File) <= saved.MaxPath && len(r.Name) <= valid.MaxName && len(r.Part) <= commons.MaxPath)
	if c.Err != nil {
		return c.Err
	}
	if err := s.putSetting(key, setting{r.Planned, r.Planned, r.Changed, string(r.Value)}); err != nil {
		return err
	}
	if s.settings.saved[key] = struct{}{}; key.kind < beaconSetting || key.kind > interestSetting || len(r.Value) == 0 {
		return nil
	}
	var p saved.Placing
	if err := saved.Decode(r.Value, &p); err != nil {
		return err
	}
	return s.enterInAtlas(key.kind, p) // which checks it
}
