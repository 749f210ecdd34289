package swap

import (
	"testing"
	"time"
)

// settle sends for 10 s over a way of that rate and round trip, in which others keep a queue.
func (f *flight) settle(now *time.Time, rate float64, trip, others time.Duration) (used float64, queue time.Duration) {
	for end := now.Add(10 * time.Second); now.Before(end); {
		took := max(trip+others, time.Duration(float64(f.limit)/rate*float64(time.Second)))
		used, queue, *now = float64(f.limit)/took.Seconds()/rate, took-trip-others, now.Add(took/minPieces)
		f.echo(*now, took, f.limit)
	}
	return used, queue
}

func TestAFlightFillsTheWayAndNotItsQueue(t *testing.T) {
	for _, rate := range []float64{250e3, 1250e3, 125e6} {
		for _, trip := range []time.Duration{5 * time.Millisecond, 100 * time.Millisecond} {
			f, now := &flight{limit: firstFlight}, time.Now()
			f.echo(now, trip, 0)
			if used, queue := f.settle(&now, rate, trip, 0); used < 0.99 || queue > 2*queueTarget {
				t.Errorf("%v B/s and %v: it uses %.2f and queues %v", rate, trip, used, queue)
			}
		}
	}
}

func TestAnothersQueueDoesNotStarveAFlight(t *testing.T) {
	const rate, trip = 1250e3, 30 * time.Millisecond
	f, now := &flight{limit: firstFlight}, time.Now()
	f.echo(now, trip, 0)
	if used, _ := f.settle(&now, rate, trip, 200*time.Millisecond); used < 0.9 {
		t.Errorf("it uses %.2f", used)
	}
}
