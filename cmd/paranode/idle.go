package main

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	trimInterval = 10 * time.Second
	// A process is idle if it allocates under idleBytes in that time. It is trimmed once
	// it holds spareBytes that it does not use, unless its heap is over smallHeap, when a
	// collection would cost more than the runtime's own pace does.
	idleBytes, spareBytes, smallHeap = 4 << 20, 2 << 20, 32 << 20
)

// trimWhileIdle gives back the room for garbage that Go keeps, which is as much again
// as what is live, until ctx ends.
func trimWhileIdle(ctx context.Context) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	tick := time.NewTicker(trimInterval)
	defer tick.Stop()
	for before := int64(0); ; before = value(0) {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		metrics.Read(samples)
		allocated, live, held := value(0), value(1), value(2)+value(3)
		if allocated-before < idleBytes && live < smallHeap && held-live > spareBytes {
			debug.FreeOSMemory()
		}
	}
}
