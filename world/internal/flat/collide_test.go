package flat

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

const low, high = 0.1, 1.8

func randomVec(random *rand.Rand, spread float64) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(spread)
}

func randomBox(random *rand.Rand, tilted bool) Box {
	axis := mgl64.Vec3{0, 1, 0}
	if tilted {
		axis = randomVec(random, 1).Normalize()
	}
	return Box{
		Base:     mgl64.Vec3{random.NormFloat64() * 3, 0, random.NormFloat64() * 3},
		Rotation: mgl64.QuatRotate(random.Float64()*7, axis),
		Size:     mgl64.Vec3{random.Float64() * 5, 0.5 + random.Float64()*3, random.Float64() * float64(random.IntN(3))},
	}
}

// gap is the distance from a point to an upright box, without polygons.
func gap(b Box, p mgl64.Vec2) float64 {
	local := b.Rotation.Conjugate().Rotate(mgl64.Vec3{p.X(), 0, p.Y()}.Sub(b.Base))
	return math.Hypot(max(0, math.Abs(local.X())-b.Size.X()/2), max(0, math.Abs(local.Z())-b.Size.Z()/2))
}

func TestASweepStopsWhereSmallStepsFirstTouch(t *testing.T) {
	const step = 0.002
	random := rand.New(rand.NewPCG(3, 4))
	hits := 0
	for range 400 {
		box, radius := randomBox(random, false), 0.05+random.Float64()
		if gap(box, mgl64.Vec2{}) < radius+0.01 {
			continue
		}
		aim := box.Base.Add(randomVec(random, 1))
		direction := mgl64.Vec2{aim.X(), aim.Z()}.Normalize()
		length := 20 * math.Pow(10, 6*random.Float64())
		free, _ := polygon(box.outline(nil, low, high)).sweep(mgl64.Vec2{}, radius, direction.Mul(length))
		for d := 0.0; d < min(free, 20); d += step {
			if gap(box, direction.Mul(d)) < radius-1e-6 {
				t.Fatalf("%+v: free for %v, but a circle of %v touches at %v", box, free, radius, d)
			}
		}
		if !math.IsInf(free, 1) {
			hits++
			if got := gap(box, direction.Mul(free)); math.Abs(got-radius) > minThickness {
				t.Fatalf("%+v: stopped %v away, want %v", box, got, radius)
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d sweeps hit: the test has lost its aim", hits)
	}
}

func TestASlideNeverEndsInABoxOrGoesFurtherThanWished(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var o Obstacles
	for range 5000 {
		radius := 0.05 + random.Float64()/2
		o.Reset(radius)
		var boxes []Box
		for range 8 {
			if box := randomBox(random, false); gap(box, mgl64.Vec2{}) > radius+minThickness {
				boxes = append(boxes, box)
				o.Add(box, low, high)
			}
		}
		wish := randomVec(random, math.Pow(10, random.Float64()*4-1)).Vec2()
		end := o.Slide(wish)
		if end.Len() > wish.Len()+1e-9 {
			t.Fatalf("wished %v, went %v", wish, end)
		}
		for _, box := range boxes {
			if got := gap(box, end); got < radius-1e-6 {
				t.Fatalf("a circle of %v ended %v from %+v", radius, got, box)
			}
		}
	}
}

func TestTheOutlineOfATiltedBoxFitsThePointsBetweenTheHeights(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		box := randomBox(random, true)
		box.Size[2] += 0.1
		outline := polygon(box.outline(nil, low, high))
		for range 200 {
			local := mgl64.Vec3{(random.Float64() - 0.5) * box.Size.X(), random.Float64() * box.Size.Y(), (random.Float64() - 0.5) * box.Size.Z()}
			if p := box.Base.Add(box.Rotation.Rotate(local)); p.Y() > low && p.Y() < high {
				if d, _ := outline.clearance(mgl64.Vec2{p.X(), p.Z()}); len(outline) == 0 || d > 1e-4 {
					t.Fatalf("%+v: point %v is outside the outline %v", box, p, outline)
				}
			}
		}
		undo := box.Rotation.Conjugate()
		half := mgl64.Vec3{box.Size.X() / 2, 0, box.Size.Z() / 2}
		for _, corner := range outline {
			post := Ray{undo.Rotate(mgl64.Vec3{corner.X(), low, corner.Y()}.Sub(box.Base)), undo.Rotate(mgl64.Vec3{0, 1, 0})}
			if post.Box(half.Mul(-1), box.Size.Sub(half)) > high-low {
				t.Fatalf("%+v: nothing of it is above corner %v", box, corner)
			}
		}
	}
}

func TestARefugeIsClearAndReachedThroughNoOtherBox(t *testing.T) {
	const radius = 0.5
	random := rand.New(rand.NewPCG(9, 10))
	var o Obstacles
	cramped, saved := 0, 0
	for range 1000 {
		o.Reset(radius)
		boxes := make([]Box, 1+random.IntN(12))
		for i := range boxes {
			boxes[i] = randomBox(random, false)
			o.Add(boxes[i], low, high)
		}
		if depth, _ := o.Overlap(); depth > 0 {
			cramped++
		}
		place, found := o.Refuge(5)
		if !found {
			continue
		}
		saved++
		for _, box := range boxes {
			if got := gap(box, place); got < radius-slop {
				t.Fatalf("the refuge %v is %v from %+v", place, got, box)
			}
			for share := 0.0; share < 1 && gap(box, mgl64.Vec2{}) > minThickness; share += 0.01 {
				if gap(box, place.Mul(share)) == 0 {
					t.Fatalf("the way to %v leads through %+v", place, box)
				}
			}
		}
	}
	if saved < cramped*95/100 || cramped < 100 {
		t.Errorf("%d of %d cramped circles found a refuge", saved, cramped)
	}
}
