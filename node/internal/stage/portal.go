package stage

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
)

// portal is a thing that leads somewhere.
type portal struct {
	thing *thing
	// text is the link as its maker gave it.
	text string
	link npl.Link
	// armed says that the player has been seen outside it, since it last fired or the
	// player arrived.
	armed bool
}

var portalMethods = api{
	"SetPortal": action(call.makePortal),
	"GetPortal": func(c call) int {
		if text := c.portalOf(c.me()); text != "" {
			return c.results(lua.LString(text))
		}
		return c.results(lua.LNil)
	},
}

// makePortal takes (self, link).
func (c call) makePortal() {
	t, given := c.mine(), c.arg(2, "link")
	if t == c.player {
		c.fail("self is the player, who cannot be a portal")
	}
	c.group.Charge(c.L, int64(len(c.ways.portals)), 0)
	if given.absent() {
		c.closePortal(t)
	} else {
		text, link := given.worldLink()
		c.must(c.openPortal(t, text, link))
	}
	c.restyled(t)
}

// portalOf is the link that a thing leads to, or "".
func (s *Stage) portalOf(t *thing) string {
	if p := s.ways.byThing[t]; p != nil {
		return p.text
	}
	return ""
}

// setPortal makes a thing lead where its maker said, or with "" nowhere. It needs no
// activation, and is called for every thing that is removed. A link that a script
// would have been refused leads nowhere.
func (s *Stage) setPortal(t *thing, text string) {
	if text == s.portalOf(t) {
		return
	}
	if s.closePortal(t); text == "" || len(text) > maxPortalLink {
		return
	}
	if link, err := s.parseWorldLink(text); err == nil {
		_ = s.openPortal(t, text, link)
	}
}

func portalWeight(text string) int64 { return portalBytes + 3*int64(len(text)) }

func (s *Stage) openPortal(t *thing, text string, link npl.Link) error {
	w := &s.ways
	p := w.byThing[t]
	if p == nil && len(w.portals) == maxPortals {
		return fmt.Errorf("the scene has %d portals, which is the limit: take some away first", maxPortals)
	}
	if err := s.scene.Reserve(portalWeight(text)); err != nil {
		return err
	}
	if p != nil {
		s.giveBack(portalWeight(p.text))
	} else {
		if w.byThing == nil {
			w.byThing = map[*thing]*portal{}
		}
		p = &portal{thing: t}
		w.byThing[t], w.portals = p, append(w.portals, p)
	}
	p.text, p.link = text, link
	return nil
}

func (s *Stage) closePortal(t *thing) {
	w := &s.ways
	if p := w.byThing[t]; p != nil {
		delete(w.byThing, t)
		w.portals = slices.DeleteFunc(w.portals, func(other *portal) bool { return other == p })
		s.giveBack(portalWeight(p.text))
	}
}

// tendPortals gives the portal that the player has walked into on its way from a
// point, if any, and lists the other worlds whose portals are near, nearest first.
func (s *Stage) tendPortals(from mgl64.Vec3) (entered *portal, near []string) {
	avatar := s.player.object
	way := from.Sub(avatar.Position())
	if max(math.Abs(way[0]), math.Abs(way[1]), math.Abs(way[2])) > maxSweep {
		from = avatar.Position()
	}
	nearest := prefetchRange
	for _, p := range s.ways.portals {
		o := p.thing.object
		reach := avatar.Reach(o)
		switch {
		case math.IsInf(reach, 1) || o.Root() == avatar.Root():
			p.armed = false
			continue
		case !p.armed:
			p.armed = reach > leaveMargin || !avatar.Grazes(o, avatar.Position(), leaveMargin)
		case reach <= maxSweep && entered == nil && avatar.Grazes(o, from, touchMargin):
			p.armed, entered = false, p
		}
		if id := p.link.Namespace; reach <= prefetchRange && id != s.cfg.Presence.World {
			if near = append(near, id); reach < nearest {
				near[0], near[len(near)-1], nearest = id, near[0], reach
			}
		}
	}
	return entered, near
}

// worldLink reads a link to a world.
func (a argument) worldLink() (text string, link npl.Link) {
	text = strings.Clone(a.text(maxPortalLink))
	a.group.Charge(a.L, linkCost*int64(len(text)), 0)
	link, err := a.parseWorldLink(text)
	if err != nil {
		a.fail("%s will not do: %v", a.label, err)
	}
	return text, link
}

// parseWorldLink also takes an import's short name for the world's, and no name at
// all, as in "?at=gate", for this world.
func (s *Stage) parseWorldLink(text string) (npl.Link, error) {
	// standIn lets the rest of a link be parsed. It is the empty folder's.
	const standIn = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"
	name, rest := strings.TrimPrefix(text, "para://"), ""
	if end := strings.IndexAny(name, "/?"); end >= 0 {
		name, rest = name[:end], name[end:]
	}
	id, known := s.cfg.Journey.Imports[name]
	if here := s.cfg.Presence.World; name == "" && strings.HasPrefix(rest, "?") || name == here && name != "" {
		id, known = here, true
	}
	if !known {
		link, err := npl.ParseLink(text)
		if err != nil && !strings.Contains(text, "://") {
			err = fmt.Errorf("%.80q is neither a link nor a short name: give a para:// link, or a name from the manifest's imports", text)
		}
		return link, err
	}
	link, err := npl.ParseLink(standIn + rest)
	link.Namespace = id
	return link, err
}
