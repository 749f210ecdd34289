package runner

import "time"

// alarm is a timer that a busy group seldom touches. Setting one, or waiting on its
// channel, makes Go interrupt the thread that sleeps on the network.
type alarm struct {
	ring  func()
	timer *time.Timer
	// at is on the group's clock.
	at time.Duration
}

// ringBy sees that ring is called at a time, unless that is going to happen sooner.
func (a *alarm) ringBy(at, now time.Duration) {
	switch {
	case a.timer == nil:
		a.timer = time.AfterFunc(at-now, a.ring)
	case now < a.at && a.at <= at:
		return
	default:
		a.timer.Reset(at - now)
	}
	a.at = at
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
}
