package ledger

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// enqueue makes an entry the head. It is called with mu held.
func (l *Ledger) enqueue(e entry) {
	l.head.advance(e)
	_ = l.census.apply(e.changes)
	l.waiting = append(l.waiting, e)
	l.backlog += int64(len(e.frame))
	l.queued++
	if !l.writing {
		l.writing = true
		l.workers.Go(l.writeWaiting)
	}
}

func (l *Ledger) writeWaiting() {
	for {
		err := l.inTurn(l.flush)
		l.mu.Lock()
		l.writing = len(l.waiting) > 0 && !l.closed
		again := l.writing
		l.mu.Unlock()
		if !again {
			return
		}
		if err != nil {
			select {
			case <-time.After(retryInterval):
			case <-l.hurry:
			case <-l.done:
			}
		}
	}
}

// inTurn calls change, which may then change the folder, unless the ledger is closed.
func (l *Ledger) inTurn(change func() error) error {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	if l.isClosed() {
		return ErrClosed
	}
	return change()
}

func (l *Ledger) isClosed() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// flush writes all that waits, with one sync.
func (l *Ledger) flush() error {
	l.mu.Lock()
	entries := l.waiting
	l.mu.Unlock()
	if len(entries) == 0 {
		return nil
	}
	err := l.removeStray()
	if err == nil && l.log == nil {
		err = l.startLog()
	}
	if err == nil {
		err = cannotSave(l.dir, l.log.write(entries))
	}

	l.mu.Lock()
	changed := err == nil || fmt.Sprint(err) != fmt.Sprint(l.failure)
	if l.failure = err; err == nil {
		before := l.log.size
		l.log.extend(entries)
		l.backlog -= l.log.size - before
		l.written += uint64(len(entries))
		l.waiting = slices.Clone(l.waiting[len(entries):])
		l.compactIfDue()
	}
	l.announce()
	l.mu.Unlock()
	if changed {
		l.changed()
	}
	return err
}

func (l *Ledger) announce() {
	close(l.news)
	l.news = make(chan struct{})
}

func (l *Ledger) changed() {
	if l.options.Changed != nil {
		l.options.Changed()
	}
}

func (l *Ledger) startLog() error {
	d, err := l.draftOf(preface{}, Records{}.source)
	if err != nil {
		return err
	}
	defer d.discard()
	return l.install(d, Mark{}, nil, func() {})
}

func (f folder) draftOf(p preface, records source) (*draft, error) {
	d, err := f.newDraft()
	if err != nil {
		return nil, err
	}
	if err := writeSnapshot(d, p, records); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

// install makes a draft the log, and calls also as it does so, with mu held.
func (l *Ledger) install(d *draft, mark Mark, steps []step, also func()) error {
	if err := l.removeStray(); err != nil {
		return err
	}
	old, log := l.log, &logFile{number: 1, mark: mark, steps: steps}
	if old != nil {
		log.number = old.number + 1
	}
	name := logName(log.number)
	err := d.commit(name)
	if err == nil {
		log.view, err = l.view(name, os.O_RDWR)
	}
	if err != nil {
		l.stray = l.path(name)
		_ = l.removeStray() // or else before the next write
		return err
	}
	l.mu.Lock()
	log.hold()
	l.log, l.compactAfter, l.damage = log, 0, nil
	also()
	l.mu.Unlock()
	if old != nil {
		old.outdated = true
		l.release(old)
	}
	return nil
}

func (l *Ledger) removeStray() error {
	if l.stray == "" {
		return nil
	}
	err := ignoreAbsence(l.disk.remove(l.stray))
	if err == nil {
		err = l.disk.syncDir(l.dir)
	}
	if err == nil {
		l.stray = ""
	}
	return cannotSave(l.dir, err)
}

// replace makes a draft, which holds a snapshot, the head and the log.
func (l *Ledger) replace(d *draft, head lineage, census *census) error {
	err := l.install(d, head.mark, nil, func() {
		l.head, l.census, l.run = head, census, 0
		l.waiting, l.backlog, l.written, l.failure = nil, 0, l.queued, nil
		l.announce()
	})
	if err == nil {
		l.changed()
	}
	return err
}
