package dialog

import (
	"errors"
	"fmt"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
	"paranode/world/ui"
)

// maxItemTargets of all lists can be named, which bounds the time that a search takes.
const maxItemTargets = 4096

// buttonTargets are the buttons, and the items of lists.
func buttonTargets(controls []stage.Control) (targets []target) {
	items := 0
	add := func(c *stage.Control, name string, item int) {
		targets = append(targets, target{names: phrase.Names{Usual: []string{name}}, label: quoted(name), control: c, item: item})
	}
	for i := range controls {
		c := &controls[i]
		if c.Kind == ui.Button {
			add(c, controlName(*c), 0)
		}
		for item := 0; item < len(c.Items) && items < maxItemTargets; item, items = item+1, items+1 {
			add(c, phrase.Shorten(c.Items[item], maxNameBytes), item)
		}
	}
	return targets
}

func use(d *Dialog, name string) (finished until, err error) {
	err = d.onStage(func(st *stage.Stage) error {
		finished = d.answered()
		d.journey.Acted()
		t, err := findTarget(append(buttonTargets(st.Controls()), sightTargets(st)...), name, "the")
		switch {
		case err != nil:
			return err
		case t.control == nil && t.sight.Clickable:
			finished = d.walk(st, t.sight, true)
			return nil
		case t.control == nil && t.sight.Kind == stage.PortalSight:
			finished = d.walk(st, t.sight, false)
			return nil
		case t.control == nil:
			return fmt.Errorf("cannot use %s: it does nothing when clicked: go walks to it", t.label)
		case t.control.Disabled:
			return fmt.Errorf("cannot use %s: it is disabled", t.label)
		case t.control.Kind == ui.List:
			d.show(InfoLine, "You choose "+t.label+".")
			st.Choose(*t.control, t.item)
		default:
			d.show(InfoLine, "You press "+t.label+".")
			st.Press(*t.control)
		}
		return nil
	})
	return finished, err
}

func fillBox(d *Dialog, line string) (until, error) {
	d.journey.Acted()
	return d.answered(), d.onStage(func(st *stage.Stage) error {
		var boxes []target
		var names []phrase.Names
		for _, c := range st.Controls() {
			if c.Kind == ui.EditBox && !c.Disabled {
				boxes = append(boxes, target{label: quoted(controlName(c)), control: &c})
				names = append(names, phrase.Names{Usual: []string{controlName(c)}})
			}
		}
		found, text := phrase.Lead(names, line)
		box, err := oneTarget(boxes, found)
		if errors.Is(err, errNoTarget) {
			return errors.New("no box on the screen has that name: look shows what there is")
		}
		if err == nil {
			d.show(InfoLine, "You type "+quoted(text)+" into "+box.label+".")
			st.Fill(*box.control, text)
		}
		return err
	})
}
