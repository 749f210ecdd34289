package node

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"paranode/node/internal/stage"
)

// attendant runs a session's commands on a goroutine of its own, so that neither the
// window nor the world waits for the other. It also watches who comes and goes, and
// which world the player is in.
type attendant struct {
	wake chan struct{}

	mu      sync.Mutex
	waiting []order
	dropped int
	ended   bool

	// The rest belongs to its goroutine.
	underway []order
	// world is only compared, since it may have stopped.
	world   *stage.Stage
	entered time.Time
	rounds  int
	arrived bool
}

// order is one command.
type order struct {
	line string
	done chan struct{}
	// finished is nil once only the arrival in another world is awaited.
	finished until
}

func (t *talk) enqueue(line string) <-chan struct{} {
	a, o := &t.attendant, order{line: line, done: make(chan struct{})}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ended || len(a.waiting) >= maxCommands {
		a.dropped++ // told later, since the caller may be Show itself
		close(o.done)
		return o.done
	}
	a.waiting = append(a.waiting, o)
	select {
	case a.wake <- struct{}{}:
	default:
	}
	return o.done
}

func (a *attendant) next() (o order, found bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if found = a.arrived && len(a.waiting) > 0 && len(a.underway) < maxCommands; found {
		o = a.waiting[0]
		a.waiting = slices.Delete(a.waiting, 0, 1)
	}
	return o, found
}

func (a *attendant) takeDropped() (count int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	count, a.dropped = a.dropped, 0
	return count
}

func (a *attendant) end() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, o := range slices.Concat(a.underway, a.waiting) {
		close(o.done)
	}
	a.ended, a.underway, a.waiting = true, nil, nil
}

func (s *Session) attend() {
	a := &s.talk.attendant
	defer a.end()
	if s.talk.Show == nil { // there is nothing to do until the first command
		select {
		case <-s.Done():
		case <-a.wake:
		}
	}
	rounds := time.NewTicker(attendTime)
	defer rounds.Stop()
	for {
		select {
		case <-s.Done():
			return
		case <-a.wake:
		case <-rounds.C:
			if l := s.here(); l != nil && l.running() {
				s.do(s.attendStage)
			}
		}
		if count := a.takeDropped(); count > 0 {
			s.talk.show(ErrorLine, fmt.Sprintf("%d commands were dropped: %d were waiting already", count, maxCommands))
		}
		for o, found := a.next(); found; o, found = a.next() {
			var err error
			if o.finished, err = s.obey(o.line); err != nil {
				s.talk.show(ErrorLine, err.Error())
			}
			if err == nil && o.finished != nil {
				a.underway = append(a.underway, o)
			} else {
				close(o.done)
			}
		}
	}
}

// attendStage runs on the world's goroutine, while the attendant's waits.
func (s *Session) attendStage(st *stage.Stage) {
	t, a, now := &s.talk, &s.talk.attendant, time.Now()
	if st != a.world {
		a.world, a.entered, a.rounds, a.arrived = st, now, 0, false
		t.mu.Lock()
		t.door = door{departed: t.door.departed}
		t.mu.Unlock()
		for i := range a.underway {
			a.underway[i].finished = nil
		}
	}
	if !a.arrived {
		if a.rounds++; !st.Settled() {
			a.rounds = 0
		}
		if a.arrived = a.rounds >= arrivalRounds || now.Sub(a.entered) >= arrivalPatience; !a.arrived {
			return
		}
		if t.Describe {
			s.describe(st)
		}
	}
	others := t.others(st)
	t.mu.Lock()
	t.deliver(t.door.update(now, others, t.ignores)...)
	t.mu.Unlock()
	a.underway = slices.DeleteFunc(a.underway, func(o order) bool {
		over := o.finished == nil || o.finished(st)
		if over {
			close(o.done)
		}
		return over
	})
}

// afterRounds finishes a little later.
func afterRounds(rounds int) until {
	return func(*stage.Stage) bool {
		rounds--
		return rounds <= 0
	}
}
