package stage

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

// route is a handler for tiles. With a pattern, each tile has its own neuron,
// and handler only says whose address that is.
type route struct {
	handler *npl.Handler
	pattern string
}

// pager is the handlers that one SetPager gave. It lasts while it is the scene's
// or a tile that it loaded is left.
type pager struct {
	load, fallback, unload route
	sight                  float64
	users                  int
}

func (p *pager) release() {
	if p == nil {
		return
	}
	if p.users--; p.users == 0 {
		p.load.handler.Release()
		p.fallback.handler.Release()
		p.unload.handler.Release()
	}
}

// route reads a function, an address in this group, a pattern of them, or nil.
func (a argument) route() route {
	text, _ := a.value.(lua.LString)
	hasI, hasJ := strings.Contains(string(text), "{i}"), strings.Contains(string(text), "{j}")
	if hasI != hasJ {
		a.fail("%s must have both {i} and {j}, or neither", a.label)
	}
	if hasI {
		pattern := strings.Clone(a.text(valid.MaxPattern))
		a.value = &lua.LFunction{IsG: true} // never called
		return route{a.handler(), pattern}
	}
	handler := a.handler()
	if handler != nil && !handler.Local() {
		handler.Release()
		a.fail("%s must be a function or a neuron of this group, since each group has a scene of its own", a.label)
	}
	return route{handler: handler}
}

// reach calls fire with a tile's handler, and reports whether it has one.
func (s *Stage) reach(r route, key world.TileKey, fire func(*npl.Handler)) bool {
	handler, found := r.handler, r.handler != nil
	if r.pattern != "" {
		address := strings.ReplaceAll(r.pattern, "{i}", strconv.FormatInt(key.X, 10))
		handler, found = s.group.HandlerAt(r.handler, strings.ReplaceAll(address, "{j}", strconv.FormatInt(key.Z, 10)))
		defer handler.Release()
	}
	if found {
		fire(handler)
	}
	return found
}

// setPager takes (handler, sight, options).
func (c call) setPager() {
	c.settleTileSize()
	c.set(settingOf(pagerSetting, ""), c.replacePager)
}

func (c call) replacePager() {
	sight := c.arg(2, "sight").numberOr(defaultSight, valid.Span{1, world.MaxSight})
	options := c.arg(3, "options").options("fallback", "onunload")
	c.group.Charge(c.L, createCost+int64(len(c.paging.visits)), 0)
	// Whichever pager is left over goes, the new one if an argument is bad.
	spare := &pager{sight: sight, users: 1}
	defer func() { spare.release() }()
	spare.load = c.arg(1, "handler").route()
	spare.fallback = options.field("fallback").route()
	spare.unload = options.field("onunload").route()
	if spare.load.handler == nil {
		c.endPaging()
		return
	}
	if old := c.paging.pager; !c.plans.reloading || old == nil || old.sight != sight {
		c.scene.SetPaging(sight)
	}
	if spare, c.paging.pager = c.paging.pager, spare; c.plans.reloading {
		c.repage()
	}
}
