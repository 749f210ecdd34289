// Package ration is the token bucket of the presence machines, which are told the time.
package ration

import "time"

// Rate is so much a second, with a burst that may be saved up.
type Rate struct{ PerSecond, Burst float64 }

// Of makes a Rate.
func Of(perSecond, burst float64) Rate { return Rate{perSecond, burst} }

// Bucket measures use against a rate. The zero value is full.
type Bucket struct {
	spent float64
	at    time.Duration
}

// Left is what may be spent now. It is negative after an overdraft.
func (b *Bucket) Left(r Rate, now time.Duration) float64 {
	if now > b.at {
		b.spent, b.at = max(0, b.spent-float64(r.PerSecond*(now-b.at).Seconds())), now
	}
	return r.Burst - b.spent
}

// Spend counts a cost whether or not so much is left.
func (b *Bucket) Spend(cost float64) { b.spent += cost }

// Take spends a cost if so much is left, and reports whether it was.
func (b *Bucket) Take(r Rate, now time.Duration, cost float64) bool {
	if b.Left(r, now) < cost {
		return false
	}
	b.Spend(cost)
	return true
}
