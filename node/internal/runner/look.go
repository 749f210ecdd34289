package runner

import (
	"context"

	"paranode/node/internal/stage"
	"paranode/npl"
)

// Look is Do for work that is quick and changes nothing. It reports false also if ctx ends
// before the group has finished its slice.
func (r *Runner) Look(ctx context.Context, work func(*npl.Group, *stage.Stage)) bool {
	done := make(chan struct{})
	select {
	case r.errands <- func() { defer close(done); work(r.group, r.stage) }:
		<-done
		return true
	case <-ctx.Done():
	case <-r.stopping:
	case <-r.stopped:
	}
	return false
}
