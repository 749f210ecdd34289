package dialog

import (
	"errors"
	"fmt"
	"slices"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
)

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
		switch name := phrase.Shorten(sight.Name, maxNameBytes); {
		case sight.Kind == stage.PlayerSight:
			t.names = namesOf([]Player{{sight.Node, sight.Name}})[0]
		case !sight.Hidden:
			t.names.Usual = []string{name, phrase.Shorten(sight.Text, maxNameBytes)}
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
