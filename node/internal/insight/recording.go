package insight

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/node/internal/pause"
	"paranode/npl"
)

var errTooManyTraces = errors.New("the world has too many traces under way: wait for one to end")

// recording is this node's part in a trace. Only the owner or the world's publisher starts
// one, so a mark on a letter is by itself worth nothing.
type recording struct {
	world string
	// tracer is the node that the steps are for.
	tracer string
	began  time.Time
	more   chan struct{}

	mu          sync.Mutex
	steps       []step
	hops, noted int
}

func (s *Service) record(id uint64, world, tracer string) (_ *recording, end func(), _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := 0
	for _, other := range s.traces {
		if other.world == world {
			others++
		}
	}
	if others >= maxTraces || s.traces[id] != nil {
		return nil, nil, errTooManyTraces
	}
	r := &recording{world: world, tracer: tracer, began: time.Now(), more: make(chan struct{}, 1)}
	s.traces[id] = r
	return r, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.traces, id)
	}, nil
}

func (s *Service) recording(t *npl.Trace) *recording {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.traces[t.ID]
}

// note reports whether there was room for a step.
func (r *recording) note(s step) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.Kind != "" {
		r.hops++
	}
	room := r.noted < maxSteps && (s.Kind == "" || r.hops <= maxHops)
	if !room && (s.Kind == "" || r.hops > maxHops+1) {
		return false
	} else if !room {
		s = step{Hop: s.Parent, Cut: true}
	}
	r.steps, r.noted = append(r.steps, s), r.noted+1
	pause.Nudge(r.more)
	return room
}

func (r *recording) take() (steps []step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	steps, r.steps = r.steps, nil
	return steps
}

// Follows is npl.Observer's. For another node's trace, only that world's hosted groups do.
func (p *Probe) Follows(t *npl.Trace, from npl.Sender) bool {
	r := p.service.recording(t)
	if r == nil || r.tracer != p.service.self && (p.world.id != r.world || p.group == npl.PlayerGroup) {
		return false
	}
	return from.Node == r.tracer || from.Hosted && from.Namespace == r.world
}

// Branch is npl.Observer's. The mark goes only to the tracer and to the world's hosts.
func (p *Probe) Branch(parent *npl.Trace, next npl.Hop) *npl.Trace {
	s, r := p.service, p.service.recording(parent)
	if r == nil {
		return nil
	}
	to := next.Group
	if to.Namespace == "" {
		to = npl.Endpoint{Node: s.self, Namespace: p.world.id, Group: p.group}
	}
	to.Node = s.nodeOf(to)
	t := &npl.Trace{ID: parent.ID, Hop: rand.Uint64()}
	if to.Node != r.tracer {
		host := s.nodeOf(npl.Endpoint{Namespace: to.Namespace, Group: to.Group})
		key, _ := s.cfg.Key(r.world)
		t.Withheld = to.Namespace != r.world || host == "" || to.Node != host || r.tracer == s.self && key == nil
	}
	if !r.note(step{Hop: t.Hop, Parent: parent.Hop, At: time.Since(r.began), Kind: next.Kind, From: next.From,
		To: clip(next.To, maxName), World: to.Namespace, Node: to.Node, Group: to.Group}) {
		return nil
	}
	return t
}

// Settle is npl.Observer's.
func (p *Probe) Settle(t *npl.Trace, what npl.Outcome) {
	r := p.service.recording(t)
	if r == nil {
		return
	}
	s := step{Hop: t.Hop, Took: what.Took, Instructions: what.Instructions, Failure: what.Failure, Cause: clip(what.Cause, maxText)}
	if s.Ran = !what.Began.IsZero(); s.Ran {
		s.At = what.Began.Sub(r.began)
	}
	r.note(s)
}

// serveTrace says that this node has joined, and then reports until the tracer hangs up.
func (s *Service) serveTrace(ctx context.Context, stream network.Stream, w *world, tracer string, id uint64) error {
	r, end, err := s.record(id, w.id, tracer)
	if err != nil {
		return err
	}
	defer end()
	ctx, cancel := context.WithCancel(ctx)
	var listening sync.WaitGroup
	defer listening.Wait()
	defer func() { _ = stream.Reset() }()
	listening.Go(func() {
		defer cancel()
		_, _ = io.CopyN(io.Discard, stream, 1) // a tracer says no more
	})
	for writeFrame(stream, answer{Steps: r.take()}) == nil {
		select {
		case <-r.more:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}
