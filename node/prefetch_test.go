package node

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"paranode/assets"
)

// Prefetched reports whether a session has fetched a world ahead, and is fetching none.
func Prefetched(s *Session) bool {
	return s.prefetcher.fetched.Load() > 0 && s.prefetcher.running.Load() == 0
}

func TestAPrefetchTakesTheSmallestAssetsThatFit(t *testing.T) {
	chosen, bytes := smallAssets([]assets.Entry{
		{Path: "film.glb", Size: prefetchAssets - 5}, {Path: "main.npl", Size: 100}, {Path: "a.png", Size: 4}, {Path: "b.png", Size: 6},
	})
	if len(chosen) != 2 || !chosen["a.png"] || !chosen["b.png"] || bytes != 110 {
		t.Errorf("chose %v, in %d bytes", chosen, bytes)
	}
}

func TestAnAllowanceGivesABurstAndThenOneEachInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var a allowance
		for _, step := range []struct {
			wait time.Duration
			want int
		}{{0, 8}, {4 * time.Second, 0}, {time.Second, 1}, {time.Hour, 8}} {
			time.Sleep(step.wait)
			taken := 0
			for a.take(prefetchBurst, prefetchInterval) {
				taken++
			}
			if taken != step.want {
				t.Errorf("%d after %v, want %d", taken, step.wait, step.want)
			}
		}
	})
}

func TestAWorldFullOfPortalsStartsOnlyAFewPrefetches(t *testing.T) {
	n, err := New(t.Context(), Config{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	defer n.Close()
	s, near, began := n.newSession(PlayOptions{}), make([]string, 100), time.Now()
	defer s.Close()
	for i := range near {
		near[i] = fmt.Sprint("k", i)
	}
	s.prefetcher.running.Store(maxPrefetches)
	if s.prefetch(near); len(s.prefetcher.recent) > 0 {
		t.Errorf("%d started while there was no room", len(s.prefetcher.recent))
	}
	s.prefetcher.running.Store(0)
	for range near {
		s.prefetch(near)
		s.work.Wait()
	}
	if got := len(s.prefetcher.recent); got < prefetchBurst || got > prefetchBurst+int(time.Since(began)/prefetchInterval) {
		t.Errorf("%d started", got)
	}
}

func TestAJourneyMirrorsOnlySoMuch(t *testing.T) {
	var m mirrored
	if m.admit("large", maxMirrorBytes+1) {
		t.Error("a large world is mirrored")
	}
	for range 2 {
		for i := range 9 {
			if got := m.admit(fmt.Sprint(i), maxMirrorBytes); got != (i < 4) {
				t.Errorf("world %d: %v", i, got)
			}
		}
	}
}
