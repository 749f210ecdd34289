package dialog

import (
	"fmt"
	"slices"
	"time"
)

// door turns a changing roster into lines, and a rush into a count.
type door struct {
	// inside is nil until the player has arrived in a world.
	inside map[string]Player
	// order has the same players, as they came.
	order []Player
	// departed are the last to have left.
	departed []Player

	// Since opened, shown lines were given and the rest counted.
	opened              time.Time
	shown, joined, left int
}

// admit notes a player who may be new.
func (d *door) admit(p Player) []Line {
	if _, known := d.inside[p.Peer]; known || d.inside == nil {
		return nil
	}
	d.inside[p.Peer], d.order = p, append(d.order, p)
	return d.pass(JoinLine, p, &d.joined)
}

func (d *door) pass(kind Kind, p Player, unshown *int) []Line {
	if d.shown++; d.shown > doorLines {
		*unshown++
		return nil
	}
	return []Line{{Kind: kind, From: p}}
}

// update takes the other players who are here now. Those of the first call were
// here already. The quiet ones come and go unannounced.
func (d *door) update(now time.Time, players []Player, quiet func(peer string) bool) (lines []Line) {
	if now.Sub(d.opened) >= doorTime {
		if d.joined+d.left > 0 {
			lines = append(lines, Line{Kind: InfoLine, Text: fmt.Sprintf("Lately %d more joined and %d left.", d.joined, d.left)})
			d.shown = doorLines // the rush may not be over
		} else {
			d.shown = 0
		}
		d.opened, d.joined, d.left = now, 0, 0
	}
	if d.inside != nil && slices.Equal(players, d.order) {
		return lines
	}
	here := make(map[string]Player, len(players))
	for _, p := range players {
		here[p.Peer] = p
	}
	for _, p := range d.order {
		if _, stays := here[p.Peer]; stays {
			continue
		}
		if d.departed = append(d.departed, p); !quiet(p.Peer) {
			lines = append(lines, d.pass(LeaveLine, p, &d.left)...)
		}
	}
	d.departed = slices.Delete(d.departed, 0, max(0, len(d.departed)-maxDeparted))
	for _, p := range players {
		if _, known := d.inside[p.Peer]; !known && d.inside != nil && !quiet(p.Peer) {
			lines = append(lines, d.pass(JoinLine, p, &d.joined)...)
		}
	}
	d.inside, d.order = here, players
	return lines
}
