package viewer

import (
	"image/color"
	"slices"

	"paranode/world/ui"
)

// Menu is a panel of the window's own, with a table and one button. F5 opens it, and the
// world goes on behind it.
type Menu struct {
	// Title is also on the tab that shows while the menu is shut.
	Title string
	// Page gives what it shows now. It must not block, nor change a page that it has given.
	Page func() *MenuPage
	// Press is called for the button, and must not block.
	Press func()
}

// MenuPage is what a Menu shows.
type MenuPage struct {
	Rows []MenuRow
	Note string
	// Button is its text, and Ready says that it can be pressed.
	Button string
	Ready  bool
}

// MenuRow is a line of the table, with a light at its start.
type MenuRow struct {
	Light        color.NRGBA
	Name, Detail string
}

// The menu's measures, in the interface's units.
const menuWidth, menuMargin, menuRow, menuName, menuNote, menuButton = 460, 16, 24, 120, 58, 34

var (
	menuPlate        = ui.Paint{NRGBA: color.NRGBA{14, 14, 20, 232}, Set: true}
	menuTab          = ui.Paint{NRGBA: color.NRGBA{14, 14, 20, 170}, Set: true}
	menuInk, menuDim = ui.Paint{NRGBA: color.NRGBA{255, 255, 255, 255}, Set: true}, ui.Paint{NRGBA: color.NRGBA{190, 198, 212, 255}, Set: true}
)

// menu runs a Menu. With none it does nothing.
type menu struct {
	*Menu
	tree        *ui.Tree
	panel       *ui.Object
	tab, button *ui.Object
	open        bool
	// page is the one that the tree shows, and nil for the tab.
	page     *MenuPage
	keyboard keyboard
	// holding says that the mouse went down on the menu, whose it stays until it is let go.
	holding bool
	rest    devices
}

// read gives what is left of the devices for the window and the world.
func (m *menu) read(d *devices, display ui.Display) *devices {
	if m.Menu == nil {
		return d
	}
	if m.tree == nil {
		m.tree = ui.NewTree()
		m.build()
	}
	in := m.keyboard.read(d)
	in.Display, in.Held = display, nil
	in.Strokes = slices.DeleteFunc(in.Strokes, func(s ui.Stroke) bool { return s.Key != "mouseleft" })
	mouse := d.button("mouseleft")
	m.holding = mouse.pressed && m.tree.Screen().Covers(d.cursor) || m.holding && mouse.down
	events := m.tree.Step(in).Events
	clicked := func(o *ui.Object) bool {
		return slices.ContainsFunc(events, func(e ui.Event) bool { return e.Object == o })
	}
	if m.page != nil && m.page.Ready && (clicked(m.button) || d.button("f6").pressed) {
		m.Press()
	}
	escaped := m.open && d.button("escape").pressed
	if escaped || clicked(m.tab) || d.button("f5").pressed {
		m.open = !m.open
	}
	var page *MenuPage
	if m.open {
		page = m.Page()
	}
	if page != m.page {
		m.page = page
		m.build()
	}
	m.rest = *d
	m.rest.buttons = slices.DeleteFunc(slices.Clone(d.buttons), func(b button) bool {
		return m.holding && b.name == "mouseleft" || escaped && b.name == "escape"
	})
	return &m.rest
}

func (m *menu) screen() *ui.Screen {
	if m.tree == nil {
		return nil
	}
	return m.tree.Screen()
}

func (m *menu) build() {
	if m.tab == nil {
		m.tab = m.add(m.tree.Root(), ui.Button, "F5  "+m.Title, func(s *ui.Style) {
			s.Place = ui.Place{Anchor: ui.Anchor{Across: ui.Centred}, Y: 8, Width: 132, Height: 26}
			s.Background, s.Radius = menuTab, 13
		})
	}
	if m.panel != nil {
		m.tree.Destroy(m.panel, func(*ui.Object) {})
	}
	if m.panel, m.button = nil, nil; m.page == nil {
		return
	}
	m.panel = m.add(m.tree.Root(), ui.Container, "", func(s *ui.Style) {
		s.Place = ui.Place{Anchor: ui.Anchor{Across: ui.Centred}, Y: 40, Width: menuWidth, Height: len(m.page.Rows)*menuRow + menuNote + menuButton + 3*menuMargin}
		s.Background, s.Radius, s.Clickable = menuPlate, 10, true
	})
	const inner = menuWidth - 2*menuMargin
	y := menuMargin
	text := func(text string, x, width, height int, ink ui.Paint) {
		m.add(m.panel, ui.Text, text, func(s *ui.Style) {
			s.Place, s.Color, s.VertAlign = ui.Place{X: menuMargin + x, Y: y, Width: width, Height: height}, ink, ui.Middle
		})
	}
	for _, row := range m.page.Rows {
		m.add(m.panel, ui.Container, "", func(s *ui.Style) {
			s.Place = ui.Place{X: menuMargin, Y: y + menuRow/2 - 5, Width: 10, Height: 10}
			s.Background, s.Radius = ui.Paint{NRGBA: row.Light, Set: true}, 5
		})
		text(row.Name, 20, menuName-20, menuRow, menuInk)
		text(row.Detail, menuName, inner-menuName, menuRow, menuDim)
		y += menuRow
	}
	y += menuMargin / 2
	text(m.page.Note, 0, inner, menuNote, menuInk)
	m.button = m.add(m.panel, ui.Button, "F6  "+m.page.Button, func(s *ui.Style) {
		s.Place, s.Disabled = ui.Place{X: menuMargin, Y: y + menuNote + menuMargin/2, Width: inner, Height: menuButton}, !m.page.Ready
	})
}

func (m *menu) add(parent *ui.Object, kind ui.Kind, text string, adjust func(*ui.Style)) *ui.Object {
	o, _ := m.tree.Create(kind) // a menu is far within the limits of a tree
	style := ui.DefaultStyle(kind)
	style.FontSize, style.Skipped = 14, true
	adjust(&style)
	o.Restyle(style)
	o.SetText(text)
	_ = m.tree.Attach(o, parent)
	return o
}
