package live

import (
	"math"
	"slices"

	"paranode/assets/vrml/internal/graph"
)

// timer is the state of a TimeSensor.
type timer struct {
	node                         *graph.Node
	awake, active, paused, ended bool
	// began is the start of its first cycle, moved on by any pauses.
	began, pausedAt float64
	cycles          float64
}

func (r *Run) wake(n *graph.Node) {
	if t := r.timers[n]; !t.awake {
		t.awake, r.awake = true, append(r.awake, t)
	}
}

// accepts is false for the events that a running TimeSensor ignores.
func (t *timer) accepts(field string, v graph.Value, now float64) bool {
	start, stop := t.node.Number("startTime"), t.node.Number("stopTime")
	switch {
	case !t.active:
	case field == "startTime" && stop > start && stop <= now:
		t.active = false // stopped and started at once, which is how files restart one
	case field == "startTime" || field == "cycleInterval":
		return false
	case field == "stopTime":
		return v.Numbers[0] > start
	}
	return true
}

// runTimers also runs those that wake meanwhile, each once. It leaves half a burst
// for the last one's events, and those that it does not get to go first next time.
func (r *Run) runTimers() {
	ran := 0
	for enough := r.work + burstWork/2; ran < len(r.awake) && r.work < enough; ran++ {
		t := r.awake[ran]
		t.ended = !r.runTimer(t)
	}
	kept := slices.DeleteFunc(r.awake[:ran], func(t *timer) bool {
		// One that an event has started again since it ran has not ended.
		t.awake = !t.ended || !t.paused && t.due(r.now)
		return !t.awake
	})
	if ran < len(r.awake) {
		kept = slices.Concat(r.awake[ran:], kept)
	}
	r.awake = kept
}

func (t *timer) stop() float64 { return t.ending("stopTime", "startTime") }

func (t *timer) resumption() float64 { return t.ending("resumeTime", "pauseTime") }

// ending is a time that counts only if it is after another, and is otherwise never.
func (t *timer) ending(end, start string) float64 {
	if time := t.node.Number(end); time > t.node.Number(start) {
		return time
	}
	return math.Inf(1)
}

// due reports whether an idle timer has any time left to run after a moment.
func (t *timer) due(after float64) bool {
	n := t.node
	start, interval, end := n.Number("startTime"), n.Number("cycleInterval"), t.stop()
	if !n.Bool("loop") {
		end = min(end, start+interval)
	}
	return n.Bool("enabled") && interval >= instant && end > after+instant && start < after+farFuture
}

// runTimer reports whether it is to stay awake.
func (r *Run) runTimer(t *timer) bool {
	r.work += eventWork
	n := t.node
	start, interval := n.Number("startTime"), n.Number("cycleInterval")
	switch {
	case t.active && !n.Bool("enabled"):
		t.active, t.paused = false, false
		r.emit(n, "isActive", truth(false))
		return false
	case t.active:
	case !t.due(r.before):
		return false
	case start > r.now+instant:
		return true
	default:
		if t.active, t.began = true, start; start < epoch && n.Bool("loop") {
			// It has been going for ever, so it may as well be at a cycle's start now.
			t.began = epoch - math.Mod(interval-math.Mod(start, interval), interval)
		}
		if t.cycles = 0; n.Bool("loop") {
			t.cycles = t.cyclesAt(r.now)
		}
		r.emit(n, "isActive", truth(true))
		r.emit(n, "cycleTime", number(r.now))
	}
	if r.pause(t) {
		return min(t.stop(), t.resumption()) < r.now+farFuture
	}
	return r.advance(t)
}

func (t *timer) cyclesAt(time float64) float64 {
	return max(0, math.Floor((time-t.began+instant)/t.node.Number("cycleInterval")))
}

// pause reports whether it is paused, with its stopTime yet to come.
func (r *Run) pause(t *timer) bool {
	pause := t.node.Number("pauseTime")
	paused := pause > 0 && pause <= r.now && r.now < min(t.stop(), t.resumption())
	if paused == t.paused {
		return paused
	}
	if t.paused = paused; paused {
		t.pausedAt = r.now
	} else {
		t.began += r.now - t.pausedAt
	}
	r.emit(t.node, "isPaused", truth(paused))
	return paused
}

// advance reports whether it goes on.
func (r *Run) advance(t *timer) bool {
	n, end := t.node, t.stop()
	interval := n.Number("cycleInterval")
	if !n.Bool("loop") {
		end = min(end, t.began+float64((t.cycles+1)*interval))
	}
	ends, time := r.now+instant >= end, min(r.now, end)
	cycles := t.cyclesAt(time)
	into := max(0, time-t.began-float64(cycles*interval))
	fraction := into / interval
	if cycles > 0 && into < instant {
		fraction = 1
	}
	if cycles > t.cycles && !ends {
		r.emit(n, "cycleTime", number(r.now))
	}
	t.cycles = cycles
	r.emit(n, "fraction_changed", number(fraction))
	r.emit(n, "time", number(r.now))
	r.emit(n, "elapsedTime", number(time-t.began))
	if ends {
		t.active = false
		r.emit(n, "isActive", truth(false))
	}
	return !ends
}
