package insight

import (
	"context"
	"errors"
	"maps"
	"time"
)

var errSlow = errors.New("its host has yet to answer")

type pollKey struct {
	node    string
	purpose purpose
}

// poll is a question that is put to a host again and again, one at a time.
type poll struct {
	// done is closed when the request that began then has ended.
	done  chan struct{}
	began time.Time
	busy  bool
	last  answer
	err   error
}

// poll gives a host's answer, or if that is slow the last one, which is stale. The request
// goes on meanwhile, so a slow link still gets through and a dead one holds nobody up.
func (s *Service) poll(ctx context.Context, w *world, key pollKey, ask func(context.Context, answer) (answer, error)) (_ answer, stale bool, _ error) {
	s.mu.Lock()
	// A log's place is kept, or its lines would be copied twice.
	maps.DeleteFunc(w.polls, func(key pollKey, p *poll) bool {
		return time.Since(p.began) > forgetTime && (key.purpose != forLog || len(w.polls) > maxPolls)
	})
	p := w.polls[key]
	if p == nil {
		p = &poll{err: errSlow}
		w.polls[key] = p
	}
	if !p.busy {
		done, last := make(chan struct{}), p.last
		p.done, p.began = done, time.Now()
		p.busy = s.spawn(func() {
			defer close(done)
			a, err := ask(s.ctx, last)
			s.mu.Lock()
			defer s.mu.Unlock()
			if p.busy, p.err = false, err; err == nil {
				p.last = a
			}
		})
	}
	done, patience := p.done, time.NewTimer(hostPatience-time.Since(p.began))
	s.mu.Unlock()
	defer patience.Stop()
	select {
	case <-done:
	case <-patience.C:
		stale = true
	case <-ctx.Done():
		stale = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return p.last, stale, p.err
}
