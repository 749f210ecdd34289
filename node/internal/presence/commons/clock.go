package commons

import (
	"cmp"
	"slices"
	"time"
)

// latest is beyond any date that a warden's clock may read, with room to add to it.
const latest = 200 * 365 * 24 * time.Hour

// clock turns a member's time into the world's.
type clock struct {
	offset time.Duration
	// read is the last time given out, at readAt on the member's clock.
	read, readAt time.Duration

	// calendar is the offset by this node's calendar, which the world's clock was ahead
	// of by lead when it last ran here.
	calendar, lead time.Duration
	// saved is the time in the checkpoint that the group started from. told says that the
	// next must have it, and the last that did was at savedAt.
	saved, savedAt time.Duration
	told           bool
	// polled says that a warden on a new node asks its members the time, and open that
	// nothing yet depends on the answer. votes are their offsets, in order.
	polled, open bool
	votes        []time.Duration

	// ping is the last one sent, at pingAt, and awaited says that it has no echo yet.
	ping    uint8
	pingAt  time.Duration
	awaited bool
	samples []sample
}

type sample struct{ offset, trip time.Duration }

// Date says when this member's clock read zero, before the first Flush. The world's
// clock is then the warden's calendar, so that it runs on while the warden is down.
func (c *Commons) Date(start time.Time) {
	k := &c.clock
	if since := start.Sub(time.Unix(0, 0)); !c.cfg.Lockstep && since > 0 && since < latest {
		if k.calendar = since; c.ward != nil {
			k.offset = max(k.offset, min(since+k.lead, latest))
		}
	}
}

// Time is the world's clock. It never goes back: if it finds itself ahead of the
// warden's, it runs at half speed until they meet.
func (c *Commons) Time(now time.Duration) time.Duration {
	k := &c.clock
	if now = max(now, k.readAt); k.open {
		return now + k.offset
	}
	k.read, k.readAt = max(now+k.offset, k.read+(now-k.readAt)/2), now
	return k.read
}

// Tell is Time for a script, whose state may keep the answer.
func (c *Commons) Tell(now time.Duration) time.Duration {
	c.Advance(now)
	c.clock.open, c.clock.told = false, true
	return c.Time(now)
}

// nextPing is never zero, and takes one byte.
func (k *clock) nextPing(now time.Duration) uint8 {
	k.ping, k.pingAt, k.awaited = k.ping%23+1, now, true
	return k.ping
}

// hear believes the quickest of the recent echoes, whose two legs can differ least.
func (k *clock) hear(arrived time.Duration, e *echo) {
	if !k.awaited || e.Ping != k.ping || e.At < 0 || e.At > latest.Microseconds() {
		return
	}
	k.awaited = false
	trip := max(0, arrived-k.pingAt-time.Duration(e.Kept)*time.Microsecond)
	k.samples = append(k.samples, sample{time.Duration(e.At)*time.Microsecond - k.pingAt - trip/2, trip})
	k.samples = k.samples[max(0, len(k.samples)-clockSamples):]
	k.offset = slices.MinFunc(k.samples, func(a, b sample) int { return cmp.Compare(a.trip, b.trip) }).offset
}
