package stage

import (
	"maps"
	"slices"
)

// renameNeurons gives what neurons have made to their new paths.
func (s *Stage) renameNeurons(renamed map[string]string) {
	all := &s.plans
	if all.renamed = renamed; len(renamed) == 0 {
		return
	}
	rename := func(path *string) {
		if old, now := *path, renamed[*path]; now != "" {
			*path, all.unrename = now, append(all.unrename, func() { *path = old })
		}
	}
	for _, t := range s.thingsOf(func(neuron string) bool { return renamed[neuron] != "" }) {
		if t.more != nil {
			rename(&t.more.neuron)
		}
		if p := all.of[t]; p != nil {
			rename(&p.file)
		}
		s.touched(t)
	}
	for _, p := range s.panels.byID {
		rename(&p.neuron)
		rename(&p.file)
	}
	s.renameListeners(renamed)
	moved := map[settingKey]settingKey{}
	for key := range s.settings.of {
		if now := key; renamed[key.file] != "" {
			now.file = renamed[key.file]
			moved[key] = now
		}
	}
	s.moveSettings(moved)
	all.unrename = append(all.unrename, func() {
		s.renameListeners(inverse(renamed))
		s.moveSettings(inverse(moved))
	})
}

// unrenameNeurons is for new code that has failed.
func (s *Stage) unrenameNeurons() {
	all := &s.plans
	for _, undo := range all.unrename {
		undo()
	}
	all.renamed, all.unrename = nil, nil
}

func inverse[T comparable](m map[T]T) map[T]T {
	back := make(map[T]T, len(m))
	for from, to := range m {
		back[to] = from
	}
	return back
}

// thingsOf lists those that some neurons have named or their top levels made, oldest first.
func (s *Stage) thingsOf(wanted func(neuron string) bool) []*thing {
	found := map[*thing]struct{}{}
	for _, namesakes := range s.byName {
		for _, t := range namesakes {
			if wanted(t.more.neuron) {
				found[t] = struct{}{}
			}
		}
	}
	for t, p := range s.plans.of {
		if wanted(p.file) {
			found[t] = struct{}{}
		}
	}
	return slices.SortedFunc(maps.Keys(found), olderThing)
}

// renameListeners keeps a neuron from hearing again of the players and ghosts that it knows.
func (s *Stage) renameListeners(renamed map[string]string) {
	rename := func(path *string) {
		if now := renamed[*path]; now != "" && *path != "" {
			*path = now
		}
	}
	for _, subscribers := range s.subscribers {
		for i := range subscribers {
			rename(&subscribers[i].neuron)
		}
	}
	for _, listeners := range s.panels.devices.listeners {
		for i := range listeners {
			rename(&listeners[i].neuron)
		}
	}
	for i := range s.sharing.ghosts.listeners {
		rename(&s.sharing.ghosts.listeners[i])
	}
	greeted := map[string]bool{}
	for neuron := range s.company.greeted {
		rename(&neuron)
		greeted[neuron] = true
	}
	s.noteGreeted(greeted)
	s.company.greeted = greeted
}

func (s *Stage) moveSettings(moved map[settingKey]settingKey) {
	keys, were := slices.SortedFunc(maps.Keys(moved), compareSettings), map[settingKey]setting{}
	for _, key := range keys {
		were[key] = s.settings.of[key]
		s.forgetSetting(key)
	}
	for _, key := range keys {
		_ = s.putSetting(moved[key], were[key]) // a full scene forgets who set it
	}
}

// settleRenames does what could not be taken back: it removes what the activations of dropped
// neurons have named, and passes on the fields that are kept for tiles.
func (s *Stage) settleRenames() {
	renamed := s.plans.renamed
	if len(renamed) == 0 {
		return
	}
	s.renameShelved(renamed)
	dropped := func(neuron string) bool {
		now, listed := renamed[neuron]
		return listed && now == ""
	}
	for _, t := range s.thingsOf(dropped) {
		if s.originOf(t).file == "" {
			s.remove(t)
		}
	}
	for _, p := range s.allPanels() {
		if p.object != nil && p.file == "" && dropped(p.neuron) {
			s.panels.tree.Destroy(p.object, s.forgetWidget)
		}
	}
}
