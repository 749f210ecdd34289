package stage

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/world/ui"
)

// What the interface takes, in bytes and in instructions.
const (
	// panelBytes covers an object and its copy on the screen.
	panelBytes, itemBytes, listenerBytes = 1280, 32, 64
	// maxFonts bounds their glyphs at 4 MiB each, and fontCost is for reading one.
	maxFonts, fontCost = 16, 50_000
	// glyphCost is for each byte of a text that is measured or cleaned.
	glyphCost = 4
)

// panels is the interface, as scripts know it.
type panels struct {
	tree   *ui.Tree
	byID   map[int]*panel
	byName map[string][]*panel // oldest first, at most one for each neuron
	// nothing is the invalid object.
	nothing, root *panel
	metatable     *lua.LTable

	fonts     map[string]*typeface
	worldFont *typeface
	version   int64 // of the gallery, when pictures and fonts were last read

	devices devices

	// During a reload, attached are those that top levels have attached, in that order, and
	// chosen the items that play had selected.
	attached []*ui.Object
	chosen   map[*panel]string
}

var paraUI = api{
	"CreateUIObject": call.createPanel,
	"GetUIObject":    func(c call) int { return c.results(&c.arg(1, "name").findPanel().handle) },
	"Destroy":        action(call.destroyPanel),
	"GetFocus": func(c call) int {
		if o := c.panels.tree.Focused(); o != nil {
			return c.results(&c.panels.byID[o.ID()].handle)
		}
		return c.results(lua.LNil)
	},
	"GetScreenSize": func(c call) int {
		d := c.panels.tree.Display()
		return c.numbers(float64(d.Units().X), float64(d.Units().Y), d.Scale)
	},
	"SetFont": action(func(c call) {
		c.set(settingOf(fontSetting, ""), func() { c.swapFont(&c.panels.worldFont, c.arg(1, "font")) })
		c.panels.tree.SetFont(c.panels.worldFont.parsed())
	}),
}

func (s *Stage) installUI() {
	s.group.Library("ParaUI", s.bind(paraUI, deviceCalls))
	s.panels = panels{
		tree: ui.NewTree(), byID: map[int]*panel{}, byName: map[string][]*panel{}, fonts: map[string]*typeface{},
		metatable: s.group.ObjectType(s.bind(panelMethods, listMethods), s.bind(panelMeta)),
	}
	u := &s.panels
	u.nothing, u.root = u.newPanel(nil), u.newPanel(u.tree.Root())
	u.root.name = "root"
}

// SetDisplay says what picture the interface is laid out on, until an Input
// says otherwise. It starts as 1280×720 at scale 1.
func (s *Stage) SetDisplay(d ui.Display) { s.panels.tree.SetDisplay(d) }

func (s *Stage) screen() *ui.Screen {
	if !s.cfg.Player {
		return nil
	}
	s.refreshPanels()
	return s.panels.tree.Screen()
}
