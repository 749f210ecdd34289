package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestNearAgreesWithBruteForce(t *testing.T) {
	for _, origin := range []float64{0, 1e7, -1e11} {
		random := rand.New(rand.NewPCG(1, 2))
		circle := func() (mgl64.Vec2, float64) {
			centre := mgl64.Vec2{origin + random.NormFloat64()*60, origin + random.NormFloat64()*60}
			return centre, math.Exp(random.NormFloat64()*2) * float64(random.IntN(3))
		}
		var g Grid[int]
		items := make([]struct {
			place   Place
			centre  mgl64.Vec2
			radius  float64
			present bool
		}, 400)
		for range 4000 {
			i := random.IntN(len(items))
			item := &items[i]
			if item.present = random.IntN(5) > 0; item.present {
				item.centre, item.radius = circle()
				g.Put(&item.place, i, item.centre, item.radius)
			} else {
				g.Remove(&item.place)
			}

			centre, radius := circle()
			var want []int
			for i := range items {
				if items[i].present && items[i].centre.Sub(centre).Len() <= radius+items[i].radius {
					want = append(want, i)
				}
			}
			got, _ := g.Near(nil, centre, radius)
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("near %v, radius %v: got %v, want %v", centre, radius, got, want)
			}
		}
	}
}

func TestAnItemThatTravelsLeavesNoCellsBehind(t *testing.T) {
	var g Grid[int]
	var place Place
	for x := range 1000 {
		g.Put(&place, 1, mgl64.Vec2{float64(x), 0}, 0.5)
	}
	if cells := len(g.levels[0].cells); cells != 1 {
		t.Errorf("%d cells in use, want 1", cells)
	}
}

func TestACrowdLeavesNoRoomBehind(t *testing.T) {
	var g Grid[int]
	places := make([]Place, 1000)
	for i := range places {
		g.Put(&places[i], i, mgl64.Vec2{}, 0)
	}
	for i := 1; i < len(places); i++ {
		g.Put(&places[i], i, mgl64.Vec2{float64(i) * finestCell, 0}, 0)
	}
	if room := cap(g.levels[0].cells[cell{}]); room > sparse {
		t.Errorf("a cell of one has room for %d", room)
	}
	for i := 1; i < len(places); i++ {
		g.Remove(&places[i])
	}
	if peak := g.levels[0].peak; peak > 50 {
		t.Errorf("a map of one has room for %d", peak)
	}
}
