package cputime

import (
	"runtime"
	"testing"
	"time"
)

func TestWorkCountsAndNoFasterThanTheCoresAllow(t *testing.T) {
	const work = 100 * time.Millisecond
	began, before := time.Now(), Used()
	for Used()-before < work {
		if time.Since(began) > time.Minute {
			t.Fatalf("a minute's work counts as %v", Used()-before)
		}
	}
	if took := time.Since(began); 2*took*time.Duration(runtime.NumCPU()) < work {
		t.Errorf("%v counts as %v", took, work)
	}
}
