package swap

import "time"

// flight decides how many bytes may be on their way to a peer: as many as add
// queueTarget to the least round trip that has been seen. It is told the time.
type flight struct {
	limit int
	least time.Duration
	// late counts the last echoes that were over the target, and leastSince is when they
	// had brought the limit to its least.
	late       int
	leastSince time.Time
	// queued says that a queue has been met, which ends the doubling.
	queued bool
}

func (f *flight) piece() int {
	return max(f.limit/min(max(int(f.least/pieceTime), minPieces), maxPieces), minPiece)
}

// spacing is the time from a piece to the next, so that a flight is not sent in one burst.
func (f *flight) spacing(piece int) time.Duration {
	return f.least * time.Duration(piece) / time.Duration(f.limit+f.limit/8)
}

// echo takes the round trip of a ping that had so many bytes ahead of it.
func (f *flight) echo(now time.Time, trip time.Duration, ahead int) {
	trip = max(trip, time.Microsecond)
	if f.least == 0 || trip < f.least {
		f.least = trip
	}
	// The way carries ahead bytes in trip. The constant evens out the shares of several senders.
	fitting := int(float64(ahead)*float64(f.least+queueTarget)/float64(trip)) + minPiece/4
	delay := trip - f.least
	if delay <= queueTarget {
		if delay < queueTarget/3 && f.queued {
			fitting += fitting - ahead // twice the step, which overshoots by no more than the target
		} else if delay < queueTarget/3 {
			fitting = ahead + int(float64(ahead)*float64(farTrip)/float64(max(f.least, farTrip)))
		}
		f.limit, f.late, f.leastSince = min(max(f.limit, min(fitting, 2*ahead)), maxFlight), 0, time.Time{}
		return
	}
	if f.late++; f.late < lateEchoes {
		return
	}
	f.limit, f.queued = max(min(f.limit, fitting), f.limit*3/4, minFlight), true
	switch {
	case f.limit > minFlight:
		f.leastSince = time.Time{}
	case f.leastSince.IsZero():
		f.leastSince = now
	case now.Sub(f.leastSince) >= foreignQueue:
		f.least = trip // giving way any longer would starve us and help nobody
	}
}
