package ledger

import (
	"errors"
	"io"
	"sort"
)

// compactIfDue is called with mu held.
func (l *Ledger) compactIfDue() {
	log := l.log
	if l.compacting || l.closed || log.size <= max(2*l.census.total+l.slack, l.compactAfter) {
		return
	}
	l.compacting = true
	v, from := log.hold(), log.size
	if i := log.stepAt(log.size - l.slack/catchUpShare); i < len(log.steps) {
		from = log.steps[i].offset
	}
	l.workers.Go(func() {
		err := l.compact(log, v, from)
		l.release(log)
		l.mu.Lock()
		l.compacting = false
		if err != nil && l.log == log {
			l.compactAfter = v.size + max(l.slack, v.size/4)
		}
		damaged := errors.Is(err, ErrDamaged) && l.log == log
		if damaged {
			l.damage = err
		}
		l.compactIfDue()
		l.mu.Unlock()
		if damaged {
			l.changed()
		}
	})
}

// stepAt finds the first step at or after an offset.
func (log *logFile) stepAt(offset int64) int {
	return sort.Search(len(log.steps), func(i int) bool { return log.steps[i].offset >= offset })
}

// compact writes a new log: the state of a view, and the batches from an offset on. The
// writer waits only while those that came meanwhile are copied.
func (l *Ledger) compact(log *logFile, v view, from int64) error {
	state, records, err := v.state()
	if err != nil {
		return err
	}
	d, err := l.draftOf(preface{lineage: state}, records)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := d.sync(); err != nil {
		return err
	}
	// Close waits for this, or a node that is often restarted would never compact.
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	if l.log != log {
		return nil
	}
	var steps []step
	for _, s := range log.steps[log.stepAt(from):] {
		steps = append(steps, step{s.parent, s.offset - from + d.size})
	}
	if err := log.copyFrames(d, from); err != nil {
		return err
	}
	return l.install(d, log.mark, steps, func() {})
}

// copyFrames checks and copies those from an offset to the end.
func (v view) copyFrames(to io.Writer, from int64) error {
	for r := v.frames(from); r.offset < v.size; {
		f, err := r.next()
		if err != nil {
			return cannotRead(v.path, cutShort(err))
		}
		if _, err := to.Write(f); err != nil {
			return err
		}
	}
	return nil
}
