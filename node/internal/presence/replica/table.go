package replica

import (
	"cmp"
	"math"
	"slices"
	"time"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// Table is one member's entities. It belongs to one goroutine.
type Table struct {
	cfg   Config
	rules Rules
	// now is the latest Advance or Flush, and advancedAt the latest Advance.
	now, advancedAt time.Duration
	// stride is the time between the last two.
	stride time.Duration
	// tick counts flushes, from 1.
	tick int64

	entities map[ID]*entity
	// avatar is a player's own, or nil.
	avatar   *entity
	holdings map[seat.ID]*holding
	weight   ghostWeight
	// stirring are those of this member's whose course the next Flush must look at,
	// gliding the ghosts that Advance must move, and orphans those with no link.
	stirring, gliding, orphans []*entity
	lent, borrowed             []*entity
	term                       uint64
	// book is nil unless the group keeps records. savedLoans is nil once it has begun.
	book       *book.Book
	savedLoans map[uint64]savedLoan
	beginning  bool
	// warps are those that this group told of just after its start.
	warps []toldWarp

	// links are by maker's name, and order has them in the order they came.
	links map[seat.ID]*link
	order []*link

	focus        Focus
	focused      bool
	focusMovedAt time.Duration
	interest     interest
	trails       map[string]*trail
	company      []seat.ID
	warden       introductions
	census       census
	budget       budget
	relay        relay

	events []Event
	stats  Stats
	// message and body are scratch space.
	message, body wire.Buffer
}

// New returns a table with no entities and no links.
func New(cfg Config) *Table {
	t := &Table{
		cfg: cfg, tick: 1, entities: map[ID]*entity{}, holdings: map[seat.ID]*holding{},
		links: map[seat.ID]*link{}, trails: map[string]*trail{},
	}
	t.SetRules(Rules{})
	return t
}

// SetRules replaces the world's.
func (t *Table) SetRules(rules Rules) {
	sane := func(x, otherwise float64) float64 {
		if x > 0 {
			return math.Min(x, 4*reckon.MaxCoordinate)
		}
		return otherwise
	}
	rules.SpeedLimit = sane(rules.SpeedLimit, 0)
	rules.Horizon = sane(rules.Horizon, max(defaultHorizon, sane(rules.Range, 0)))
	rules.Range = min(sane(rules.Range, max(defaultRange, sane(rules.Detail, 0))), rules.Horizon)
	rules.Detail = min(sane(rules.Detail, defaultDetail), rules.Range)
	if rules != t.rules {
		t.rules, t.warden.stale = rules, true
		for _, l := range t.order {
			l.resurvey()
		}
	}
}

// Resurvey has interest looked at again soon, since the terrain has changed.
func (t *Table) Resurvey() {
	t.warden.moved, t.interest.changed = true, t.tick
	for _, l := range t.order {
		for i := range l.rings {
			l.rings[i].again = true
		}
	}
}

// Flush sends what is due. It is called once a tick, after the moves.
func (t *Table) Flush(now time.Duration, send seat.Send) {
	t.now, t.interest.rays, t.interest.reviews = now, raysPerTick, reviewsPerTick
	if t.beginning {
		t.begin()
	}
	t.tendLoans()
	t.followFoci()
	t.watch()
	t.survey()
	t.introduce()
	t.countCrowds()
	for _, l := range t.order {
		t.tellFocus(l)
	}
	t.transmit(send)
	t.tick++
}

// Leave gives back what is borrowed and withdraws the avatar, for the last Flush.
func (t *Table) Leave() {
	for _, e := range slices.Clone(t.borrowed) {
		t.giveUp(e)
	}
	if !t.cfg.Self.Hosted() {
		t.Remove(Avatar(t.cfg.Self.Node))
	}
}

// Forget removes at once the avatar of a player who has left, and takes back what
// it had borrowed as soon as that is safe.
func (t *Table) Forget(now time.Duration, node string) {
	t.now = max(t.now, now)
	if e := t.entities[Avatar(node)]; e != nil && !e.made {
		if e.feed == nil {
			t.drop(e)
		} else {
			t.vanish(e) // it is back if the link says more of it
		}
	}
	t.shortenTrail(node)
	t.Recall(node)
}

// Busy reports whether Advance or Flush has work left, heartbeats aside.
func (t *Table) Busy() bool {
	if len(t.events)+len(t.stirring)+len(t.gliding) > 0 || !t.cfg.Lockstep && len(t.orphans) > 0 {
		return true
	}
	return t.loansBusy() || t.warden.busy() || slices.ContainsFunc(t.order, func(l *link) bool {
		return !l.greeted || len(l.outbox)+len(l.hides)+len(l.due) > 0 ||
			t.surveyDue(l) || t.focusDue(l) || t.crowdsDue(l)
	})
}

// Events gives what has happened since the last call, in order.
func (t *Table) Events() []Event {
	events := t.events
	t.events = nil
	return events
}

func (t *Table) report(kind EventKind, e *entity, field string) {
	if e.present {
		t.events = append(t.events, Event{Kind: kind, Entity: e.id, Field: field})
	}
}

// Stats is cheap.
func (t *Table) Stats() Stats { return t.stats }

func (t *Table) isWarden() bool { return t.cfg.Self.Hosted() && t.cfg.Self.Group == t.cfg.Warden }

func (t *Table) localeAt(p vec) Locale {
	if t.cfg.Terrain == nil {
		return 0
	}
	return t.cfg.Terrain.LocaleAt(p)
}

func (t *Table) adjoin(a, b Locale) bool { return a == b || t.cfg.Terrain.Adjoin(a, b) }

// without takes an item from a short list, keeping the order.
func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func byDistance[T any](list []T, distance func(T) float64) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(distance(a), distance(b)) })
}
