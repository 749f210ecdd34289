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

	// ping is the last one sent, at pingAt, and awaited says that it has no echo yet.
	ping    uint8
	pingAt  time.Duration
	awaited bool
	samples []sample
}

type sample struct{ offset, trip time.Duration }

// Date says when this member's clock read zero, before the first Flush. The world's
// clock is then the warden's calendar, so that it runs on while the warden is down and
// agrees with that of a successor.
func (c *Commons) Date(start time.Time) {
	if since := start.Sub(time.Unix(0, 0)); c.ward != nil && !c.cfg.Lockstep && since < latest {
		c.clock.offset = max(c.clock.offset, since)
	}
}

// Time is the world's clock. It never goes back: if it finds itself ahead of the
// warden's, it runs at half speed until they meet.
func (c *Commons) Time(now time.Duration) time.Duration {
	k := &c.clock
	now = max(now, k.readAt)
	k.read, k.readAt = max(now+k.offset, k.read+(now-k.readAt)/2), now
	return k.read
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
