package main

import "testing"

func TestBallastIsHeldOnlyWhileBusy(t *testing.T) {
	var h headroom
	pass := func(seconds int, allocated uint64, want int) {
		t.Helper()
		for range seconds {
			h.second(allocated)
		}
		if len(h.ballast) != want {
			t.Fatalf("after %d s of %d bytes it is %d bytes, not %d", seconds, allocated, len(h.ballast), want)
		}
	}
	pass(100, busyBytes-1, 0)
	for range 2 {
		pass(1, busyBytes, headroomBytes)
		pass(calmSeconds-1, 0, headroomBytes)
	}
	pass(1, 0, 0)
}
