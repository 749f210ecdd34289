package stage

import (
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world/ui"
)

var (
	panelTypes = []string{"container", "text", "button", "editbox", "listbox", "image", "imeeditbox", "list"}
	panelKinds = []ui.Kind{ui.Container, ui.Text, ui.Button, ui.EditBox, ui.List, ui.Image, ui.EditBox, ui.List}

	alignNames = []string{"_lt", "_rt", "_lb", "_rb", "_ct", "_ctt", "_ctb", "_ctl", "_ctr", "_fi", "_mt", "_mb", "_ml", "_mr"}
	alignHolds = [][2]ui.Hold{
		{ui.FromStart, ui.FromStart}, {ui.FromEnd, ui.FromStart}, {ui.FromStart, ui.FromEnd}, {ui.FromEnd, ui.FromEnd},
		{ui.FromMiddle, ui.FromMiddle},
		{ui.Centred, ui.FromStart}, {ui.Centred, ui.AtEnd}, {ui.FromStart, ui.Centred}, {ui.AtEnd, ui.Centred},
		{ui.Stretched, ui.Stretched},
		{ui.Stretched, ui.FromStart}, {ui.Stretched, ui.BeforeEnd}, {ui.FromStart, ui.Stretched}, {ui.BeforeEnd, ui.Stretched},
	}
)

// panel is an object of the interface, as scripts know it.
type panel struct {
	handle lua.LUserData
	object *ui.Object // nil for the invalid object, and once destroyed

	neuron, name string
	origin
	marks
	// created is the place that it was last created with.
	created  ui.Place
	handlers [ui.EventKinds]*npl.Handler
	// background is the string that was assigned, or a color's.
	background lua.LValue
	picture    *gallery.Asset
	font       *typeface
	// bytes is what it has reserved of the scene's memory.
	bytes int64
}

// Held is for the group's census of its memory.
func (p *panel) Held(func(lua.LValue)) int64 {
	if p.object != nil {
		return 0
	}
	return huskBytes + int64(len(p.name))
}

func (p *panel) String() string {
	switch {
	case p.object == nil:
		return "invalid UI object"
	case p.name == "":
		return fmt.Sprintf("%s %d", panelTypes[p.object.Kind()], p.object.ID())
	}
	return fmt.Sprintf("%s %q", panelTypes[p.object.Kind()], p.name)
}

func (u *panels) newPanel(o *ui.Object) *panel {
	p := &panel{object: o, background: lua.LNil}
	if p.handle = (lua.LUserData{Value: p, Metatable: u.metatable}); o != nil {
		u.byID[o.ID()] = p
	}
	return p
}

// grow reserves more memory for a panel, or gives some back.
func (c call) grow(p *panel, bytes int) {
	c.must(c.scene.Reserve(int64(bytes)))
	p.bytes += int64(bytes)
}

// unit reads a position or a size. Scripts often compute fractions.
func (a argument) unit() int {
	return int(math.Floor(a.number(valid.Span{-ui.MaxCoordinate, ui.MaxCoordinate})))
}

// placeAt reads (align, x, y, w, h).
func (c call) placeAt(n int) (p ui.Place) {
	if align := c.arg(n, "align"); !align.absent() {
		holds := alignHolds[align.choice(alignNames...)]
		p.Across, p.Down = holds[0], holds[1]
	}
	p.X, p.Y, p.Width, p.Height = c.arg(n+1, "x").unit(), c.arg(n+2, "y").unit(), c.arg(n+3, "w").unit(), c.arg(n+4, "h").unit()
	return p
}

// createPanel takes (type, name, align, x, y, w, h). One that the neuron has
// already moves only if the numbers are new, or a top level has come to it again.
func (c call) createPanel() int {
	kind, name, place := panelKinds[c.arg(1, "type").choice(panelTypes...)], c.arg(2, "name").text(valid.MaxName), c.placeAt(3)
	c.group.Charge(c.L, createCost, huskBytes+int64(len(name)))
	from := c.nextOrigin(name, panelBreed+int(kind))
	p := c.knownPanel(name, kind, from)
	if p == nil || p.object.Kind() != kind {
		bytes := panelBytes + nameBytes + len(name)
		if kind == ui.EditBox {
			bytes += ui.MaxLine
		}
		if c.room(int64(bytes)); p != nil {
			c.destroy(p)
		}
		o, err := c.panels.tree.Create(kind)
		c.must(err)
		p = c.panels.newPanel(o)
		c.grow(p, bytes) // there is room
		p.origin = from
		if p.neuron, p.name = c.group.Current(), strings.Clone(name); name != "" {
			c.panels.byName[p.name] = append(c.panels.byName[p.name], p)
		}
	}
	anew := from.file != "" && p.given&bodyTrait == 0
	if anew {
		if p.given |= bodyTrait; p.file != "" {
			p.origin = from
		}
		if !c.spared(p.tombstone()) {
			c.forgetSetting(p.tombstone())
		}
	}
	if anew || place != p.created {
		p.created = place
		c.placePanel(p, place)
	}
	return c.results(&p.handle)
}

