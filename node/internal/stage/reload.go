package stage

import (
	"maps"
	"slices"

	"paranode/npl"
)

// A reload marks and sweeps. Top levels run again over the scene as it is, and their calls
// leave alone what play has changed. What they no longer make or set is taken away only at
// the end, so code that fails on the way has destroyed nothing.

// Reload switches the group to another release of its namespace. If that fails, the
// old one runs on.
func (s *Stage) Reload(ns *npl.Namespace) error {
	s.plans.formerImports, s.cfg.Journey.Imports = s.cfg.Journey.Imports, ns.Manifest.Imports
	editions := s.group.Editions()
	s.forgetReplacedReels()
	err := s.group.Reload(ns)
	if err != nil {
		s.cfg.Journey.Imports = s.plans.formerImports
		return err
	}
	s.relink()
	s.changeReels()
	s.outdateTiles(editions)
	return nil
}

// BeginReload is npl.Scene's.
func (s *Stage) BeginReload(renamed map[string]string) {
	s.liftEdits()
	s.stopPlannedTakes()
	all := &s.plans
	if all.reloading {
		s.cfg.Journey.Imports = all.formerImports
		s.unrenameNeurons()
	} else {
		all.habits = map[*thing]habits{}
		s.renameNeurons(renamed)
	}
	all.reloading, all.unnamed, all.unnamedPanels = true, map[origin]*thing{}, map[origin]*panel{}
	clear(all.counts)
	s.scene.SetEditing(true)
	for t, p := range all.of {
		if p.restart(); p.ordinal > 0 {
			all.unnamed[p.origin] = t
		}
		p.controllers = 0
	}
	s.restartPanels()
	for key, now := range s.settings.of {
		now.given = false
		s.settings.of[key] = now
	}
	s.voices.encores.Restart()
	s.regionEncores.Restart()
	s.aims.restart()
}

// EndReload is npl.Scene's.
func (s *Stage) EndReload() {
	all := &s.plans
	all.reloading = false
	s.settleRenames()
	s.sweepThings()
	s.resumeHabits()
	s.scene.SetEditing(false)
	s.sweepPanels()
	s.sweepSettings()
	s.voices.encores.Sweep(s.endEncore)
	s.regionEncores.Sweep(s.endRegionEncore)
	s.endAims()
	for path := range s.company.watches {
		s.sweepWatches(path)
	}
	all.unnamed, all.unnamedPanels, all.renamed, all.unrename = nil, nil, nil, nil
}

func (s *Stage) sweepThings() {
	var gone, edited []*thing
	for t, p := range s.plans.of {
		switch {
		case p.file != "" && (p.given&bodyTrait == 0 || s.deleted(t)):
			gone = append(gone, t)
		case p.dropped() != 0 || p.given&controllersTrait != 0:
			edited = append(edited, t)
		default:
			p.former = 0
		}
	}
	// Riders leave their seats before their mounts go, or that would look like play.
	for _, t := range slices.SortedFunc(slices.Values(edited), olderThing) {
		s.resetDropped(t, allTraits)
		s.trimControllers(t)
		s.plans.of[t].former = 0
	}
	for _, t := range slices.SortedFunc(slices.Values(gone), olderThing) {
		s.remove(t)
	}
}

// deleted reports whether play has deleted the thing that this one was made again for.
func (s *Stage) deleted(t *thing) bool {
	return s.settings.of[settingKey{kind: deletedSetting, owner: s.ownerOfThing(t)}].changed
}

// relink has short names mean what the manifest now says.
func (s *Stage) relink() {
	if maps.Equal(s.plans.formerImports, s.cfg.Journey.Imports) {
		return
	}
	for _, p := range s.ways.portals {
		if link, err := s.parseWorldLink(p.text); err == nil {
			p.link = link
		}
	}
	s.ways.borders = slices.Clone(s.ways.borders) // the last list may be in other hands
	for i, b := range s.ways.borders {
		if link, err := s.parseWorldLink(b.link); err == nil && link.Namespace != s.cfg.Presence.World {
			s.ways.borders[i].World = link.Namespace
		}
	}
}

// once makes a call that is a deed and not a setting, which a top level does not repeat.
func once(do func(call) int) func(call) int {
	return func(c call) int {
		if _, again := c.group.Loading(); again {
			return c.truth(true)
		}
		return do(c)
	}
}

// governing has the calls about players follow the rules of a reload.
func governing(calls api) api {
	calls = maps.Clone(calls)
	for _, name := range []string{"Say", "Teleport", "SetMovable", "Kick"} {
		calls[name] = once(calls[name])
	}
	for name, kind := range map[string]settingKind{"Ban": banSetting, "Unban": banSetting, "Mute": muteSetting} {
		do := calls[name]
		calls[name] = action(func(c call) { c.set(settingOf(kind, c.subject()), func() { do(c) }) })
	}
	return calls
}
