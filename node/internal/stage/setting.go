package stage

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// settingKind is a kind of thing that scripts set for the scene or the world as a whole.
type settingKind uint8

// Checkpoints keep the numbers of those before passingSettings.
const (
	keySetting settingKind = iota + 1
	fieldSetting
	openFieldSetting
	// deletedSetting says that play has deleted what a top level makes.
	deletedSetting
	beaconSetting
	localeSetting
	speedLimitSetting
	interestSetting
	grantSetting
	banSetting
	muteSetting

	passingSettings
	destroyedSetting
	skySetting
	fogSetting
	groundSetting
	fieldOfViewSetting
	neighborSetting
	tileSetting
	tileSizeSetting
	pagerSetting
	fontSetting
	controlSetting
	listenerSetting
	subscriberSetting
	sceneWatchSetting
)

// owner is how an object or a panel is known from one run of the top levels to the next:
// by neuron and name, by file and ordinal, or else, with a negative ordinal, by its ID.
type owner struct {
	origin
	name string
}

// settingKey has an owner if the setting is an object's, a panel's or a neuron's.
type settingKey struct {
	kind settingKind
	owner
	part string
}

func settingOf(kind settingKind, part string) settingKey { return settingKey{kind: kind, part: part} }

func (k settingKey) weigh() int64 { return settingBytes + int64(len(k.file)+len(k.name)+len(k.part)) }

func compareSettings(a, b settingKey) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.file, b.file), cmp.Compare(a.ordinal, b.ordinal),
		cmp.Compare(a.name, b.name), cmp.Compare(a.part, b.part))
}

// setting says who has set something.
type setting struct {
	// planned says that a top level has, given that one has in its latest run, and
	// changed that an activation has since.
	planned, given, changed bool
	// value is the fingerprint of what top levels left in a key or a field, or the atlas
	// entry that an activation made.
	value string
}

type settings struct {
	of map[settingKey]setting
	// saved are those that have a record, and unsaved those whose record is out of date.
	saved, unsaved map[settingKey]struct{}
}

func newSettings() settings {
	return settings{map[settingKey]setting{}, map[settingKey]struct{}{}, map[settingKey]struct{}{}}
}

// putSetting forgets one that is zero.
func (s *Stage) putSetting(key settingKey, now setting) error {
	all := &s.settings
	old, had := all.of[key]
	more := int64(len(now.value) - len(old.value))
	if has := now != (setting{}); has && !had {
		more += key.weigh()
		key.name, key.part = strings.Clone(key.name), strings.Clone(key.part)
	} else if had && !has {
		more -= key.weigh()
	}
	if more <= 0 {
		s.giveBack(-more)
	} else if err := s.scene.Reserve(more); err != nil {
		return err
	}
	if all.of[key] = now; now == (setting{}) {
		delete(all.of, key)
	}
	if old.given = now.given; old != now {
		s.settingChanged(key)
	}
	return nil
}

func (s *Stage) forgetSetting(key settingKey) {
	_ = s.putSetting(key, setting{}) // it takes no room
}

// spared notes that the running top level sets something, and reports whether it must
// leave that as play has made it.
func (s *Stage) spared(key settingKey) bool {
	_, again := s.loading()
	now := s.settings.of[key]
	if !again || !now.changed {
		return false
	}
	now.planned, now.given = true, true
	_ = s.putSetting(key, now) // it is there already
	return true
}

// noteSetting records that the running script has set something. What an activation sets
// is remembered if a top level sets it too, or if there can be only a few of its kind.
func (c call) noteSetting(key settingKey) {
	now := c.settings.of[key]
	if file, _ := c.loading(); file != "" {
		c.must(c.putSetting(key, setting{planned: true, given: true}))
	} else if now.changed = true; now.planned || key.kind.few() {
		c.must(c.putSetting(key, now))
	}
}

func (k settingKind) few() bool {
	return slices.Contains([]settingKind{skySetting, fogSetting, groundSetting, fieldOfViewSetting, tileSizeSetting, pagerSetting, fontSetting, controlSetting}, k)
}

// set is change for a setting.
func (c call) set(key settingKey, do func()) {
	if !c.spared(key) {
		do()
		c.noteSetting(key)
	}
}

// fingerprint is "" for no value.
func fingerprint(value []byte) string {
	if value == nil {
		return ""
	}
	sum := sha256.Sum256(value)
	return string(sum[:fingerprintBytes])
}

// overwrite is set for a value that other groups may write too. A top level that runs
// again writes only over what top levels left there.
func (c call) overwrite(key settingKey, held func() []byte, write func()) {
	file, again := c.loading()
	if file == "" {
		write()
		return
	}
	c.group.Charge(c.L, createCost+int64(len(held()))/8, 0)
	if c.claimSetting(key); again && fingerprint(held()) != c.settings.of[key].value {
		return
	}
	write()
	if left := fingerprint(held()); left == "" {
		c.forgetSetting(key)
	} else {
		c.must(c.putSetting(key, setting{planned: true, given: true, value: left}))
	}
}

// claimSetting keeps what a top level only reads this time, as in "set it unless it is set".
func (s *Stage) claimSetting(key settingKey) {
	if file, _ := s.loading(); file == "" {
		return
	}
	if now := s.settings.of[key]; now.planned {
		now.given = true
		s.settings.of[key] = now
	}
}

// sweepSettings resets those that top levels have stopped setting.
func (s *Stage) sweepSettings() {
	all := s.settings.of
	dropped := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(key settingKey) bool { return all[key].given || !all[key].planned })
	slices.SortFunc(dropped, compareSettings)
	for _, key := range dropped {
		now := all[key]
		if !now.changed {
			s.resetSetting(key, now)
		}
		if now.planned = false; !now.changed || now.value == "" && !key.kind.few() {
			now = setting{}
		}
		_ = s.putSetting(key, now) // it takes no more room
	}
}

// ownerOfThing is how settings know it.
func (s *Stage) ownerOfThing(t *thing) owner {
	if t.name() != "" && t.more.neuron != "" {
		return owner{origin{file: t.more.neuron}, t.name()}
	}
	if from := s.originOf(t); from.ordinal > 0 {
		return owner{origin: from}
	}
	return owner{origin: origin{ordinal: -int(t.object.ID())}}
}

func tileSettingOf(x, z int64) settingKey {
	return settingOf(tileSetting, strconv.FormatInt(x, 10)+" "+strconv.FormatInt(z, 10))
}

// neuron is the running one, as an owner.
func (c call) neuron() owner { return owner{origin: origin{file: c.group.Current()}} }

// settingsOf lists those of a kind, in order.
func (s *Stage) settingsOf(kind settingKind) []settingKey {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(s.settings.of)), func(key settingKey) bool { return key.kind != kind })
	slices.SortFunc(keys, compareSettings)
	return keys
}
