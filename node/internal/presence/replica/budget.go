package replica

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// burstTime is the seconds of upload that may be saved up.
	burstTime = 0.25
	// motionCost is about the bytes of an update.
	motionCost = 10
	// stowawayBytes is the most that goes with a heartbeat when there is no upload left.
	stowawayBytes = 1 << 10
	// nearness, in metres, is added to a distance to weigh a wait by it.
	nearness = 4.0
)

// budget is the upload that is left.
type budget struct {
	// rate is in bytes a second, and zero if there is no limit.
	rate, credit float64
	at           time.Duration
	// used is about the bytes a second that have gone lately.
	used float64
	// shortAt is when something last had to wait, or zero.
	shortAt time.Duration
	claims  []claim
}

type claim struct {
	priority float64
	view     *view
}

func (b *budget) spend(size int) {
	if b.used += float64(size); b.rate > 0 {
		b.credit -= float64(size)
	}
}

func (t *Table) refill() {
	b := &t.budget
	seconds, was := max(t.now-b.at, 0).Seconds(), b.rate
	if b.at, b.rate = t.now, 0; t.cfg.Upload != nil && !t.cfg.Lockstep {
		b.rate = float64(max(t.cfg.Upload(), 0))
	}
	if b.used /= 1 + seconds; was == 0 {
		seconds, b.credit = burstTime, 0
	}
	b.credit = min(b.credit+float64(b.rate*seconds), float64(b.rate*burstTime))
}

// priority grows as an update waits, the faster the nearer it is, so that distant
// things are put off most and none for ever.
func (t *Table) priority(v *view) float64 {
	if v.needs&needLease != 0 {
		return math.MaxFloat64
	}
	return (t.now - v.dueAt + 25*time.Millisecond).Seconds() / (v.distance() + nearness)
}

func (v *view) cost() int {
	size := motionCost
	switch e := v.entity; {
	case !v.shown && e.made:
		return 2*motionCost + e.bytes + 6*len(e.fields)
	case v.needs&needForm != 0:
		size += len(e.form.Look)
	}
	for _, c := range v.fields {
		size += len(c.name) + len(v.entity.fields[c.name]) + 6
	}
	return size
}

func cost(views []*view) (size int) {
	for _, v := range views {
		size += v.cost()
	}
	return size
}

// ration gives the least priority that this tick's upload reaches, or zero if it
// reaches everything. The last update to go may leave a debt.
func (t *Table) ration() float64 {
	b := &t.budget
	if b.rate == 0 {
		return 0
	}
	b.claims = b.claims[:0]
	total := 0
	for _, l := range t.order {
		if l.paid = false; l.free || len(l.due) == 0 || t.roomOn(l) <= 0 {
			continue
		}
		before := len(b.claims)
		for _, v := range l.due {
			if t.pressing(v) {
				b.claims, total = append(b.claims, claim{view: v}), total+v.cost()
			}
		}
		if len(b.claims) > before {
			total += packetCost
		}
	}
	if total == 0 || float64(total) <= b.credit {
		return 0
	}
	b.shortAt = t.now
	// Waiting for a few packets' worth keeps them from being all overhead.
	bar, left := math.MaxFloat64, b.credit
	if left < min(4*packetCost, b.rate*burstTime/2) {
		return bar
	}
	for i, c := range b.claims {
		b.claims[i].priority = t.priority(c.view)
	}
	slices.SortStableFunc(b.claims, func(x, y claim) int { return cmp.Compare(y.priority, x.priority) })
	for _, c := range b.claims {
		if left <= 0 {
			c.view.passedAt = t.tick
			continue
		}
		if bar, left = c.priority, left-float64(c.view.cost()); !c.view.link.paid {
			c.view.link.paid, left = true, left-packetCost
		}
	}
	return bar
}

// short reports whether updates have had to wait lately.
func (t *Table) short() bool { return t.budget.shortAt > 0 && t.now-t.budget.shortAt < 5*time.Second }
