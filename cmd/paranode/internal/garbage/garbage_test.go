package garbage

import (
	"runtime"
	"testing"
	"time"
)

func TestBallastIsHeldOnlyWhileBusy(t *testing.T) {
	r, now := new(room), time.Now()
	collect := func(times int, apart time.Duration, want int) {
		t.Helper()
		for range times {
			now = now.Add(apart)
			r.collected(now)
		}
		if len(r.ballast) != want {
			t.Fatalf("after %d collections %v apart it is %d bytes, not %d", times, apart, len(r.ballast), want)
		}
	}
	collect(100, hurried, 0)
	collect(1, hurried/2, leastBallast)
	collect(100, hurried, leastBallast)
	collect(100, hurried/2, mostBallast)
	if r.passed(reading{allocated: busyBytes}) || len(r.ballast) != mostBallast {
		t.Error("a busy process lost its room")
	}
	if !r.passed(reading{allocated: 2*busyBytes - 1}) || r.ballast != nil {
		t.Error("a calm process kept its room")
	}
}

func TestOnlyASmallIdleHeapWithRoomToSpareIsTrimmed(t *testing.T) {
	for heap, want := range map[reading]bool{
		{idleBytes - 1, 1 << 20, 4 << 20}: true,
		{idleBytes, 1 << 20, 4 << 20}:     false,
		{0, 1 << 20, 1<<20 + spareBytes}:  false,
		{0, smallHeap, 2 * smallHeap}:     false,
	} {
		if got := new(room).passed(heap); got != want {
			t.Errorf("%+v: %v", heap, got)
		}
	}
}

func TestACollectionIsSignalledAndSeenInTheReading(t *testing.T) {
	collections, kept := make(chan struct{}, 1), make([]byte, 8<<20)
	signalNextCollection(collections)
	runtime.GC()
	<-collections
	if heap := read(); heap.live < int64(len(kept)) || heap.held < int64(len(kept)) || heap.allocated < heap.live {
		t.Errorf("%+v, with %d bytes kept", heap, len(kept))
	}
	runtime.KeepAlive(kept)
}
