package ledger

import (
	"errors"
	"os"
	"sync/atomic"
)

// logFile is an open log. Its fields change with both the ledger's turn and its mutex held.
type logFile struct {
	view
	number uint64
	// mark is the state at its end, to which steps lead.
	mark  Mark
	steps []step
	// outdated says that another log has taken its place.
	outdated bool
	users    atomic.Int32
}

func (f folder) openLog(number uint64, visit func(changes) error) (*logFile, survey, error) {
	v, err := f.view(logName(number), os.O_RDWR)
	if err != nil {
		return nil, survey{}, err
	}
	ragged := v
	ragged.ragged = true
	s, err := ragged.scan(visit)
	if err != nil {
		return nil, survey{}, errors.Join(err, v.file.Close())
	}
	v.size = s.whole
	return &logFile{view: v, number: number, mark: s.mark, steps: s.steps}, s, nil
}

// find gives the offset of the batches that follow a state.
func (log *logFile) find(from Mark) (offset int64, found bool) {
	if from == log.mark {
		return log.size, true
	}
	behind := log.mark.Index - from.Index
	if from.Origin != log.mark.Origin || from.Index >= log.mark.Index || behind > uint64(len(log.steps)) {
		return 0, false
	}
	step := log.steps[len(log.steps)-int(behind)]
	return step.offset, step.parent == from.Sum
}

// write puts entries on the disk after the log's end, or leaves it as it was.
func (log *logFile) write(entries []entry) (err error) {
	end := log.size
	var group []byte
	put := func(data []byte) {
		if err == nil && len(data) > 0 {
			_, err = log.file.WriteAt(data, end)
			end += int64(len(data))
		}
	}
	for _, e := range entries {
		if len(group)+len(e.frame) <= chunkBytes {
			group = append(group, e.frame...)
			continue
		}
		put(group)
		put(e.frame)
		group = group[:0]
	}
	put(group)
	return log.settle(end, err)
}

// settle makes the log durable up to end, unless writing it has failed.
func (log *logFile) settle(end int64, err error) error {
	if err == nil {
		err = log.file.Sync()
	}
	if err != nil {
		// All is written again: after a failed sync, the system may think it clean.
		_ = log.file.Truncate(log.size)
		return err
	}
	_, _ = log.file.WriteAt(seal(end), sealOffset) // true whenever it reaches the disk, if ever
	return nil
}

// extend notes entries that have been written.
func (log *logFile) extend(entries []entry) {
	for _, e := range entries {
		log.steps = addStep(log.steps, step{e.parent, log.size})
		log.mark = e.mark
		log.size += int64(len(e.frame))
	}
}

// hold keeps the log open, until release. It is called with the mutex held.
func (log *logFile) hold() view {
	log.users.Add(1)
	return log.view
}

func (l *Ledger) release(log *logFile) {
	if log.users.Add(-1) > 0 {
		return
	}
	_ = log.file.Close() // all of it is on the disk
	if log.outdated {
		_ = l.disk.remove(log.path) // or else Open does
	}
}
