package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/valid"
)

// Place is where a sight is now.
func (sight *Sight) Place() mgl64.Vec3 { return sight.place() }

// Spot is a point on the ground to walk to. It reports false for one that is in no scene.
func (s *Stage) Spot(point mgl64.Vec3) (Sight, bool) {
	sound := valid.Coordinates.Holds(point[0]) && valid.Coordinates.Holds(point[1]) && valid.Coordinates.Holds(point[2])
	return Sight{Kind: DirectionSight, Bearing: s.bearingTo(point), point: point}, sound
}

// Named finds an object that Survey may leave out, as too far off or as invisible.
func (s *Stage) Named(name string) (Sight, bool) {
	for _, t := range s.byName[name] {
		if t.valid() && t != s.player {
			return Sight{Name: name, Clickable: s.clickable(t), Bearing: s.bearingTo(t.object.Position()), thing: t}, true
		}
	}
	return Sight{}, false
}

// NameOf is the script's name for a control, even if it goes by a placeholder.
func (s *Stage) NameOf(c Control) string { return s.panels.byID[c.object.ID()].name }
