package assets

import (
	"sync"
	"sync/atomic"
)

// Progress counts the bytes of file content in an import or a fetch. A callback
// that takes it may be nil, is never called concurrently, and should be quick.
type Progress struct{ Done, Total int64 }

// meter feeds a Progress callback.
type meter struct {
	total int64
	done  atomic.Int64
	// mu is held while report is at work.
	mu     sync.Mutex
	report func(Progress)
}

// newMeter reports at once, so that the total is known before anything arrives.
func newMeter(total int64, report func(Progress)) *meter {
	m := &meter{total: total, report: report}
	m.add(0)
	return m
}

// progress stops at the total, since a file may grow between its listing and its reading.
func (m *meter) progress() Progress { return Progress{min(m.done.Load(), m.total), m.total} }

func (m *meter) add(n int64) {
	if m.done.Add(n); m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.report(m.progress())
}
