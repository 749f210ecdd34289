package replica

import "time"

// lagSpan is how long a least lag is trusted: clocks drift, and routes change.
const lagSpan = 4 * time.Second

// clock relates a peer's clock to this member's.
//
// A message's lag is its arrival by one clock less its stamp by the other: the
// offset plus the time on the way. Each end echoes the least lag that it has seen
// lately. The offsets cancel in the sum of the two, which is the round trip.
type clock struct {
	// stampIn and stampOut are those of the latest messages, in milliseconds.
	stampIn, stampOut int64
	// lags are the least of this span, which began at spanAt, and of the last.
	lags   [2]time.Duration
	spanAt time.Duration
	timed  bool
	// peersLag is what the peer has last echoed, and echoedLag what this member has.
	peersLag, echoedLag time.Duration
	heardEcho, echoed   bool
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

func (c *clock) sample(arrived time.Duration) {
	switch lag := arrived - milliseconds(c.stampIn); {
	case !c.timed:
		c.lags, c.spanAt, c.timed = [2]time.Duration{lag, lag}, arrived, true
	case arrived-c.spanAt > lagSpan:
		c.lags, c.spanAt = [2]time.Duration{lag, c.lags[0]}, arrived
	default:
		c.lags[0] = min(c.lags[0], lag)
	}
}

func (c *clock) lag() time.Duration { return min(c.lags[0], c.lags[1]) }

func (c *clock) hearEcho(lag time.Duration) { c.peersLag, c.heardEcho = lag, true }

// roundTrip is zero until the peer has echoed. It is not kept, since this end's lag may
// fall, as when a queue drains, with no cause for the peer to echo again.
func (c *clock) roundTrip() time.Duration {
	if !c.heardEcho {
		return 0
	}
	return min(max(c.lag()+c.peersLag, 0), 2*maxLatency)
}

// echoDue reports whether the peer's idea of the round trip would change.
func (c *clock) echoDue() bool {
	return c.timed && (!c.echoed || (c.lag()-c.echoedLag).Abs() > 4*time.Millisecond)
}

// local is when, by this member's clock, the peer's read a stamp.
func (t *Table) local(l *link, stamp int64) time.Duration {
	if t.cfg.Lockstep {
		return milliseconds(stamp)
	}
	return milliseconds(stamp) + l.lag() - l.roundTrip()/2
}

// window counts a link's bytes, each message with its packet, and bounds those that
// are on their way. What waits behind it can still be replaced.
type window struct {
	sent, acked            int64
	received, acknowledged int64
	// delivered is the bytes acknowledged lately. It fades from deliveredAt.
	delivered   float64
	deliveredAt time.Duration
}

func (w *window) unacked() int { return int(w.sent - w.acked) }

// room is how many more bytes may be sent: enough for twice what the link has been
// delivering in a round trip and a few ticks.
func (l *link) room(now time.Duration) int {
	if now > l.deliveredAt {
		span := l.roundTrip() + 100*time.Millisecond
		l.delivered /= 1 + float64(now-l.deliveredAt)/float64(span)
		l.deliveredAt = now
	}
	return min(minWindow+2*int(l.delivered), maxWindow) - l.unacked()
}
