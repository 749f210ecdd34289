package replica

import (
	"math"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
)

// introductions is the warden's map of where players look and what they own.
type introductions struct {
	spots map[square][]spot
	size  float64
	// round counts maps, of which the last was made at a time. stale asks for another
	// now, and moved for one in due course.
	round        int64
	at           time.Duration
	stale, moved bool
	// behind says that some player has yet to be reviewed on this map.
	behind bool
	turn   int
	visit  int64
}

type spot struct {
	link         *link
	position     vec
	locale       Locale
	looks, owned bool
}

// noticeAvatar notes that something that a player owns has come, moved or gone.
func (t *Table) noticeAvatar(e *entity) {
	if e.borrower != "" || !e.id.Maker.Hosted() {
		t.warden.moved, t.census.changed = true, t.tick
	}
}

func (t *Table) companyRange() float64 {
	if t.rules.NoCrowds {
		return t.rules.Horizon
	}
	return t.rules.Range
}

// chart maps the players anew.
func (t *Table) chart() {
	in := &t.warden
	in.spots, in.size = map[square][]spot{}, max(t.companyRange()*companyStretch, 1)
	in.round, in.at, in.stale, in.moved = in.round+1, t.now, false, false
	for _, l := range t.order {
		if l.spots = l.spots[:0]; !l.focused {
			continue
		}
		l.spots = append(l.spots, spot{l, l.focus.Position, t.localeAt(l.focus.Position), true, false})
		for _, f := range l.feeds {
			if f == nil {
				continue
			}
			e := t.find(f.id)
			if e == nil || t.owner(e) != l.peer {
				continue
			}
			// What is close to a spot that the player has already needs none of its own.
			p := e.motion.Position
			locale := t.localeAt(p)
			if i := slices.IndexFunc(l.spots, func(s spot) bool {
				return s.locale == locale && reckon.Distance(s.position, p) < t.rules.Range/32
			}); i >= 0 {
				l.spots[i].owned = true
			} else {
				l.spots = append(l.spots, spot{l, p, locale, false, true})
			}
		}
		for _, s := range l.spots {
			at := squareAt(s.position, in.size)
			in.spots[at] = append(in.spots[at], s)
		}
	}
}

// neighbours lists those who see something of a player's or have something that it
// sees, and counts the pairs that it tried.
func (t *Table) neighbours(l *link) (near []*link, pairs int) {
	in := &t.warden
	in.visit++
	for _, mine := range l.spots {
		at := squareAt(mine.position, in.size)
		for i := range int64(9) {
			spots := in.spots[square{at.x + i/3 - 1, at.z + i%3 - 1}]
			pairs += len(spots)
			for _, theirs := range spots {
				other := theirs.link
				if seen := mine.looks && theirs.owned || mine.owned && theirs.looks; !seen || other == l || other.spots == nil {
					continue
				}
				gap := reckon.Distance(mine.position, theirs.position)
				if _, met := l.chosen[other]; met {
					gap /= companyStretch
				}
				if gap > t.companyRange() || !t.adjoin(mine.locale, theirs.locale) {
					continue
				}
				if other.visit != in.visit {
					other.visit, other.gap, near = in.visit, math.Inf(1), append(near, other)
				}
				other.gap = min(other.gap, gap)
			}
		}
	}
	return near, pairs
}
