package stage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world/ui"
)

var panelMeta = api{
	"__index":    call.getPanelField,
	"__newindex": action(call.setPanelField),
	"__tostring": func(c call) int {
		c.group.Charge(c.L, formatCost+2*valid.MaxName, 0)
		return c.results(c.lend(c.arg(1, "self").anyPanel().String()))
	},
}

// panelEvents are the fields that take handlers.
var panelEvents = [ui.EventKinds]string{
	ui.Clicked: "onclick", ui.Changed: "onchange", ui.Submitted: "onsubmit", ui.Cancelled: "oncancel", ui.Selected: "onselect",
}

// property is a field of a panel. set may change the style that it is given.
type property struct {
	get func(call, *panel) lua.LValue
	set func(argument, *panel, *ui.Style) // nil if it is read-only
}

var properties = map[string]property{
	"name": {get: func(_ call, p *panel) lua.LValue { return lua.LString(p.name) }},
	"id":   {get: func(_ call, p *panel) lua.LValue { return lua.LNumber(p.object.ID()) }},
	"type": {get: func(_ call, p *panel) lua.LValue { return lua.LString(panelTypes[p.object.Kind()]) }},
	"parent": {get: func(c call, p *panel) lua.LValue {
		if parent := p.object.Parent(); parent != nil {
			return &c.panels.byID[parent.ID()].handle
		}
		return lua.LNil
	}},

	"visible": opposite(func(s *ui.Style) *bool { return &s.Hidden }),
	"enabled": opposite(func(s *ui.Style) *bool { return &s.Disabled }),
	"tabstop": opposite(func(s *ui.Style) *bool { return &s.Skipped }),

	"x":         counted(func(s *ui.Style) *int { return &s.X }, argument.unit),
	"y":         counted(func(s *ui.Style) *int { return &s.Y }, argument.unit),
	"width":     counted(func(s *ui.Style) *int { return &s.Width }, argument.unit),
	"height":    counted(func(s *ui.Style) *int { return &s.Height }, argument.unit),
	"zorder":    counted(func(s *ui.Style) *int { return &s.Z }, argument.unit),
	"radius":    counted(func(s *ui.Style) *int { return &s.Radius }, wholeFrom(-1, ui.MaxRadius)),
	"fontsize":  counted(func(s *ui.Style) *int { return &s.FontSize }, wholeFrom(4, ui.MaxFontSize)),
	"maxlength": counted(func(s *ui.Style) *int { return &s.MaxLength }, wholeFrom(0, ui.MaxLine)),

	"textalign": aligned(func(s *ui.Style) *ui.Align { return &s.Align }, "left", "center", "right"),
	"valign":    aligned(func(s *ui.Style) *ui.Align { return &s.VertAlign }, "top", "center", "bottom"),

	"text":       {func(c call, p *panel) lua.LValue { return c.lend(p.object.Text()) }, argument.setText},
	"background": {func(_ call, p *panel) lua.LValue { return p.background }, argument.setBackground},
	"color": {
		func(c call, p *panel) lua.LValue { return c.spell(p.object.Color) },
		func(a argument, _ *panel, s *ui.Style) { s.Color = a.paint() },
	},
	"font": {
		func(_ call, p *panel) lua.LValue { return p.font.value() },
		func(a argument, p *panel, s *ui.Style) {
			a.swapFont(&p.font, a)
			s.Font = p.font.parsed()
		},
	},
	"placeholder": {
		func(c call, p *panel) lua.LValue { return c.lend(p.object.Placeholder) },
		func(a argument, p *panel, s *ui.Style) {
			text := a.kept(ui.MaxLine)
			a.grow(p, len(text)-len(s.Placeholder))
			s.Placeholder = text
		},
	},
	"selected": {
		func(_ call, p *panel) lua.LValue { return rowNumber(p.object.Selected()) },
		func(a argument, _ *panel, _ *ui.Style) {
			if p := a.list(); a.absent() {
				p.object.Select(-1)
			} else {
				p.object.Select(a.row(p))
			}
		},
	},
}

func rowNumber(index int) lua.LValue {
	if index < 0 {
		return lua.LNil
	}
	return lua.LNumber(index + 1)
}

// styled makes a property of one field of the style.
func styled[T any](field func(*ui.Style) *T, read func(argument) T, show func(T) lua.LValue) property {
	return property{
		func(_ call, p *panel) lua.LValue { return show(*field(&p.object.Style)) },
		func(a argument, _ *panel, s *ui.Style) { *field(s) = read(a) },
	}
}

func opposite(field func(*ui.Style) *bool) property {
	return styled(field, func(a argument) bool { return !a.boolean() }, func(b bool) lua.LValue { return lua.LBool(!b) })
}

func counted(field func(*ui.Style) *int, read func(argument) int) property {
	return styled(field, read, func(n int) lua.LValue { return lua.LNumber(n) })
}

func aligned(field func(*ui.Style) *ui.Align, words ...string) property {
	return styled(field, func(a argument) ui.Align { return ui.Align(a.choice(words...)) }, func(v ui.Align) lua.LValue { return lua.LString(words[v]) })
}

func wholeFrom(low, high float64) func(argument) int {
	return func(a argument) int { return int(a.whole(valid.Span{low, high})) }
}

func (a argument) setText(p *panel, _ *ui.Style) {
	text := a.kept(ui.MaxText)
	switch p.object.Kind() {
	case ui.List:
		a.fail("%s shows its items: use AddItem, SetItems or selected", p)
	case ui.EditBox: // which has its room already
		a.group.Charge(a.L, glyphCost*int64(len(text)), 0)
	default:
		a.grow(p, len(text)-len(p.object.Text()))
	}
	p.object.SetText(text)
}

func (c call) getPanelField() int {
	p, field := c.arg(1, "self").anyPanel(), lua.LVAsString(c.L.Get(2))
	if kind := slices.Index(panelEvents[:], field); kind >= 0 {
		return c.results(p.handlers[kind].Value())
	}
	if len(field) <= valid.MaxName && p.object != nil && properties[field].get != nil {
		c.beforeReadingPanel(p, field)
		return c.results(properties[field].get(c, p))
	}
	return c.results(lua.LNil)
}

func (c call) setPanelField() {
	field := lua.LVAsString(c.L.Get(2))
	field = field[:min(len(field), valid.MaxName)]
	c.group.Charge(c.L, formatCost, 0)
	c.name = fmt.Sprintf("setting %.80q", field)
	p := c.arg(1, "its target").ownedPanel()
	if properties[field].set == nil && !slices.Contains(panelEvents[:], field) {
		c.group.Charge(c.L, createCost, 0)
		writable := slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool { return properties[name].set == nil })
		c.fail("a UI object has no such writable field: it has %s", strings.Join(append(writable, panelEvents[:]...), ", "))
	}
	c.changePanel(p, field, func() { c.assignPanel(p, field, c.arg(3, field)) })
}

func (c call) assignPanel(p *panel, field string, given argument) {
	style := p.object.Style
	if kind := slices.Index(panelEvents[:], field); kind >= 0 {
		handler := given.handler()
		p.handlers[kind].Release()
		p.handlers[kind] = handler
		style.Clickable = p.handlers[ui.Clicked] != nil
	} else {
		properties[field].set(given, p, &style)
	}
	p.object.Restyle(style)
}
