package commons

import "time"

// rate is so much a second, with a burst that may be saved up.
type rate struct{ perSecond, burst float64 }

// bucket measures use against a rate. The zero value is full.
type bucket struct {
	spent float64
	at    time.Duration
}

func (b *bucket) left(r rate, now time.Duration) float64 {
	if now > b.at {
		b.spent, b.at = max(0, b.spent-float64(r.perSecond*(now-b.at).Seconds())), now
	}
	return r.burst - b.spent
}

func (b *bucket) take(r rate, now time.Duration, cost float64) bool {
	if b.left(r, now) < cost {
		return false
	}
	b.spent += cost
	return true
}
