package paging

import (
	"slices"
	"testing"

	"paranode/world/internal/terrain"
)

// attend wants some tiles along X for a while, nearest first, and lists what
// was loaded and dropped meanwhile.
func attend(b *Book, ticks int, short bool, xs ...int64) (loads, drops []int64) {
	for range ticks {
		for i, x := range slices.Backward(xs) {
			b.Want(terrain.Key{X: x}, float64(i))
		}
		turn := b.Turn(short, 0)
		if turn.Loads {
			loads = append(loads, turn.Load.X)
			b.Loaded(turn.Load)
		}
		if turn.Drops {
			drops = append(drops, turn.Drop.X)
		}
	}
	return loads, drops
}

func want(t *testing.T, what string, got []int64, want ...int64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s %v, want %v", what, got, want)
	}
}

func TestTilesLoadOneATickNearestFirst(t *testing.T) {
	var b Book
	loads, _ := attend(&b, 2, false, 5, 3, 9)
	want(t, "loaded", loads, 5, 3)
	if attend(&b, 2, false, 5, 3, 9); b.Busy() {
		t.Error("still busy with all loaded")
	}
}

func TestWhatWasSeenRecentlyOftenOrLongStaysLongest(t *testing.T) {
	const often, long, old, recent = 1, 2, 3, 4
	var b Book
	for range 4 {
		attend(&b, 2, false, often, long)
		attend(&b, 100, false, long)
	}
	attend(&b, 2, false, old)
	attend(&b, 2, false, recent)
	_, drops := attend(&b, baseStay-10, false)
	want(t, "dropped early", drops)
	_, drops = attend(&b, 10*baseStay, false)
	want(t, "dropped", drops, old, recent, long, often)
}

func TestShortMemoryDropsTheUnwantedAtOnceAndThenSaysSo(t *testing.T) {
	var b Book
	attend(&b, 3, false, 1, 2, 3)
	attend(&b, 1, false, 2, 3)
	attend(&b, Fresh+1, false, 3)
	loads, drops := attend(&b, 2, true, 3, 4)
	want(t, "dropped", drops, 1, 2)
	want(t, "loaded meanwhile", loads)
	if far, near := b.Turn(true, 0), b.Turn(true, 1); !far.Crowded || far.Loads || !near.Loads {
		t.Errorf("then %+v and %+v", far, near)
	}
}

func TestAJourneyKeepsABoundedTrail(t *testing.T) {
	var b Book
	for x := range int64(5000) {
		attend(&b, 1, false, x)
	}
	if len(b.byKey) > maxIdle+Fresh+3 || len(b.Resident()) < maxIdle {
		t.Errorf("%d tiles are known, and %d resident", len(b.byKey), len(b.Resident()))
	}
}
