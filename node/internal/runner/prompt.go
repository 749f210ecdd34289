package runner

import (
	"context"

	"paranode/npl"
)

// WithNeurons runs work on the group's goroutine, between two slices, and waits for that,
// which is not before the group has been restored. ctx ends only the wait for its turn.
func (r *Runner) WithNeurons(ctx context.Context, work func(*npl.Group)) error {
	done := make(chan struct{})
	select {
	case r.reloads <- func() { defer close(done); work(r.group) }:
		<-done
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-r.stopping:
	case <-r.stopped:
	}
	return ErrStopped
}

// Prompt runs the owner's code in a neuron. The next checkpoint has what it changes.
func (r *Runner) Prompt(ctx context.Context, path, code string) (answer npl.Answer, err error) {
	err = r.WithNeurons(ctx, func(g *npl.Group) {
		g.Slice(r.now()) // for its clock, which timers count from
		answer = g.Prompt(path, code)
		r.door.visited = true
	})
	return answer, err
}
