package runner

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnAlarmIsNeverLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, rung := time.Now(), make(chan time.Duration, 1)
		a := alarm{ring: func() { rung <- time.Since(start) }}
		defer a.stop()
		for _, c := range []struct{ first, second, want time.Duration }{{5, 3, 3}, {6, 9, 6}, {9, 9, 9}, {1, 20, 9}} {
			now := time.Since(start)
			if a.ringBy(c.first, now); c.first > now {
				a.ringBy(c.second, now)
			}
			if got := <-rung; got != c.want {
				t.Errorf("set for %v and then %v, it rang at %v", c.first, c.second, got)
			}
		}
	})
}
