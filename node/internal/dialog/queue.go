package dialog

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"paranode/node/internal/stage"
)

// attendant runs the commands on a goroutine of its own, so that neither the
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
	lua     luaState
}

// order is one command.
type order struct {
	line     string
	done     chan struct{}
	finished until
}

// Command queues a line. The channel is closed when the command has finished.
func (d *Dialog) Command(line string) <-chan struct{} {
	a, o := &d.attendant, order{line: line, done: make(chan struct{})}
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

// Attend runs the commands until the journey is done.
func (d *Dialog) Attend() {
	a := &d.attendant
	defer a.end()
	if d.cfg.Show == nil { // there is nothing to do until the first command
		select {
		case <-d.journey.Done():
		case <-a.wake:
		}
	}
	rounds := time.NewTicker(attendTime)
	defer rounds.Stop()
	for {
		select {
		case <-d.journey.Done():
			return
		case <-a.wake:
			if a.arrived { // a command must not start in a world that has yet to be described
				d.journey.Do(func(st *stage.Stage) { d.follow(st) })
			}
		case <-rounds.C:
			if d.journey.Running() {
				d.journey.Do(d.attendStage)
			}
		}
		if count := a.takeDropped(); count > 0 {
			d.show(ErrorLine, fmt.Sprintf("%d commands were dropped: %d were waiting already", count, maxCommands))
		}
		for o, found := a.next(); found; o, found = a.next() {
			var err error
			if o.finished, err = d.obey(o.line); err != nil {
				d.show(ErrorLine, err.Error())
			}
			if err == nil && o.finished != nil {
				a.underway = append(a.underway, o)
			} else {
				close(o.done)
			}
		}
	}
}

// follow notices a change of world, and reports whether the player is in this one. Like
// attendStage it runs on the world's goroutine, while the attendant's waits.
func (d *Dialog) follow(st *stage.Stage) bool {
	a := &d.attendant
	if !st.Present() {
		a.world, a.arrived = nil, false
	} else if st != a.world {
		a.world, a.entered, a.rounds, a.arrived = st, time.Now(), 0, false
		d.mu.Lock()
		d.door = door{departed: d.door.departed}
		d.mu.Unlock()
		for i := range a.underway { // what they awaited was of the last world
			a.underway[i].finished = d.answered()
		}
	}
	return st.Present()
}

func (d *Dialog) attendStage(st *stage.Stage) {
	if !d.follow(st) {
		return
	}
	a, now := &d.attendant, time.Now()
	if !a.arrived {
		if a.rounds++; !st.Settled() {
			a.rounds = 0
		}
		if a.arrived = a.rounds >= arrivalRounds || now.Sub(a.entered) >= arrivalPatience; !a.arrived {
			return
		}
		if d.cfg.Describe {
			d.describe(st)
		}
	}
	others := d.others(st)
	d.mu.Lock()
	d.deliver(d.door.update(now, others, d.ignores)...)
	d.mu.Unlock()
	a.underway = slices.DeleteFunc(a.underway, func(o order) bool {
		over := o.finished(st)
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
