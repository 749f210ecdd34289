package worldtest

import (
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage"
)

func (c call) position(p *player) int {
	at := p.seat.Stage().Survey().Position
	return c.results(lua.LNumber(at[0]), lua.LNumber(at[1]), lua.LNumber(at[2]))
}

// sighted finds argument 2, a player or the name of something or the text above it, round
// the player. Of several it gives the nearest.
func (c call) sighted(p *player) (stage.Sight, bool) {
	other, isPlayer := valueOf[*player](c.L.Get(2))
	name, isName := c.L.Get(2).(lua.LString)
	if !isPlayer && (!isName || name == "") {
		c.mustBe(2, "the thing", "a name or a player")
	}
	for _, sight := range p.seat.Stage().Survey().Sights {
		if isPlayer && sight.Node == other.node || isName && (sight.Name == string(name) || sight.Text == string(name)) {
			return sight, true
		}
	}
	return stage.Sight{}, false
}

func (c call) sees(p *player) int {
	sight, found := c.sighted(p)
	if !found {
		return c.results(lua.LNil)
	}
	seen, at := c.script.NewTable(c.L, 0, 7), sight.Place()
	set := func(name string, value lua.LValue) { c.script.Set(c.L, seen, lua.LString(name), value) }
	set("name", lua.LString(sight.Name))
	set("text", lua.LString(sight.Text))
	set("x", lua.LNumber(at[0]))
	set("y", lua.LNumber(at[1]))
	set("z", lua.LNumber(at[2]))
	set("distance", lua.LNumber(sight.Distance))
	set("hidden", lua.LBool(sight.Hidden))
	return c.results(seen)
}

func (p *player) sightNames() (names []string) {
	for _, sight := range p.seat.Stage().Survey().Sights {
		names = append(names, sight.Name)
	}
	return names
}

func (c call) sights(p *player) int { return c.list(p.sightNames()) }

func (c call) screen(p *player) int {
	var texts []string
	for _, control := range p.seat.Stage().Controls() {
		if control.Text != "" {
			texts = append(texts, control.Text)
		}
		texts = append(texts, control.Items...)
	}
	return c.list(texts)
}

func (c call) screenshot(p *player) int {
	name := strings.ReplaceAll(c.text(2, "the file"), `\`, "/")
	if !filepath.IsLocal(name) || !strings.EqualFold(filepath.Ext(name), ".png") {
		c.mustBe(2, "the file", `a name within the folder of screenshots, such as "arrival.png"`)
	}
	if c.cfg.Screenshot != nil {
		c.must(c.cfg.Screenshot(name, p.seat.Stage().Snapshot()))
	}
	return 0
}
