package stage

import (
	"cmp"
	"image"
	"slices"

	"paranode/world/ui"
)

// Control is a part of the interface that shows or does something. Its texts are a
// script's.
type Control struct {
	// Kind is Text, Button for anything that takes a click, EditBox or List.
	Kind ui.Kind
	// Name is the script's for it, or an edit box's placeholder.
	Name, Text string
	Disabled   bool
	// Items are a list's, and last until its script next runs.
	Items []string

	object *ui.Object
}

// Controls lists what the interface shows, in the order in which it is read.
func (s *Stage) Controls() []Control { return s.appendControls(nil, s.panels.tree.Root(), false) }

func (s *Stage) appendControls(list []Control, o *ui.Object, disabled bool) []Control {
	if o.Hidden {
		return list
	}
	c := Control{Kind: o.Kind(), Name: s.panels.byID[o.ID()].name, Text: o.Text(), Disabled: disabled || o.Disabled, object: o}
	switch {
	case c.Kind == ui.EditBox:
		c.Name = cmp.Or(o.Placeholder, c.Name)
	case c.Kind == ui.List:
		c.Items = o.Items()
	case c.Kind == ui.Button || o.Clickable:
		c.Kind = ui.Button
	default:
		c.Kind = ui.Text
	}
	if c.Kind != ui.Text || c.Text != "" {
		list = append(list, c)
	}
	type placed struct {
		*ui.Object
		at image.Point
	}
	var children []placed
	for _, child := range o.Children() {
		children = append(children, placed{child, child.Box().Min})
	}
	slices.SortFunc(children, func(a, b placed) int { return cmp.Or(a.at.Y-b.at.Y, a.at.X-b.at.X, a.ID()-b.ID()) })
	for _, child := range children {
		list = s.appendControls(list, child.Object, c.Disabled)
	}
	return list
}

// Press clicks a button. Like the next two it takes a control that was listed since
// a script last ran.
func (s *Stage) Press(button Control) { s.operate(button, ui.Clicked) }

// Choose selects an item of a list, or submits it if it is selected already, as a
// second click does.
func (s *Stage) Choose(list Control, item int) {
	if list.object.Selected() == item {
		s.operate(list, ui.Submitted)
		return
	}
	list.object.Select(item)
	s.operate(list, ui.Selected)
}

// Fill replaces the text of an edit box, and submits it.
func (s *Stage) Fill(box Control, text string) {
	letters := []rune(text[:min(len(text), ui.MaxText)])
	if box.object.SetText(string(letters[:min(len(letters), box.object.MaxLength)])); box.object.Text() != box.Text {
		s.operate(box, ui.Changed)
	}
	s.operate(box, ui.Submitted)
}

func (s *Stage) operate(c Control, kind ui.EventKind) {
	s.tellPanel(ui.Event{Kind: kind, Object: c.object, Text: c.object.Text(), Selected: c.object.Selected()})
}
