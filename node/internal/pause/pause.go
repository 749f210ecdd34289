// Package pause waits in a way that a context can end.
package pause

import (
	"context"
	"time"
)

// For waits d, and says whether ctx is still alive.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
