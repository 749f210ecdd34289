package stage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// Border is land that a world leaves to another.
type Border struct {
	// Name is the script's own for it, and World the other's namespace.
	Name, World string
	world.Plot
	// link is as the script gave it.
	link string
}

// wayIn is the nearest place that is well over the border.
func (b Border) wayIn(from mgl64.Vec3) mgl64.Vec3 {
	const inset = minNeighborSide / 2
	if b.Beyond {
		return b.wayOut(from, inset)
	}
	return mgl64.Vec3{min(max(from[0], b.MinX+inset), b.MaxX-inset), from[1], min(max(from[2], b.MinZ+inset), b.MaxZ-inset)}
}

// wayOut leads over the nearest side of the rectangle.
func (b Border) wayOut(from mgl64.Vec3, margin float64) mgl64.Vec3 {
	x, y, z := from.Elem()
	if b.Depth(x, z) >= margin {
		return from
	}
	ways := []mgl64.Vec3{{b.MaxX + margin, y, z}, {b.MinX - margin, y, z}, {x, y, b.MaxZ + margin}, {x, y, b.MinZ - margin}}
	return slices.MinFunc(ways, func(p, q mgl64.Vec3) int { return cmp.Compare(groundLength(p.Sub(from)), groundLength(q.Sub(from))) })
}

// setNeighbor takes (name, {link, area, outside, origin}), or nil for the table.
func (c call) setNeighbor() {
	if !c.cfg.Player {
		c.fail("a hosted group has no player to cross a border: call it in one of the player's neurons")
	}
	name := strings.Clone(c.arg(1, "name").text(valid.MaxName))
	given := c.arg(2, "neighbor").options("link", "area", "outside", "origin")
	c.group.Charge(c.L, itemCost*int64(len(c.ways.borders)), 0)
	c.set(settingOf(neighborSetting, name), func() {
		if given.absent() {
			c.removeBorder(name)
		} else {
			c.putBorder(name, given)
		}
	})
}

func (s *Stage) removeBorder(name string) {
	if at := slices.IndexFunc(s.ways.borders, func(b Border) bool { return b.Name == name }); at >= 0 {
		s.ways.borders = slices.Concat(s.ways.borders[:at], s.ways.borders[at+1:])
		s.giveBack(portalWeight(name))
	}
}

func (c call) putBorder(name string, given argument) {
	// The last list may be in the hands of another goroutine.
	borders := slices.Clone(c.ways.borders)
	at := slices.IndexFunc(borders, func(b Border) bool { return b.Name == name })
	switch {
	case at >= 0:
		borders[at] = given.border(name)
	case len(borders) == maxNeighbors:
		c.fail("the world has %d neighbours, which is the limit: take some away first", maxNeighbors)
	default:
		borders = append(borders, given.border(name))
		c.must(c.scene.Reserve(portalWeight(name)))
	}
	if c.ways.borders = borders; at < 0 && c.cfg.Journey.Report == nil {
		c.informTraveller("cannot show the neighbour " + name + ": a run has no network: publish and play the world instead")
	}
}

func (a argument) border(name string) Border {
	text, link := a.field("link").worldLink()
	if link.Namespace == a.cfg.Presence.World {
		a.fail("%s.link is to this world, which cannot lie beside itself", a.label)
	}
	area, sides := a.field("area").options("x", "z", "width", "depth"), valid.Span{minNeighborSide, world.MaxCoordinate}
	b := Border{Name: name, World: link.Namespace, link: text}
	b.MinX, b.MinZ = area.field("x").number(valid.Coordinates), area.field("z").number(valid.Coordinates)
	b.MaxX, b.MaxZ = b.MinX+area.field("width").number(sides), b.MinZ+area.field("depth").number(sides)
	b.Beyond = a.field("outside").flag(false)
	if origin := a.field("origin"); !origin.absent() {
		b.Origin = origin.place()
	}
	for _, other := range a.ways.borders {
		// A reload is about to take away one whose name has been edited.
		was := a.settings.of[settingOf(neighborSetting, other.Name)]
		if other.World == b.World && other.Name != name && (was.given || was.changed || !was.planned) {
			a.fail("%s.link is to the same world as the neighbour %q: a world can lie in only one place", a.label, other.Name)
		}
	}
	return b
}
