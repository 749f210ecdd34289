package stage

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/world/ui"
)

// panelPart is something about a panel that scripts set, and the way back to its default.
type panelPart struct {
	name  string
	reset func(s *Stage, p *panel, style, usual *ui.Style)
}

func stylePart[T any](name string, field func(*ui.Style) *T) panelPart {
	return panelPart{name, func(_ *Stage, _ *panel, style, usual *ui.Style) { *field(style) = *field(usual) }}
}

// Creation always sets the place, so its parts have no default.
var panelParts = []panelPart{
	{name: "align"}, {name: "x"}, {name: "y"}, {name: "width"}, {name: "height"},
	stylePart("visible", func(s *ui.Style) *bool { return &s.Hidden }),
	stylePart("enabled", func(s *ui.Style) *bool { return &s.Disabled }),
	stylePart("tabstop", func(s *ui.Style) *bool { return &s.Skipped }),
	stylePart("zorder", func(s *ui.Style) *int { return &s.Z }),
	stylePart("radius", func(s *ui.Style) *int { return &s.Radius }),
	stylePart("fontsize", func(s *ui.Style) *int { return &s.FontSize }),
	stylePart("maxlength", func(s *ui.Style) *int { return &s.MaxLength }),
	stylePart("textalign", func(s *ui.Style) *ui.Align { return &s.Align }),
	stylePart("valign", func(s *ui.Style) *ui.Align { return &s.VertAlign }),
	stylePart("color", func(s *ui.Style) *ui.Paint { return &s.Color }),
	{"parent", func(s *Stage, p *panel, _, _ *ui.Style) { s.panels.tree.Detach(p.object) }},
	{"selected", func(_ *Stage, p *panel, _, _ *ui.Style) { p.object.Select(-1) }},
	{"items", func(s *Stage, p *panel, _, _ *ui.Style) {
		for _, item := range p.object.Items() {
			s.shrink(p, itemBytes+len(item))
		}
		p.object.SetItems(nil)
	}},
	{"text", func(s *Stage, p *panel, _, _ *ui.Style) {
		if p.object.Kind() != ui.EditBox {
			s.shrink(p, len(p.object.Text()))
		}
		p.object.SetText("")
	}},
	{"placeholder", func(s *Stage, p *panel, style, _ *ui.Style) {
		s.shrink(p, len(style.Placeholder))
		style.Placeholder = ""
	}},
	{"font", func(s *Stage, p *panel, style, _ *ui.Style) {
		s.dropFont(p.font)
		p.font, style.Font = nil, nil
	}},
	{"background", func(s *Stage, p *panel, style, usual *ui.Style) {
		s.shrink(p, len(lua.LVAsString(p.background)))
		p.picture.Release()
		p.picture, p.background, style.Background, style.Picture = nil, lua.LNil, usual.Background, usual.Picture
	}},
}

// panelTrait is zero for a name that is neither a part nor an event. A panel's bodyTrait
// says that it has been created, so the parts' bits come after that.
func panelTrait(name string) traits {
	if at := slices.IndexFunc(panelParts, func(part panelPart) bool { return part.name == name }); at >= 0 {
		return bodyTrait << (1 + at)
	}
	if kind := slices.Index(panelEvents[:], name); kind >= 0 {
		return firstHandlerTrait << kind
	}
	return 0
}

func (s *Stage) shrink(p *panel, bytes int) {
	s.giveBack(int64(bytes))
	p.bytes -= int64(bytes)
}

// changePanel is change for a part of a panel.
func (c call) changePanel(p *panel, part string, do func()) {
	file, again := c.loading()
	what := panelTrait(part)
	if file == "" {
		do()
		p.changed |= what
		return
	}
	withheld := p.changed
	if p.changed&panelTrait("items") != 0 {
		withheld |= panelTrait("selected") // its row may be gone
	}
	if part == "items" {
		c.resetPanel(p, what) // or AddItem would double them
	}
	if p.given |= what; !again || withheld&what == 0 {
		do()
		p.changed &^= what
	}
}

