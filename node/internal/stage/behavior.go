package stage

import "paranode/world"

// behaviors are the neurons that objects carry.
type behaviors struct{}

var behaviorMethods = api{}

// behaviorOf is the path or link of the neuron that a thing carries, or "".
func (s *Stage) behaviorOf(t *thing) string { return "" }

// setBehavior gives a thing the neuron that its maker named, or with "" none. It
// needs no activation, and is called for every thing that is removed.
func (s *Stage) setBehavior(t *thing, path string) {}

// behaviorHears reports whether a thing's behaviour wants a kind of event.
func (s *Stage) behaviorHears(t *thing, kind world.EventKind) bool { return false }

// tellBehavior passes on an event of the scene.
func (s *Stage) tellBehavior(t *thing, event world.Event) {}

// behaviorSawField passes on a change of a field.
func (s *Stage) behaviorSawField(t *thing, name string) {}

// behaviorSawOwner passes on a change of owner.
func (s *Stage) behaviorSawOwner(t *thing) {}
