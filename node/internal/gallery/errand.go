package gallery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Errand is a read that may be under way. One goroutine asks after it.
type Errand[T any] struct {
	done   chan struct{}
	cancel context.CancelFunc
	value  T
	err    error
}

// Result does not wait. Without Config.Background an errand is done from the start.
func (e *Errand[T]) Result() (value T, done bool, err error) {
	select {
	case <-e.done:
		return e.value, true, e.err
	default:
		return value, false, nil
	}
}

// Cancel gives it up. It may be called on nil.
func (e *Errand[T]) Cancel() {
	if e != nil {
		e.cancel()
	}
}

// send reports a failure as that of the asset at path.
func send[T any](g *Gallery, path string, work func(context.Context) (T, error)) *Errand[T] {
	ctx, cancel := context.WithCancel(g.ctx)
	e := &Errand[T]{done: make(chan struct{}), cancel: cancel}
	run := func() {
		defer close(e.done)
		defer cancel()
		select {
		case g.reeling <- struct{}{}:
			defer func() { <-g.reeling }()
		case <-ctx.Done():
			e.err = ctx.Err()
			return
		}
		if e.value, e.err = persevere(ctx, work); errors.Is(e.err, fs.ErrNotExist) {
			e.err = errors.New("there is no such file")
		}
		if e.err != nil {
			if e.err = fmt.Errorf("asset %.300q: %w", path, e.err); ctx.Err() == nil {
				g.reports.say(e.err)
			}
		}
	}
	g.mu.Lock()
	background := g.cfg.Background && g.ctx.Err() == nil
	if background {
		g.loaders.Go(run)
	}
	if g.mu.Unlock(); !background {
		run()
	}
	return e
}

func persevere[T any](ctx context.Context, work func(context.Context) (T, error)) (value T, err error) {
	for range reelTries {
		try, cancel := context.WithTimeout(ctx, loadTimeout)
		value, err = work(try)
		var s source
		_ = s.note(try, err)
		if cancel(); err == nil || !s.timedOut || ctx.Err() != nil {
			break
		}
	}
	return value, err
}
