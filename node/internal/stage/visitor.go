package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// SightKind is what a Sight is.
type SightKind uint8

// The kinds of sight.
const (
	ThingSight SightKind = iota
	PlayerSight
	BeaconSight
	PortalSight
	BorderSight
	CrowdSight
	DirectionSight
)

// Sight is something that a player can be told of in words, and walk to. Its texts
// are a script's or a peer's.
type Sight struct {
	Kind SightKind
	// Text is what shows above it, if that is not its Name.
	Name, Text string
	// Node is a player's, and Link a portal's.
	Node, Link string
	// Clickable says that a click on it is listened for.
	Clickable bool
	// Hidden says that something solid is in the way.
	Hidden bool
	Bearing

	thing *thing
	point mgl64.Vec3
}

// View is what is round the player.
type View struct {
	Locale   string
	Position mgl64.Vec3
	// Facing is a point of the compass.
	Facing string
	// Sights are nearest first.
	Sights []Sight
}

// Survey looks round from the player's avatar.
func (s *Stage) Survey() View {
	me := s.player.object
	view := View{Locale: s.member.Atlas.LocaleName(me.Position()), Position: me.Position(), Facing: compassPoint(s.forward())}
	for _, o := range s.surroundings() {
		if sight, worthy := s.sightOf(s.byID.get(o.ID())); worthy {
			if view.Sights = append(view.Sights, sight); len(view.Sights) == maxSights {
				break
			}
		}
	}
	for _, player := range s.member.Commons.Players() {
		if t := s.avatarOf(player.Node); t != nil && t != s.player && t.valid() {
			sight := Sight{Kind: PlayerSight, Name: player.Nick, Node: player.Node, Clickable: s.clickable(t), thing: t}
			if text := t.object.Text(); text != player.Nick {
				sight.Text = text
			}
			view.Sights = append(view.Sights, sight)
		}
	}
	for _, beacon := range s.member.Atlas.Beacons() {
		view.Sights = append(view.Sights, Sight{Kind: BeaconSight, Name: beacon.Name, point: beacon.Position})
	}
	for _, border := range s.ways.borders {
		if point := border.wayIn(me.Position()); groundLength(point.Sub(me.Position())) <= min(surveyRange, s.scene.Sight()) {
			view.Sights = append(view.Sights, Sight{Kind: BorderSight, Name: border.Name, Link: border.World, point: point})
		}
	}
	for _, crowd := range s.member.Entities.Crowds() {
		if valid.Coordinates.Holds(reckon.Length(crowd.Centre)) {
			view.Sights = append(view.Sights, Sight{Kind: CrowdSight, Name: fmt.Sprintf("crowd of %d", crowd.Count), point: crowd.Centre})
		}
	}
	for i := range view.Sights {
		sight := &view.Sights[i]
		sight.Bearing = s.bearingTo(sight.place())
		sight.Hidden = sight.thing != nil && !s.scene.Sees(me, sight.thing.object)
	}
	slices.SortStableFunc(view.Sights, func(a, b Sight) int { return cmp.Compare(a.Distance, b.Distance) })
	return view
}

// surroundings widens the search only while it finds few, so that looking round a
// forest costs no more than looking round a glade.
func (s *Stage) surroundings() (found []*world.Object) {
	farthest := min(surveyRange, s.scene.Sight())
	for radius := firstSurveyRange; ; radius *= 2 {
		found = s.scene.Within(s.player.object.Position(), min(radius, farthest))
		if radius >= farthest || len(found) >= maxSurveyed {
			return found
		}
	}
}

// sightOf leaves out avatars, scenery that has no name, and what cannot be seen.
func (s *Stage) sightOf(t *thing) (_ Sight, worthy bool) {
	if t == nil || t == s.player || s.playerOf(t) != "" {
		return Sight{}, false
	}
	sight := Sight{Name: t.name(), Text: t.object.Text(), Link: s.portalOf(t), Clickable: s.clickable(t), thing: t}
	switch {
	case sight.Link != "":
		sight.Kind = PortalSight
	case sight.Text != "":
	case t.look == noLook && !sight.Clickable, t.object.Effects().Transparency >= 1, sight.Name == "" && !sight.Clickable:
		return Sight{}, false
	}
	if sight.Name == "" || sight.Name == sight.Text {
		sight.Name, sight.Text = sight.Text, ""
	}
	if sight.Name == "" {
		sight.Name = fmt.Sprintf("object %d", t.object.ID())
	}
	return sight, true
}

func (s *Stage) clickable(t *thing) bool {
	return t.handler(world.Click) != nil || s.behaviorHears(t, world.Click) || t.makerHearsClicks()
}

func (sight *Sight) place() mgl64.Vec3 {
	if sight.thing != nil {
		return sight.thing.object.Position()
	}
	return sight.point
}

// Bearing is the way from the player to a point.
type Bearing struct {
	// Distance is over the ground, and Rise upwards, in metres.
	Distance, Rise float64
	// Compass is one of CompassPoints.
	Compass string
}

// CompassPoints go clockwise, seen from above. North is along -Z and east along +X.
var CompassPoints = [...]string{"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"}

var compassWays = [len(CompassPoints)]mgl64.Vec3{
	{0, 0, -1}, {diagonal, 0, -diagonal}, {1, 0, 0}, {diagonal, 0, diagonal},
	{0, 0, 1}, {-diagonal, 0, diagonal}, {-1, 0, 0}, {-diagonal, 0, -diagonal},
}

const diagonal = math.Sqrt2 / 2

func groundDot(a, b mgl64.Vec3) float64 { return float64(a[0]*b[0]) + float64(a[2]*b[2]) }

func groundLength(way mgl64.Vec3) float64 { return math.Sqrt(groundDot(way, way)) }

func compassPoint(way mgl64.Vec3) string {
	nearest := 0
	for i, point := range compassWays {
		if groundDot(way, point) > groundDot(way, compassWays[nearest]) {
			nearest = i
		}
	}
	return CompassPoints[nearest]
}

func (s *Stage) bearingTo(point mgl64.Vec3) Bearing {
	way := point.Sub(s.player.object.Position())
	return Bearing{groundLength(way), way[1], compassPoint(way)}
}

// forward is the avatar's front over the ground, of length 1.
func (s *Stage) forward() mgl64.Vec3 {
	q := s.player.object.Rotation()
	x, y, z := q.V[0], q.V[1], q.V[2]
	front := mgl64.Vec3{1 - float64(2*(float64(y*y)+float64(z*z))), 0, 2 * (float64(x*z) - float64(q.W*y))}
	if length := groundLength(front); length > 0 {
		return mgl64.Vec3{front[0] / length, 0, front[2] / length}
	}
	return mgl64.Vec3{1, 0, 0}
}

// Toward is the place some metres away at a point of the compass, or "forward",
// "backward", "left" or "right" of the avatar.
func (s *Stage) Toward(direction string, metres float64) Sight {
	way := s.forward()
	switch point := slices.Index(CompassPoints[:], direction); {
	case point >= 0:
		way = compassWays[point]
	case direction == "backward":
		way = mgl64.Vec3{-way[0], 0, -way[2]}
	case direction == "left":
		way = mgl64.Vec3{way[2], 0, -way[0]}
	case direction == "right":
		way = mgl64.Vec3{-way[2], 0, way[0]}
	}
	point := s.player.object.Position().Add(mgl64.Vec3{float64(way[0] * metres), 0, float64(way[2] * metres)})
	return Sight{Kind: DirectionSight, Name: direction, Bearing: s.bearingTo(point), point: point}
}
