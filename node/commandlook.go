package node

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
	"paranode/world/ui"
)

func look(s *Session, name string) (until, error) {
	return nil, s.onStage(func(st *stage.Stage) error {
		if name == "" {
			s.describe(st)
			return nil
		}
		t, err := findTarget(sightTargets(st), name, "at")
		if err != nil {
			return err
		}
		line := sightLine(t.sight)
		if detail := cmp.Or(t.sight.Node, t.sight.Link); detail != "" {
			line += " " + shortened(detail, maxCommandBytes)
		}
		s.talk.show(InfoLine, line)
		return nil
	})
}

func (s *Session) describe(st *stage.Stage) {
	view := st.Survey()
	where := quoted(s.Title())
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
		{"Exit", []stage.SightKind{stage.PortalSight, stage.BeaconSight}},
	} {
		var listed []string
		for _, sight := range view.Sights {
			if !sight.Hidden && slices.Contains(section.kinds, sight.Kind) {
				listed = append(listed, section.title+": "+sightLine(sight))
			}
		}
		lines = append(lines, firstOf(listed, maxListed)...)
	}
	s.talk.show(InfoLine, append(lines, firstOf(controlLines(st.Controls()), maxControlLines)...)...)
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
	return quoted(shortened(sight.Name, maxNameBytes))
}

func sightLine(sight stage.Sight) string {
	line := sightName(sight) + ", " + bearingText(sight.Bearing)
	if sight.Kind == stage.PortalSight {
		line += ", a portal"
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
		return cmp.Or(shortened(c.Text, maxNameBytes), shortened(c.Name, maxNameBytes), "button")
	}
	return cmp.Or(shortened(c.Name, maxNameBytes), "box")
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
				items = append(items, quoted(shortened(item, maxNameBytes)))
			}
			if line = "List: " + cmp.Or(strings.Join(items, ", "), "empty"); len(c.Items) > maxListed {
				line += fmt.Sprintf(" and %d more", len(c.Items)-maxListed)
			}
			if c.Text != "" {
				line += "; chosen: " + quoted(shortened(c.Text, maxNameBytes))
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

// target is what a command can name: a sight, or else a control or an item of one.
type target struct {
	names phrase.Names
	// label is the same for those of which any will do, and then the first is taken.
	label   string
	sight   stage.Sight
	control *stage.Control
	item    int
}

// sightTargets are nearest first. What is out of sight takes its whole name.
func sightTargets(st *stage.Stage) (targets []target) {
	sights := st.Survey().Sights
	for _, sight := range sights {
		t := target{label: sightName(sight), sight: sight}
		switch name := shortened(sight.Name, maxNameBytes); {
		case sight.Kind == stage.PlayerSight:
			t.names = namesOf([]Player{{sight.Node, sight.Name}})[0]
		case !sight.Hidden:
			t.names.Usual = []string{name, shortened(sight.Text, maxNameBytes)}
		case !slices.ContainsFunc(sights, func(other stage.Sight) bool { return other.Name == sight.Name && !other.Hidden }):
			t.names.Whole = []string{name}
		}
		targets = append(targets, t)
	}
	return targets
}

var errNoTarget = errors.New("nothing here has that name: look shows what there is")

// findTarget lets the name follow a preposition.
func findTarget(targets []target, name, preposition string) (target, error) {
	names := make([]phrase.Names, len(targets))
	for i, t := range targets {
		names[i] = t.names
	}
	found := phrase.Find(names, name)
	if word, rest := phrase.Cut(name); len(found) == 0 && phrase.Fold(word) == preposition {
		found = phrase.Find(names, rest)
	}
	if len(found) == 0 {
		return target{}, fmt.Errorf("cannot find %s: %w", quoted(name), errNoTarget)
	}
	return oneTarget(targets, found)
}

func oneTarget(targets []target, found []int) (target, error) {
	var labels []string
	seen := map[string]bool{}
	for _, i := range found {
		if label := phrase.Fold(targets[i].label); !seen[label] {
			seen[label], labels = true, append(labels, targets[i].label)
		}
	}
	switch {
	case len(found) == 0:
		return target{}, errNoTarget
	case len(labels) > 1:
		return target{}, ambiguous(labels)
	}
	return targets[found[0]], nil
}
