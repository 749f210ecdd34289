package swap

import (
	"context"
	"math"
	"time"

	"golang.org/x/time/rate"
)

// throttle shares an owner's rate. Those who wait get a quantum each in turn, so all
// get the same, and none sees a silence. A nil throttle has no limit.
type throttle struct{ limiter *rate.Limiter }

func newThrottle(bytesPerSecond int64) *throttle {
	if bytesPerSecond <= 0 {
		return nil
	}
	quantum := min(max(bytesPerSecond/quantaPerSecond, minQuantum), maxQuantum)
	return &throttle{rate.NewLimiter(rate.Limit(bytesPerSecond), int(quantum))}
}

// take waits for leave to move some of size bytes, and says how many.
func (t *throttle) take(ctx context.Context, size int) (int, error) {
	if t == nil {
		return min(size, maxQuantum), nil
	}
	size = min(size, t.limiter.Burst())
	return size, t.limiter.WaitN(ctx, size)
}

// gauge is a sum of bytes that fades, and so stands for those of the last period.
type gauge struct {
	bytes float64
	at    time.Time
}

func (g *gauge) add(bytes int, period time.Duration) float64 {
	now := time.Now()
	g.bytes, g.at = g.bytes*math.Exp(-now.Sub(g.at).Seconds()/period.Seconds())+float64(bytes), now
	return g.bytes
}
