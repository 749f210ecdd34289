package cache

import "testing"

// asker counts how often the cache has to build.
type asker struct {
	Cache[string, string]
	builds int
}

const limit = 10

func (a *asker) get(key string, cost int) bool {
	value, ok := a.Get(key, cost, limit, func() string { a.builds++; return key })
	return ok && value == key
}

func TestEntryStaysUntilItHasBeenIdleForLong(t *testing.T) {
	var a asker
	for _, step := range []struct{ wait, builds int }{{0, 1}, {idleFrames, 1}, {idleFrames + 1, 2}} {
		for range step.wait {
			a.EndFrame()
		}
		if !a.get("a", 1) || a.builds != step.builds {
			t.Fatalf("after %d frames: %d builds, want %d", step.wait, a.builds, step.builds)
		}
	}
}

func TestFrameOverItsLimitIsRefusedEvenWhatIsHeld(t *testing.T) {
	var a asker
	a.get("held", 6)
	a.EndFrame()
	if got := [3]bool{a.get("new", 6), a.get("new", 6), a.get("held", 6)}; got != [3]bool{true, true, false} {
		t.Errorf("granted %v, want the first key twice and then a refusal", got)
	}
	if a.held != 6 || len(a.entries) != 1 {
		t.Errorf("%d entries cost %d", len(a.entries), a.held)
	}
}
