// Package garbage fits the room that Go keeps for garbage to the process's load: more
// while it is busy, and none while it is idle. It is for the command alone, since a
// program that embeds a node has its own say in that.
package garbage

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Collections less than hurried apart double the ballast, from least to most.
	hurried                   = 250 * time.Millisecond
	leastBallast, mostBallast = 12 << 20, 48 << 20

	// What the process allocates in an interval says whether it is still busy, or idle.
	interval             = 10 * time.Second
	busyBytes, idleBytes = 256 << 20, 4 << 20
	// An idle process is trimmed once it holds spareBytes that it does not use, unless its
	// heap is over smallHeap, when a collection would cost more than Go's own pace does.
	spareBytes, smallHeap = 2 << 20, 32 << 20
)

// reading is the heap at the end of an interval.
type reading struct{ allocated, live, held int64 }

// room decides, and is told the time.
type room struct {
	// ballast is never used or scanned, but Go allows as much more garbage for it. Unlike
	// a higher GOGC, that does not grow with the heap.
	ballast       []byte
	lastCollected time.Time
	last          reading
}

func (r *room) collected(now time.Time) {
	if now.Sub(r.lastCollected) < hurried && len(r.ballast) < mostBallast {
		r.ballast = make([]byte, max(leastBallast, 2*len(r.ballast)))
	}
	r.lastCollected = now
}

// passed follows an interval, and says whether to give spare memory back to the system.
func (r *room) passed(now reading) (trim bool) {
	allocated := now.allocated - r.last.allocated
	if r.last = now; allocated < busyBytes && r.ballast != nil {
		r.ballast = nil
		return true
	}
	return allocated < idleBytes && now.live < smallHeap && now.held-now.live > spareBytes
}

// Tend runs until ctx ends. Setting GOGC or GOMEMLIMIT leaves out the ballast.
func Tend(ctx context.Context) {
	var collections chan struct{}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		collections = make(chan struct{}, 1)
		signalNextCollection(collections)
	}
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for r := new(room); ; {
		select {
		case <-ctx.Done():
			return
		case <-collections:
			r.collected(time.Now())
			signalNextCollection(collections)
		case <-tick.C:
			if r.passed(read()) {
				debug.FreeOSMemory()
			}
		}
	}
}

// signalNextCollection spares an idle process from waking to look.
func signalNextCollection(collections chan struct{}) {
	// With a pointer in it, the bait shares its allocation with nothing that could keep it.
	runtime.AddCleanup(new(*byte), func(c chan struct{}) { c <- struct{}{} }, collections)
}

func read() reading {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return reading{allocated: value(0), live: value(1), held: value(2) + value(3)}
}
