package replica

import (
	"math"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

const (
	// crowdPeriod is how often a player's crowds are worked out.
	crowdPeriod = 2 * time.Second
	// crowdUnit is the millimetres in which they are sent.
	crowdUnit = 1000
	// A crowd is sent again when it has moved, spread or grown by crowdError of its
	// distance or its count.
	crowdError = 0.05
	// crowdsPerTick is how many players are served in one.
	crowdsPerTick = 32
)

// census has the characters that this host speaks for, in knots: those of one
// square and one locale.
type census struct {
	knots []*knot
	// It was taken at a time and a tick. changed is when an avatar last moved.
	at            time.Duration
	tick, changed int64
	turn          int
	// parts is scratch space.
	parts []Crowd
}

type knot struct {
	Crowd
	locale  Locale
	members []*entity
}

// toldCrowds is what a player has been told, and when it was last worked out.
type toldCrowds struct {
	crowds []Crowd
	at     time.Duration
	tick   int64
	from   vec
	rules  Rules
}

// join counts another crowd in, and moves the centre. The radius is left to enclose,
// once all have joined.
func (c *Crowd) join(other Crowd) {
	c.Count += other.Count
	c.Centre = c.Centre.Add(reckon.Scale(other.Centre.Sub(c.Centre), float64(other.Count)/float64(c.Count)))
}

func (c *Crowd) enclose(other Crowd) {
	c.Radius = max(c.Radius, reckon.Distance(c.Centre, other.Centre)+other.Radius)
}

// gather makes one crowd of several.
func gather(parts []Crowd) (c Crowd) {
	for _, part := range parts {
		c.join(part)
	}
	for _, part := range parts {
		c.enclose(part)
	}
	return c
}

// alone bounds the radius, which is only a player's word and is passed on to everyone.
func (e *entity) alone() Crowd { return Crowd{e.motion.Position, min(e.form.Radius, cellSize), 1} }

func (t *Table) lastChange() int64 {
	if t.isWarden() {
		return max(t.interest.changed, t.census.changed)
	}
	return t.interest.changed
}

func (t *Table) takeCensus() {
	type place struct {
		square
		locale Locale
	}
	c, knots := &t.census, map[place]*knot{}
	c.knots, c.at, c.tick = nil, t.now, t.tick
	count := func(e *entity) {
		if e == nil || !e.form.Character {
			return
		}
		at := place{squareAt(e.motion.Position, cellSize), t.localeAt(e.motion.Position)}
		if knots[at] == nil {
			knots[at] = &knot{locale: at.locale}
			c.knots = append(c.knots, knots[at])
		}
		knots[at].members = append(knots[at].members, e)
	}
	for _, cell := range t.interest.cells {
		for _, e := range cell.entities {
			count(e)
		}
	}
	for _, l := range t.order {
		if t.isWarden() && !l.peer.Hosted() {
			count(l.avatar())
		}
	}
	var parts []Crowd
	for _, k := range c.knots {
		parts = parts[:0]
		for _, e := range k.members {
			parts = append(parts, e.alone())
		}
		k.Crowd = gather(parts)
	}
}

func (t *Table) crowdsDue(l *link) bool {
	told := &l.toldCrowds
	return t.cfg.Self.Hosted() && l.focused &&
		(told.tick < t.lastChange() || told.rules != t.rules || reckon.Distance(told.from, l.focus.Position) > ringStep[2])
}

// countCrowds tells the players whose turn it is of the characters far from them.
func (t *Table) countCrowds() {
	c, period := &t.census, crowdPeriod
	if t.cfg.Lockstep {
		period = ringPeriod[0]
	}
	served, first := 0, c.turn
	for k := 0; k < len(t.order) && served < crowdsPerTick; k++ {
		l := t.order[(first+k)%len(t.order)]
		told := &l.toldCrowds
		if told.at > 0 && t.now-told.at < period || !t.crowdsDue(l) || t.roomOn(l) <= 0 {
			continue
		}
		if c.tick < t.lastChange() && (c.tick == 0 || t.now-c.at >= period/4) {
			t.takeCensus()
		}
		served, c.turn = served+1, (first+k+1)%len(t.order)
		told.at, told.tick, told.from, told.rules = t.now, c.tick, l.focus.Position, t.rules
		if crowds := t.crowdsFor(l); !alike(crowds, told.crowds, told.from) {
			told.crowds = crowds
			body := t.scratch().Uint(uint64(len(crowds)))
			for _, crowd := range crowds {
				body = body.Point(crowd.Centre, crowdUnit).Uint(uint64(math.Ceil(crowd.Radius))).Uint(uint64(crowd.Count))
			}
			l.post(recCrowds, body)
		}
	}
}

func (t *Table) crowdsFor(l *link) []Crowd {
	if t.rules.NoCrowds {
		return nil
	}
	parts := t.census.parts[:0]
	from, near, far := l.focus.Position, t.rules.Range, t.rules.Horizon
	for _, k := range t.census.knots {
		switch d := reckon.Distance(k.Centre, from); {
		case d+k.Radius <= near || d-k.Radius > far || !t.adjoin(l.locale, k.locale):
		case d-k.Radius > near*stretch && d+k.Radius <= far && l.loans == 0:
			parts = append(parts, k.Crowd)
		default:
			for _, e := range k.members {
				d := reckon.Distance(e.motion.Position, from)
				if d > near && d <= far && e.present && l.views[e] == nil && e.id.Maker != l.peer {
					parts = append(parts, e.alone())
				}
			}
		}
	}
	t.census.parts = parts
	for size := max(near, cellSize); ; size *= 2 {
		if crowds, few := gatherBySquare(parts, size); few {
			return crowds
		}
	}
}

// gatherBySquare makes a crowd of the parts in each square, unless that makes too many.
func gatherBySquare(parts []Crowd, size float64) (crowds []Crowd, few bool) {
	squares, homes := make([]square, 0, maxCrowds), make([]uint8, len(parts))
	for i, part := range parts {
		at := squareAt(part.Centre, size)
		home := slices.Index(squares, at)
		if home < 0 {
			if home, squares = len(squares), append(squares, at); home == maxCrowds {
				return nil, false
			}
		}
		homes[i] = uint8(home)
	}
	crowds = make([]Crowd, len(squares))
	for i, part := range parts {
		crowds[homes[i]].join(part)
	}
	for i, part := range parts {
		crowds[homes[i]].enclose(part)
	}
	return crowds, true
}

// alike reports whether two lists of crowds look the same from a place.
func alike(a, b []Crowd, from vec) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(x Crowd) bool {
		slack := crowdError * reckon.Distance(x.Centre, from)
		return !slices.ContainsFunc(b, func(y Crowd) bool {
			return reckon.Distance(x.Centre, y.Centre) <= slack && math.Abs(x.Radius-y.Radius) <= slack &&
				math.Abs(float64(x.Count-y.Count)) <= crowdError*float64(x.Count)
		})
	})
}

func (t *Table) hearCrowds(l *link, r *wire.Reader) error {
	var crowds []Crowd
	for range r.Uint(maxCrowds) {
		crowds = append(crowds, Crowd{r.Point(crowdUnit), float64(r.Uint(8 * reckon.MaxCoordinate)), int(r.Uint(2 * maxMade))})
	}
	if r.Err != nil || !l.peer.Hosted() {
		return errRole
	}
	l.crowds = crowds
	t.events = append(t.events, Event{Kind: CrowdsChanged})
	return nil
}

// noticeCrowds reports that a link's crowds have gone from the list or come back.
func (t *Table) noticeCrowds(l *link) {
	if len(l.crowds) > 0 {
		t.events = append(t.events, Event{Kind: CrowdsChanged})
	}
}

// Crowds lists those that are known now.
func (t *Table) Crowds() (crowds []Crowd) {
	for _, l := range t.order {
		if !l.silent {
			crowds = append(crowds, l.crowds...)
		}
	}
	return crowds
}
