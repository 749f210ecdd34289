package runner

import (
	"time"

	"paranode/world"
)

func (r *Runner) now() time.Duration { return time.Since(r.start) }

// live is the group's goroutine, from its joining the world until it is to stop.
func (r *Runner) live(cfg *Config) error {
	if !r.join() {
		return nil
	}
	if cfg.Journal != nil {
		err := r.restore(cfg.Saved)
		if cfg.Saved = nil; err != nil {
			return err
		}
	}
	if cfg.Main != "" {
		if err := r.group.Start(cfg.Main, cfg.Reason); err != nil {
			return err
		}
	}
	if r.journal = cfg.Journal; r.journal != nil {
		r.box.Keep(cfg.Durable)
	}
	if cfg.Started != nil {
		cfg.Started()
	}
	r.nextTick = r.now()
	// Mail waits for the first round, so that the main neuron runs before it.
	for r.wait(r.round(), r.reloads) {
		r.box.Drain(r.door)
	}
	return nil
}

// join waits for the hosts, so that the main neuron finds the world as it is. It
// says whether to go on.
func (r *Runner) join() bool {
	for {
		now := r.now()
		if r.stage.Sync(now); r.stage.Member().Ready() || r.offline || now >= joinPatience {
			return true
		}
		if !r.wait(now+world.Tick, nil) {
			return false
		}
	}
}

// round runs a slice, and a tick and a checkpoint if they are due. It returns when the
// next is wanted.
func (r *Runner) round() (wake time.Duration) {
	now := r.now()
	r.group.Slice(now)
	r.box.Flush()
	r.meter.Round(now, r.group.Work(), r.players)
	ticking := r.player || r.stage.Used() || r.stage.Member().Linked() || r.stage.Bridged()
	if now >= r.nextTick {
		if r.nextTick = max(r.nextTick, now-maxLateTicks*world.Tick); ticking {
			r.tick(r.nextTick)
		}
		r.nextTick += world.Tick
	}
	wake = now + idleSlice
	if r.journal != nil {
		wake = min(wake, r.keep())
	}
	if at, wanted := r.group.Next(); wanted {
		wake = min(wake, at)
	}
	if ticking {
		wake = min(wake, r.nextTick)
	}
	return wake
}

// wait returns at a time, or sooner, as with mail or an errand, and says whether to go on.
func (r *Runner) wait(until time.Duration, reloads <-chan func()) bool {
	if r.isStopping() {
		return false
	}
	select {
	case errand := <-r.errands:
		errand()
		return true
	case reload := <-reloads:
		reload()
		return true
	default:
	}
	now := r.now()
	if until <= now {
		return true
	}
	r.alarm.ringBy(until, now)
	select {
	case <-r.stopping:
		return false
	case errand := <-r.errands:
		errand()
	case reload := <-reloads:
		reload()
	case <-r.box.Woken():
	}
	return true
}

func (r *Runner) tick(at time.Duration) {
	r.mu.Lock()
	input := r.input.Take()
	r.mu.Unlock()
	if r.overseer != nil {
		r.stage.Tick(at, r.overseer.Before(r.stage, input))
		r.snapshot.Store(r.overseer.After(r.stage.Snapshot()))
		return
	}
	r.stage.Tick(at, input)
	if r.player {
		r.snapshot.Store(r.stage.Snapshot())
	}
}
