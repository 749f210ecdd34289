package insight

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"sync"
	"time"

	"paranode/npl"
)

// firstHop numbers the traced message. The rest have random numbers.
const firstHop = 1

// batch is some steps of one node's, whose clock started at zero.
type batch struct {
	node  string
	zero  time.Time
	steps []step
}

// Trace delivers a message, and shows each hop that follows from it whenever that changes,
// after its parent. It returns when they have gone quiet, or at a limit.
func (s *Service) Trace(ctx context.Context, r DeliverRequest, show func(Hop)) error {
	p, err := s.wrap(ctx, r)
	if err != nil {
		return err
	}
	p.Trace, p.Hop = rand.Uint64()|1, firstHop
	here, end, err := s.record(p.Trace, p.world.id, s.self)
	if err != nil {
		return err
	}
	defer end()
	var work sync.WaitGroup
	defer work.Wait()
	tracing, cancel := context.WithCancel(ctx)
	defer cancel()

	batches := make(chan batch)
	t := newTree(s.self, p.world.id, s.enrol(tracing, &work, p, batches))
	t.plant(p.to, p.Path, p.Wait)
	type outcome struct {
		reply json.RawMessage
		Delivery
	}
	delivered := make(chan outcome, 1)
	work.Go(func() {
		reply, d := s.send(tracing, p)
		delivered <- outcome{reply, d}
	})
	limit := time.After(traceTime)
	for over := false; !over; {
		t.showChanges(show)
		var quiet <-chan time.Time
		if t.settled() {
			quiet = time.After(quietTime)
		}
		select {
		case <-here.more:
			t.grow(batch{s.self, here.began, here.take()})
		case b := <-batches:
			t.grow(b)
		case o := <-delivered:
			t.conclude(o.reply, o.Delivery)
		case <-quiet:
			over = true
		case <-limit:
			over = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	t.fell()
	t.showChanges(show)
	return nil
}

// enrol has the world's other hosts join a trace, and gives those that have in time.
func (s *Service) enrol(ctx context.Context, work *sync.WaitGroup, p parcel, batches chan<- batch) map[string]bool {
	hosts := s.otherHosts(p.world, p.layout)
	joined := make(chan string, len(hosts))
	for _, node := range hosts {
		work.Go(func() {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			c, err := s.call(ctx, p.world, node, request{Purpose: forTrace, Trace: p.Trace})
			if err == nil {
				_, err = c.next()
			}
			if err != nil {
				joined <- ""
				return
			}
			zero := c.sent.Add(time.Since(c.sent) / 2)
			joined <- node
			c.forward(zero, batches)
		})
	}
	enrolled := map[string]bool{}
	late := time.After(enrolTime)
	for range hosts {
		select {
		case node := <-joined:
			enrolled[node] = node != ""
		case <-late:
			return enrolled
		}
	}
	return enrolled
}

// forward passes on a host's steps, up to the most that it may have.
func (c *call) forward(zero time.Time, batches chan<- batch) {
	for left := maxSteps + 1; left > 0; {
		a, err := c.next()
		if err != nil {
			return
		}
		select {
		case batches <- batch{c.node, zero, first(a.Steps, left)}:
			left -= max(len(a.Steps), 1)
		case <-c.ctx.Done():
			return
		}
	}
}

func isAnswer(kind npl.HopKind) bool { return kind == npl.ReplyHop || kind == npl.RefusalHop }
