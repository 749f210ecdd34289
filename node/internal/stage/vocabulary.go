package stage

import (
	"slices"
	"sync"

	"paranode/node/internal/gallery"
	"paranode/npl"
)

// Vocabulary is every name of the script API, as read from a real group and stage.
// Callers share it, and must not change it.
var Vocabulary = sync.OnceValues(func() (*npl.Vocabulary, error) {
	assets := gallery.New(gallery.Config{})
	defer assets.Close()
	return npl.ReadVocabulary(func(g *npl.Group) (npl.Extension, error) {
		s, err := New(g, Config{Player: true, Gallery: assets})
		if err != nil {
			return npl.Extension{}, err
		}
		return s.extension(), nil
	})
})

// withoutGaps gives the names of a table that is indexed by kind.
func withoutGaps(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

func (s *Stage) extension() npl.Extension {
	guestGlobals := s.behaviorGlobals(s.nothing)
	panel := npl.TypeFields{Name: "uiobject", Metatable: s.panels.metatable}
	panel.Events = withoutGaps(panelEvents[:])
	for name, p := range properties {
		if p.set == nil {
			panel.ReadOnly = append(panel.ReadOnly, name)
		} else {
			panel.Writable = append(panel.Writable, name)
		}
	}
	return npl.Extension{GuestGlobals: guestGlobals, Types: []npl.TypeFields{
		panel,
		{Name: "object", Metatable: s.objectType, ReadOnly: selfProperties, Events: slices.Concat(eventNames[1:], sharedEventNames)},
		{Name: "asset", Metatable: s.assetType},
		{Name: "region", Metatable: s.regionType},
		{Name: "sound", Metatable: s.voiceType},
		{Name: "watch", Metatable: s.watchType()},
		{Name: "take", Metatable: s.takeType},
		{Metatable: s.actionType, Events: actionEvents},
		{Metatable: s.worldType, Events: worldEvents},
		{Metatable: s.exercises.metatable, Events: withoutGaps(exerciseEvents)},
		{Metatable: s.behaviors.selfType, ReadOnly: selfProperties},
		{Metatable: s.behaviors.worldType},
	}}
}
