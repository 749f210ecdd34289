package stage

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world/ui"
)

var panelMethods = api{
	"IsValid":      func(c call) int { return c.truth(c.arg(1, "self").anyPanel().object != nil) },
	"AttachToRoot": action(func(c call) { c.attach(c.arg(1, "self").ownedPanel(), c.panels.root) }),
	"AddChild":     action(func(c call) { c.attach(c.arg(2, "child").ownedPanel(), c.arg(1, "self").panel()) }),
	"GetChild":     call.getChild,
	"Reposition":   action(func(c call) { c.placePanel(c.arg(1, "self").ownedPanel(), c.placeAt(2)) }),
	"GetAbsPosition": func(c call) int {
		o := c.uiSelf()
		if c.group.Charge(c.L, ui.MaxDepth, 0); o.Kind() == ui.Text {
			c.group.Charge(c.L, 2*glyphCost*int64(len(o.Text())), 0) // its box depends on it
		}
		box := o.Box()
		return c.numbers(float64(box.Min.X), float64(box.Min.Y), float64(box.Dx()), float64(box.Dy()))
	},
	"GetTextSize": func(c call) int {
		o := c.uiSelf()
		c.group.Charge(c.L, ui.MaxDepth+2*glyphCost*int64(len(o.Text())), 0)
		size := o.TextSize()
		return c.numbers(float64(size.X), float64(size.Y))
	},
	"Focus":     focusing((*ui.Tree).Focus),
	"LostFocus": focusing((*ui.Tree).Blur),
	"HasFocus":  func(c call) int { return c.truth(c.uiSelf() == c.panels.tree.Focused()) },
}

var listMethods = api{
	"SetItems": changingItems(call.setItems),
	"AddItem": func(c call) int {
		changingItems(call.addItem)(c)
		return c.numbers(float64(len(c.list().object.Items())))
	},
	"RemoveItem": changingItems(func(c call) {
		p := c.list()
		i := c.arg(2, "index").row(p)
		c.group.Charge(c.L, int64(len(p.object.Items())), 0)
		c.grow(p, -itemBytes-len(p.object.Items()[i]))
		p.object.RemoveItem(i)
	}),
	"GetItem": func(c call) int {
		p := c.list()
		return c.results(c.lend(p.object.Items()[c.arg(2, "index").row(p)]))
	},
	"GetItemCount": func(c call) int {
		c.beforeReadingPanel(c.list(), "items")
		return c.numbers(float64(len(c.list().object.Items())))
	},
	"ScrollTo": action(func(c call) {
		if p := c.list(); p.former == 0 {
			p.object.Reveal(c.arg(2, "index").row(p))
		}
	}),
}

// focusing makes a call that a reload makes only for a new object.
func focusing(move func(*ui.Tree, *ui.Object)) func(call) int {
	return action(func(c call) {
		if p := c.arg(1, "self").panel(); p.former == 0 {
			move(c.panels.tree, p.object)
		}
	})
}

func (c call) uiSelf() *ui.Object { return c.arg(1, "self").panel().object }

// lend gives a script a text that it may keep for longer than the interface does.
func (c call) lend(text string) lua.LValue {
	c.group.Charge(c.L, 0, int64(len(text)))
	return lua.LString(text)
}

// kept reads a text and copies it, since it may be a slice of a huge one.
func (a argument) kept(limit int) string {
	if a.absent() {
		return ""
	}
	text := a.text(limit)
	a.group.Charge(a.L, int64(len(text))/8, 0)
	return strings.Clone(text)
}

func (c call) attach(child, parent *panel) {
	c.changePanel(child, "parent", func() {
		u := &c.panels
		before := u.tree.Work()
		err := u.tree.Attach(child.object, parent.object)
		c.group.Charge(c.L, ui.MaxDepth+u.tree.Work()-before, 0)
		if c.must(err); c.plans.reloading && len(u.attached) < ui.MaxObjects {
			u.attached = append(u.attached, child.object)
		}
	})
}

func (c call) getChild() int {
	children, name := c.uiSelf().Children(), c.arg(2, "name").text(valid.MaxName)
	c.group.Charge(c.L, itemCost*int64(len(children)), 0)
	found := c.panels.nothing
	for _, child := range children {
		// The oldest, since their order depends on whether they have been drawn.
		if p := c.panels.byID[child.ID()]; p.name == name && !c.unclaimed(p.origin, &p.marks) && (found.object == nil || child.ID() < found.object.ID()) {
			found = p
		}
	}
	return c.results(&found.handle)
}

func (c call) list() *panel {
	p := c.arg(1, "self").panel()
	if p.object.Kind() != ui.List {
		c.fail("self is %s, not a listbox", p)
	}
	return p
}

// row reads the number of an item, and gives its index.
func (a argument) row(p *panel) int {
	if len(p.object.Items()) == 0 {
		a.fail("%s is of no item: the list is empty", a.label)
	}
	return int(a.whole(valid.Span{1, float64(len(p.object.Items()))})) - 1
}

func (c call) addItem() {
	p, given := c.list(), c.arg(2, "text")
	if len(p.object.Items()) == ui.MaxItems {
		c.fail("the list has %d items, which is the limit", ui.MaxItems)
	}
	given.text(ui.MaxLine) // nil will not do
	item := given.kept(ui.MaxLine)
	c.grow(p, itemBytes+len(item))
	p.object.AddItem(item)
}

func (c call) setItems() {
	p, list := c.list(), c.arg(2, "items")
	var items []string
	if c.group.Field(list.table(), lua.LNumber(1)) != lua.LNil {
		items = make([]string, list.length(ui.MaxItems))
	}
	bytes := 0
	for _, old := range p.object.Items() {
		bytes -= itemBytes + len(old)
	}
	for i := range items {
		items[i] = list.item(i + 1).text(ui.MaxLine)
		bytes += itemBytes + len(items[i])
	}
	c.group.Charge(c.L, int64(len(p.object.Items())+max(bytes, 0)/8), 0)
	c.grow(p, bytes)
	for i := range items {
		items[i] = strings.Clone(items[i])
	}
	p.object.SetItems(items)
}
