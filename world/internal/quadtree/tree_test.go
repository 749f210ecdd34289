package quadtree

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paranode/world/internal/geom"
)

type thing struct {
	id, version int
	area        geom.Rect
	place       Place
}

func newTree() *Tree[*thing] { return New(func(t *thing) *Place { return &t.place }) }

func (t *thing) put(tree *Tree[*thing], centre, half geom.Vec2) {
	t.area = geom.Rect{Min: centre.Sub(half), Max: centre.Add(half)}
	t.version++
	tree.Put(t, centre, half)
}

func ids(things []*thing) (list []int) {
	for _, t := range things {
		list = append(list, t.id)
	}
	slices.Sort(list)
	return list
}

// churn moves, resizes and removes things at random, calling check now and then.
func churn(seed uint64, check func(tree *Tree[*thing], present []*thing, point geom.Vec2, distance float64)) {
	random := rand.New(rand.NewPCG(seed, 1))
	towns := []geom.Vec2{{}, {X: 1e7, Z: -1e7}, {X: -1e12, Z: 1e12}, {X: 300}}[:1+seed%4]
	// Whole eighths are exact even at the last town.
	length := func() float64 { return math.Floor(8*random.ExpFloat64()*[]float64{0, 1, 1, 30}[random.IntN(4)]) / 8 }
	point := func() geom.Vec2 {
		return towns[random.IntN(len(towns))].Add(geom.Vec2{X: length() - length(), Z: length() - length()})
	}
	tree, all := newTree(), make([]*thing, 600)
	for i := range all {
		all[i] = &thing{id: i}
	}
	for step := range 6000 {
		t, emptying := all[random.IntN(len(all))], step/1500%2 == 1
		switch roll := random.IntN(10); {
		case roll == 0 || emptying && roll < 9:
			tree.Remove(t)
		case roll == 1 && t.place.Somewhere():
			t.version++
			tree.Touch(t.place)
		case roll < 5 && t.place.Somewhere():
			half := t.area.Max.Sub(t.area.Min).Mul(0.5)
			t.put(tree, t.area.Min.Add(half).Add(geom.Vec2{X: 0.125}), half.Mul([]float64{1, 1, 0, 2}[random.IntN(4)]))
		default:
			t.put(tree, point(), geom.Vec2{X: length(), Z: length()})
		}
		if step%10 == 0 {
			check(tree, slices.DeleteFunc(slices.Clone(all), func(t *thing) bool { return !t.place.Somewhere() }), point(), length())
		}
	}
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(8) {
		churn(seed, func(tree *Tree[*thing], present []*thing, point geom.Vec2, distance float64) {
			if tree.Len() != len(present) {
				t.Fatalf("seed %d: the tree counts %d of %d", seed, tree.Len(), len(present))
			}
			area := geom.Around(point, distance)
			want := ids(slices.DeleteFunc(present, func(t *thing) bool { return !t.area.Overlaps(area) }))
			found, _ := tree.Search(nil, area, math.MaxInt)
			var walked []*thing
			tree.Walk(area.Overlaps, func(t *thing) { walked = append(walked, t) })
			if !slices.Equal(ids(found), want) || !slices.Equal(ids(walked), want) {
				t.Fatalf("seed %d: in %v Search found %v and Walk %v, want %v", seed, area, ids(found), ids(walked), want)
			}
			if few, _ := tree.Search(nil, area, 3); len(few) != min(4, len(want)) {
				t.Fatalf("seed %d: a limit of 3 gave %d of %d", seed, len(few), len(want))
			}
		})
	}
}

func TestUnchangedBunchesCanBeRemembered(t *testing.T) {
	for seed := range uint64(8) {
		remembered, reused := map[Bunch][]thing{}, 0
		churn(seed, func(tree *Tree[*thing], present []*thing, point geom.Vec2, distance float64) {
			versions, seen := map[int]int{}, map[Bunch][]thing{}
			tree.Bunches(point, distance, 40, func(b Bunch, changed bool) {
				if seen[b] = remembered[b]; changed || seen[b] == nil {
					seen[b] = nil
					for _, item := range tree.Items(nil, b) {
						seen[b] = append(seen[b], *item)
					}
				} else {
					reused++
				}
				for _, item := range seen[b] {
					versions[item.id] = item.version
				}
			})
			remembered = seen
			for _, item := range present {
				if version, listed := versions[item.id]; version != item.version && (listed || item.area.Distance(point) <= distance) {
					t.Fatalf("seed %d: version %d of thing %d shows as %d", seed, item.version, item.id, version)
				}
				delete(versions, item.id)
			}
			if len(versions) > 0 {
				t.Fatalf("seed %d: removed things still show: %v", seed, versions)
			}
		})
		if reused == 0 {
			t.Errorf("seed %d: no bunch was ever unchanged", seed)
		}
	}
}

func TestASearchLooksOnlyNearItsArea(t *testing.T) {
	tree := newTree()
	for i := range 90_000 {
		(&thing{}).put(tree, geom.Vec2{X: float64(i % 300), Z: float64(i / 300)}, geom.Vec2{X: 0.4, Z: 0.4})
	}
	huge := &thing{}
	huge.put(tree, geom.Vec2{X: 7}, geom.Vec2{X: 1e6, Z: 1e6})
	if found, work := tree.Search(nil, geom.Around(geom.Vec2{X: 200, Z: 200}, 1), 99); len(found) != 10 || work > 500 {
		t.Errorf("found %d for %d units", len(found), work)
	}
}

func TestTheRootFollowsWhatIsLeft(t *testing.T) {
	tree, trail := newTree(), make([]thing, 200)
	for i := range 100_000 {
		trail[i%len(trail)].put(tree, geom.Vec2{X: float64(i)}, geom.Vec2{})
	}
	if len(tree.nodes) > 200 {
		t.Errorf("a trail of %d things has %d nodes", len(trail), len(tree.nodes))
	}
}