// beforeReadingPanel has a top level read the default of what it has yet to set again.
func (s *Stage) beforeReadingPanel(p *panel, part string) {
	if file, again := s.loading(); again && p.file == file {
		s.resetPanel(p, panelTrait(part))
	}
}

// changingItems makes a call that changes a list's.
func changingItems(do func(call)) func(call) int {
	return action(func(c call) { c.changePanel(c.list(), "items", func() { do(c) }) })
}

// placePanel sets each part of its place.
func (c call) placePanel(p *panel, to ui.Place) {
	style := p.object.Style
	c.changePanel(p, "align", func() { style.Anchor = to.Anchor })
	c.changePanel(p, "x", func() { style.X = to.X })
	c.changePanel(p, "y", func() { style.Y = to.Y })
	c.changePanel(p, "width", func() { style.Width = to.Width })
	c.changePanel(p, "height", func() { style.Height = to.Height })
	p.object.Restyle(style)
}

// resetPanel is resetDropped for a panel.
func (s *Stage) resetPanel(p *panel, among traits) {
	what := p.dropped() & among
	if what == 0 {
		return
	}
	p.former &^= what
	style, usual := p.object.Style, ui.DefaultStyle(p.object.Kind())
	for _, part := range panelParts {
		if what&panelTrait(part.name) != 0 && part.reset != nil {
			part.reset(s, p, &style, &usual)
		}
	}
	for kind, handler := range p.handlers {
		if what&(firstHandlerTrait<<kind) != 0 {
			handler.Release()
			p.handlers[kind] = nil
		}
	}
	style.Clickable = p.handlers[ui.Clicked] != nil
	p.object.Restyle(style)
}

// allPanels are oldest first.
func (s *Stage) allPanels() (list []*panel) {
	for _, id := range slices.Sorted(maps.Keys(s.panels.byID)) {
		list = append(list, s.panels.byID[id])
	}
	return list
}

func (s *Stage) restartPanels() {
	u := &s.panels
	if u.attached = nil; u.chosen == nil {
		u.chosen = map[*panel]string{}
	}
	for _, p := range u.byID {
		if p.restart(); p.ordinal > 0 {
			s.plans.unnamedPanels[p.origin] = p
		}
		if p.changed&panelTrait("selected") != 0 && p.object.Selected() >= 0 {
			u.chosen[p] = p.object.Text()
		}
	}
}

func (s *Stage) sweepPanels() {
	u, all := &s.panels, s.allPanels()
	var gone []*panel
	for _, p := range all {
		if p.file != "" && (p.given&bodyTrait == 0 || s.settings.of[p.tombstone()].changed) {
			gone = append(gone, p)
			continue
		}
		s.resetPanel(p, allTraits)
		if item, had := u.chosen[p]; had && p.object.Selected() < 0 {
			p.object.Select(slices.Index(p.object.Items(), item))
			p.object.Reveal(-1) // it stays scrolled as it was
		}
		p.former = 0
	}
	u.tree.Restack(u.attached)
	for _, p := range gone {
		if p.object != nil {
			u.tree.Destroy(p.object, s.forgetWidget)
		}
	}
	u.attached, u.chosen = nil, nil
}

func (s *Stage) forgetWidget(o *ui.Object) { s.forgetPanel(s.panels.byID[o.ID()]) }

func (p *panel) tombstone() settingKey {
	if p.name != "" {
		return settingKey{kind: destroyedSetting, owner: owner{origin{file: p.neuron}, p.name}}
	}
	return settingKey{kind: destroyedSetting, owner: owner{origin: p.origin}}
}

// knownPanel is known for a panel. A namesake of another kind lasts until a reload has ended.
func (c call) knownPanel(name string, kind ui.Kind, from origin) *panel {
	if p := c.plans.unnamedPanels[from]; p != nil && p.object != nil {
		return p
	}
	p := c.ownPanel(name)
	if p == nil || p.object.Kind() == kind || p.former == 0 || p.file == "" || from.file == "" {
		return p
	}
	p.restart()
	for _, other := range c.panels.byName[name] {
		if other.neuron == p.neuron && other.object.Kind() == kind {
			return other
		}
	}
	return nil
}