func (c call) ownPanel(name string) *panel {
	namesakes, neuron := c.panels.byName[name], c.group.Current()
	c.group.Charge(c.L, int64(len(namesakes)), 0)
	var found *panel
	for _, p := range namesakes {
		if p.neuron == neuron && (found == nil || p.given&bodyTrait != 0) {
			found = p
		}
	}
	return found
}

// findPanel reads an object, a name or an id, and gives the invalid object for none.
func (a argument) findPanel() *panel {
	p, isPanel := a.userdata().(*panel)
	switch v := a.value.(type) {
	case lua.LNumber:
		if id := float64(v); id == math.Floor(id) && math.Abs(id) < math.MaxInt32 {
			p = a.panels.byID[int(id)]
		}
	case lua.LString:
		name := a.text(valid.MaxName)
		if p = a.ownPanel(name); p == nil && len(a.panels.byName[name]) > 0 {
			p = a.panels.byName[name][0]
		} else if p == nil && name == a.panels.root.name {
			p = a.panels.root
		}
	default:
		if !isPanel {
			a.mustBe("a UI object, a name or an id")
		}
	}
	if p == nil || !isPanel && a.unclaimed(p.origin, &p.marks) {
		return a.panels.nothing
	}
	return p
}

func (c call) destroyPanel() {
	p := c.arg(1, "obj").findPanel()
	if p == c.panels.root {
		c.fail("obj is the root, which cannot be destroyed")
	}
	switch _, again := c.loading(); {
	case p.object == nil, again && p.file == "":
	case again && p.former != 0: // the new code may yet fail
		p.restart()
	default:
		c.destroy(p)
	}
}

func (c call) destroy(p *panel) {
	u := &c.panels
	work := -u.tree.Work()
	file, _ := c.loading()
	u.tree.Destroy(p.object, func(o *ui.Object) {
		work += createCost/2 + int64(len(u.byName[u.byID[o.ID()].name]))
		key, planned := u.byID[o.ID()].tombstone(), u.byID[o.ID()].file != ""
		if c.forgetWidget(o); planned && file == "" {
			_ = c.putSetting(key, setting{planned: true, given: true, changed: true}) // it takes less room than the panel did
		}
	})
	c.group.Charge(c.L, work+u.tree.Work(), 0)
}

func (s *Stage) forgetPanel(p *panel) {
	u := &s.panels
	for _, handler := range p.handlers {
		handler.Release()
	}
	p.picture.Release()
	s.dropFont(p.font)
	s.giveBack(p.bytes)
	delete(u.byID, p.object.ID())
	if at := slices.Index(u.byName[p.name], p); len(u.byName[p.name]) > 1 {
		u.byName[p.name] = slices.Concat(u.byName[p.name][:at], u.byName[p.name][at+1:])
	} else {
		delete(u.byName, p.name)
	}
	*p = panel{handle: p.handle, name: p.name}
}

// anyPanel reads an object of the interface, valid or not.
func (a argument) anyPanel() *panel {
	p, ok := a.userdata().(*panel)
	if !ok && a.label == "self" {
		a.fail("self is not a UI object: call it with a colon, as in obj:%s(...)", a.name)
	} else if !ok {
		a.mustBe("a UI object")
	}
	return p
}

func (a argument) panel() *panel {
	p := a.anyPanel()
	if p.object == nil {
		a.fail("%s is a UI object that is invalid or was destroyed: check it with IsValid first", a.label)
	}
	return p
}

// ownedPanel reads one that scripts may change.
func (a argument) ownedPanel() *panel {
	p := a.panel()
	if p == a.panels.root {
		a.fail("%s is the root, which cannot be changed", a.label)
	}
	return p
}
