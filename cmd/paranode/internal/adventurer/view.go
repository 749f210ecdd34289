package adventurer

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const quoted = `("(?:[^"\\]|\\.)*")`

// These read what `look` says.
var (
	placeLine   = regexp.MustCompile(`^You are in .*, at (\S+), \S+, (\S+), facing`)
	sightLine   = regexp.MustCompile(`^(Thing|Exit|Player): (?:` + quoted + `|<(.*)>), (?:here|(\d+) m)`)
	controlLine = regexp.MustCompile(`^(Screen|Button): ` + quoted + `$`)
)

// View is what a look has shown.
type View struct {
	// World is the short name of the one that the player is in, or "" if the look failed.
	World string
	X, Z  float64
	// Screen and Buttons are the interface's texts.
	Screen, Buttons []string
	// things have the exits too. Both lists are nearest first.
	things, players []sighting
	lines           []string
}

type sighting struct {
	name   string
	metres int
}

// Look gives the command of that name.
func (b *Bot) Look(ctx context.Context) View {
	world := b.session.World()
	lines, _ := b.ask(ctx, "look")
	v, found := read(lines)
	for short, name := range b.names {
		if found && name == world && name == b.session.World() {
			v.World = short
		}
	}
	return v
}

func read(lines []string) (v View, found bool) {
	v.lines = lines
	for _, line := range lines {
		if parts := placeLine.FindStringSubmatch(line); parts != nil {
			v.X, _ = strconv.ParseFloat(parts[1], 64)
			v.Z, _ = strconv.ParseFloat(parts[2], 64)
			found = true
		} else if parts := sightLine.FindStringSubmatch(line); parts != nil {
			metres, _ := strconv.Atoi(parts[4])
			if name, _ := strconv.Unquote(parts[2]); parts[1] == "Player" {
				v.players = append(v.players, sighting{parts[3], metres})
			} else {
				v.things = append(v.things, sighting{name, metres})
			}
		} else if parts := controlLine.FindStringSubmatch(line); parts != nil {
			if text, _ := strconv.Unquote(parts[2]); parts[1] == "Button" {
				v.Buttons = append(v.Buttons, strings.TrimSuffix(text, "…"))
			} else {
				v.Screen = append(v.Screen, text)
			}
		}
	}
	return v, found
}

// Shows reports whether some text on the screen has those words.
func (v View) Shows(words string) bool {
	return slices.ContainsFunc(v.Screen, func(text string) bool { return strings.Contains(text, words) })
}

// button gives the text of the first that starts so, or "".
func (v View) button(start string) string {
	for _, text := range v.Buttons {
		if strings.HasPrefix(text, start) {
			return text
		}
	}
	return ""
}

// distance is to the nearest thing whose name starts so, and infinite if none is in sight.
func (v View) distance(start string) float64 {
	least := math.Inf(1)
	for _, thing := range v.things {
		if strings.HasPrefix(thing.name, start) {
			least = min(least, float64(thing.metres))
		}
	}
	return least
}
