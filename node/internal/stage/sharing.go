package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// sharing is the stage's part in the world's entities.
type sharing struct{}

var sharingCalls, sharingMethods = api{}, api{}

// startSharing is called once the member exists, before any script runs.
func (s *Stage) startSharing() error { return nil }

// stopSharing saves what must outlast the group.
func (s *Stage) stopSharing() {}

// takeGhosts makes, changes, moves and removes ghosts, before the step.
func (s *Stage) takeGhosts() {}

// publish reports what has become of the objects that this group owns, and the
// player's focus. While s.present is false the player has no avatar in the world.
func (s *Stage) publish() {}

// sharingDue reports whether a script has changed something that is not yet published.
func (s *Stage) sharingDue() bool { return false }

// walled reports whether a wall lies between two points.
func (s *Stage) walled(from, to mgl64.Vec3) bool { return false }

// restyled notes that something in a thing's description has changed.
func (s *Stage) restyled(t *thing) {}

// avatarOf is a player's own character or its ghost, or nil if it is out of sight.
func (s *Stage) avatarOf(node string) *thing {
	if s.cfg.Player && node == s.cfg.Owner {
		return s.player
	}
	return nil
}

// playerOf gives the node whose avatar a thing is, or "".
func (s *Stage) playerOf(t *thing) string { return "" }

// bubble shows a line of talk above a player's avatar, on this node alone.
func (s *Stage) bubble(node, text string) {}

// owns reports whether this group may change a thing: whether it is no ghost.
func (s *Stage) owns(t *thing) bool { return true }

// mine reads self as an object that this group may change.
func (c call) mine() *thing { return c.me() }

// heed asks for an object's events on behalf of its behaviour, whatever
// handlers scripts give or take away.
func (s *Stage) heed(t *thing, kind world.EventKind) {
	t.object.Listen(kind, t.handler(kind) != nil || s.behaviorHears(t, kind))
}
