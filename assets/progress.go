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
	mu     sync.Mutex
	now    Progress
	report func(Progress)
	// done is for those who look, while report may be at work.
	done atomic.Int64
}

// newMeter reports at once, so that the total is known before anything arrives.
func newMeter(total int64, report func(Progress)) *meter {
	m := &meter{now: Progress{Total: total}, report: report}
	m.add(0)
	return m
}

func (m *meter) add(n int64) {
	if m.done.Add(n); m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now.Done = min(m.now.Done+n, m.now.Total) // a file may grow while it is read
	m.report(m.now)
}
