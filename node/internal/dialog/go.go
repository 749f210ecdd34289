package dialog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
	"paranode/npl"
)

var directionNames = map[string]string{
	"n": "north", "ne": "northeast", "e": "east", "se": "southeast", "s": "south", "sw": "southwest", "w": "west", "nw": "northwest",
	"forward": "forward", "ahead": "forward", "backward": "backward", "left": "left", "right": "right",
}

// directionOf is "" for a word that is none.
func directionOf(word string) string {
	if word = strings.ReplaceAll(phrase.Fold(word), "-", ""); slices.Contains(stage.CompassPoints[:], word) {
		return word
	}
	return directionNames[word]
}

// readStroll gives no direction for a text that is a name, such as "north gate".
func readStroll(text string) (direction string, metres float64, err error) {
	word, rest := phrase.Cut(text)
	if direction = directionOf(word); direction == "" || rest == "" {
		return direction, usualStroll, nil
	}
	number, unit := phrase.Cut(rest)
	metres, err = strconv.ParseFloat(strings.TrimSuffix(number, "m"), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || !slices.Contains([]string{"", "m", "metres", "meters"}, unit):
		return "", 0, nil
	case !(metres > 0 && metres <= maxStroll):
		return "", 0, fmt.Errorf("cannot go that far: give a distance of over 0 and up to %d metres", maxStroll)
	}
	return direction, metres, nil
}

func goTo(d *Dialog, where string) (finished until, err error) {
	link := strings.Trim(where, `"'`)
	if _, err := npl.ParseLink(link); err == nil || strings.HasPrefix(strings.ToLower(link), "para://") {
		return d.answered(), d.journey.Travel(link)
	}
	direction, metres, err := readStroll(where)
	if err != nil {
		return nil, err
	}
	err = d.onStage(func(st *stage.Stage) error {
		if direction != "" {
			finished = d.walk(st, st.Toward(direction, metres), false)
			return nil
		}
		t, err := findTarget(sightTargets(st), where, "to")
		if err == nil {
			finished = d.walk(st, t.sight, false)
		} else if p, missing := findPlayer(d.others(st), where); errors.Is(err, errNoTarget) && missing == nil {
			err = fmt.Errorf("cannot go to %s: they are too far off, or out of sight", phrase.Nick(p.Nick))
		}
		return err
	})
	if errors.Is(err, errNoTarget) && phrase.Fold(where) == "back" {
		return goBack(d, "")
	}
	return finished, err
}

// answered finishes once the script has had time to answer what the player has done,
// and any trip that comes of it has ended.
func (d *Dialog) answered() until {
	waited, patience := afterRounds(replyRounds), afterRounds(int(tripPatience/attendTime))
	return func(st *stage.Stage) bool { return waited(st) && (!d.journey.Travelling() || patience(st)) }
}

func (d *Dialog) walk(st *stage.Stage, goal stage.Sight, click bool) until {
	d.journey.Acted()
	answered := d.answered()
	w, told := st.Approach(goal, click), false
	return func(st *stage.Stage) bool {
		if w.Outcome == stage.Underway {
			return false
		}
		if !told {
			told = true
			d.show(walkReport(w, goal))
		}
		return answered(st)
	}
}

func walkReport(w *stage.Walk, goal stage.Sight) (Kind, string) {
	name, stroll := sightName(goal), goal.Kind == stage.DirectionSight
	switch {
	case w.Clicked && w.Outcome == stage.Reached:
		return InfoLine, "You use " + name + "."
	case w.Clicked:
		return InfoLine, "You use " + name + " from where you are."
	case w.Outcome == stage.Reached && stroll:
		return InfoLine, "You have gone " + tenths(goal.Distance) + " m " + goal.Name + "."
	case w.Outcome == stage.Reached:
		return InfoLine, "You have reached " + name + "."
	case w.Outcome == stage.Halted:
		return InfoLine, "You stop."
	case w.Outcome == stage.Vanished:
		return ErrorLine, "you have lost sight of " + name
	case w.Outcome == stage.Immobile:
		return ErrorLine, "cannot walk: this world does not let you move now"
	case stroll:
		return ErrorLine, "the way " + goal.Name + " is blocked, " + tenths(w.Left.Distance) + " m short"
	}
	return ErrorLine, "the way to " + name + " is blocked: it is " + bearingText(w.Left)
}

func stopWalking(d *Dialog, _ string) (until, error) {
	travelling := d.journey.CallOff()
	return afterRounds(1), d.onStage(func(st *stage.Stage) error {
		if walking := st.Halt(); travelling {
			d.show(InfoLine, "You stay where you are.")
		} else if !walking {
			d.show(InfoLine, "You are not walking.")
		}
		return nil
	})
}

func goBack(d *Dialog, _ string) (until, error) { return d.answered(), d.journey.Back() }

func answer(yes bool) handler {
	return func(d *Dialog, _ string) (until, error) {
		if !d.journey.Confirm(yes) {
			return nil, errors.New("there is no question to answer")
		}
		if !yes {
			d.show(InfoLine, "You stay where you are.")
			return nil, nil
		}
		return d.answered(), nil
	}
}
