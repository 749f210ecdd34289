package runner

import (
	"context"
	"time"
)

// HandOver is Stop for a group that another node is about to take over.
func (r *Runner) HandOver() {
	r.handing.Store(true)
	r.Stop()
}

// Stop ends the group between two slices, and waits for that. A group with a Journal
// appends a last checkpoint, unless its slice had to be interrupted.
func (r *Runner) Stop() {
	r.stopOnce.Do(func() {
		grace := stopGrace
		if r.kept {
			grace = keptGrace
		}
		r.watchdog = time.AfterFunc(grace, r.interrupt)
		close(r.stopping)
	})
	<-r.stopped
	r.watchdog.Stop()
}

func (r *Runner) isStopping() bool {
	select {
	case <-r.stopping:
		return true
	default:
		return false
	}
}

// close frees the group and all that it was given.
func (r *Runner) close() {
	if r.detach != nil {
		r.detach()
	}
	switch {
	case r.journal != nil && r.settle():
		r.box.Suspend(r.group)
		r.checkpoint()
	case r.kept:
		r.box.Desert()
	}
	r.interrupt()
	if r.stage != nil {
		if r.handing.Load() {
			r.stage.Member().HandOver()
		}
		r.stage.Close()
	}
	if !r.kept {
		r.group.Abandon()
		ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
		defer cancel()
		r.box.Close(ctx, r.group)
	}
	r.meter.Close(r.group.Work())
	r.group.Close()
	r.alarm.stop()
	close(r.stopped)
}

// settle takes no more mail but answers, and gives asks and letters a moment to end. It
// says whether the group is whole, with no slice interrupted.
func (r *Runner) settle() bool {
	for began := r.now(); r.ctx.Err() == nil; {
		r.box.DrainAnswers(r.door)
		var wake time.Duration
		if r.group.Asking() {
			wake = r.round()
		} else {
			r.box.Flush()
			wake = r.keep()
		}
		deadline := began + letterGrace
		if r.group.Asking() {
			deadline = began + askGrace
		} else if r.box.Quiet() {
			break
		}
		if r.now() >= deadline {
			break
		}
		r.alarm.ringBy(min(wake, deadline), r.now())
		<-r.box.Woken()
	}
	return r.watchdog.Stop() && r.ctx.Err() == nil
}
