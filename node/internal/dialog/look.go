package dialog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
	"paranode/world/ui"
)

func look(d *Dialog, name string) (until, error) {
	return nil, d.onStage(func(st *stage.Stage) error {
		if name == "" {
			d.describe(st)
			return nil
		}
		t, err := findTarget(sightTargets(st), name, "at")
		if err != nil {
			return err
		}
		line := sightLine(t.sight)
		if t.sight.Node != "" {
			line += " " + t.sight.Node
		} else if t.sight.Link != "" {
			line += " " + phrase.Quote(t.sight.Link, maxCommandBytes)
		}
		d.show(InfoLine, line)
		return nil
	})
}

func (d *Dialog) describe(st *stage.Stage) {
	view := st.Survey()
	where := quoted(d.journey.Title())
	if view.Locale != "" {
		where = quoted(view.Locale) + " of " + where
	}
	at := view.Position
	lines := []string{fmt.Sprintf("You are in %s, at %s, %s, %s, facing %s.", where, tenths(at[0]), tenths(at[1]), tenths(at[2]), view.Facing)}
	for _, section := range []struct {
		title string
		kinds []stage.SightKind
	}{
		{"Thing", []stage.SightKind{stage.ThingSight}},
		{"Player", []stage.SightKind{stage.PlayerSight}},
		{"Far off", []stage.SightKind{stage.CrowdSight}},
		{"Exit", []stage.SightKind{stage.PortalSight, stage.BorderSight, stage.BeaconSight}},
	} {
		var listed []string
		for _, sight := range view.Sights {
			if !sight.Hidden && slices.Contains(section.kinds, sight.Kind) {
				listed = append(listed, section.title+": "+sightLine(sight))
			}
		}
		lines = append(lines, firstOf(listed, maxListed)...)
	}
	d.show(InfoLine, append(lines, firstOf(controlLines(st.Controls()), maxControlLines)...)...)
}

func tenths(v float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", math.Round(v*10)/10+0), ".0") // adding 0 turns -0 into 0
}

func sightName(sight stage.Sight) string {
	switch sight.Kind {
	case stage.PlayerSight:
		return phrase.Nick(sight.Name)
	case stage.CrowdSight:
		return "a " + sight.Name
	}
	return quoted(phrase.Shorten(sight.Name, maxNameBytes))
}

func sightLine(sight stage.Sight) string {
	line := sightName(sight) + ", " + bearingText(sight.Bearing)
	switch sight.Kind {
	case stage.PortalSight:
		line += ", a portal"
	case stage.BorderSight:
		line += ", another world"
	}
	if sight.Clickable {
		line += ", can be used"
	}
	if sight.Hidden {
		return line + ", out of sight"
	}
	if sight.Text != "" {
		line += ": " + quoted(sight.Text)
	}
	return line
}

func bearingText(b stage.Bearing) string {
	text := "here"
	if b.Distance >= 0.5 {
		text = fmt.Sprintf("%.0f m %s", math.Round(b.Distance), b.Compass)
	}
	// A hill's gentle rise is not worth telling.
	if height := math.Abs(b.Rise); height >= max(2, b.Distance/4) {
		way := "up"
		if b.Rise < 0 {
			way = "down"
		}
		text += fmt.Sprintf(" and %.0f m %s", height, way)
	}
	return text
}

func controlName(c stage.Control) string {
	if c.Kind == ui.Button {
		return cmp.Or(phrase.Shorten(c.Text, maxNameBytes), phrase.Shorten(c.Name, maxNameBytes), "button")
	}
	return cmp.Or(phrase.Shorten(c.Name, maxNameBytes), "box")
}

func controlLines(controls []stage.Control) (lines []string) {
	for _, c := range controls {
		var line string
		switch c.Kind {
		case ui.Button:
			line = "Button: " + quoted(controlName(c))
		case ui.EditBox:
			line = "Box: " + quoted(controlName(c)) + ", holding " + quoted(c.Text)
		case ui.List:
			var items []string
			for _, item := range c.Items[:min(len(c.Items), maxListed)] {
				items = append(items, quoted(phrase.Shorten(item, maxNameBytes)))
			}
			if line = "List: " + cmp.Or(strings.Join(items, ", "), "empty"); len(c.Items) > maxListed {
				line += fmt.Sprintf(" and %d more", len(c.Items)-maxListed)
			}
			if c.Text != "" {
				line += "; chosen: " + quoted(phrase.Shorten(c.Text, maxNameBytes))
			}
		default:
			for text := range strings.Lines(c.Text) {
				if strings.TrimSpace(text) != "" && len(lines) < ui.MaxObjects {
					lines = append(lines, "Screen: "+quoted(text))
				}
			}
			continue
		}
		if c.Disabled {
			line += ", disabled"
		}
		lines = append(lines, line)
	}
	return lines
}
