package main

import (
	"context"
	"os"
	"runtime/metrics"
	"time"
)

const (
	// A process is busy from a second in which it allocates busyBytes, until calmSeconds
	// have had less.
	busyBytes, calmSeconds = 64 << 20, 5
	// headroomBytes make a small heap's collections about a fifth as frequent.
	headroomBytes = 24 << 20
)

// headroom holds ballast, which is never used or scanned, but for which Go allows as much
// more garbage. Unlike a higher GOGC, that does not grow with the heap.
type headroom struct {
	ballast []byte
	calm    int
}

// second follows one in which so much was allocated.
func (h *headroom) second(allocated uint64) {
	if allocated < busyBytes {
		if h.calm++; h.calm >= calmSeconds {
			h.ballast = nil
		}
		return
	}
	if h.calm = 0; h.ballast == nil {
		h.ballast = make([]byte, headroomBytes)
	}
}

// relieveWhileBusy keeps a node's small heap from being collected a hundred times a
// second under a stream of messages, until ctx ends.
func relieveWhileBusy(ctx context.Context) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var h headroom
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for before := uint64(0); ; before = allocated[0].Value.Uint64() {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		metrics.Read(allocated)
		h.second(allocated[0].Value.Uint64() - before)
	}
}
