package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

// A profile lists radius and height from the bottom up, for turning.
type profile = []mgl32.Vec2

const bark = 0x7d5638

func tree() *model.Model {
	k := newKit()
	trunk := k.flat.Paint(bark)
	trunk.Lathe(7, profile{{0.42, 0}, {0.27, 0.3}, {0.2, 1.3}, {0.17, 2.8}}...)
	const boughs = 5
	for i := range boughs {
		side := k.flat.Turn(0, float32(360*i/boughs+15), 0)
		side.Paint(bark).Move(0, 1.35+0.08*float32(i), 0).Turn(0, 0, -42).Lathe(5, profile{{0.11, 0}, {0.05, 1.4}}...)
		foliage(side.Move(0.95, float32(2.7+0.45*craft.Random(i, 1)), 0), float32(0.9+0.2*craft.Random(i, 2)), i)
	}
	foliage(k.flat.Move(0, 3.6, 0), 1.3, boughs)
	return k.model()
}

// foliage adds a lumpy ball of leaves, lighter towards its top.
func foliage(b model.Builder, radius float32, seed int) {
	const rings, sides = 5, 8
	corner := func(ring, side int) point {
		if ring == 0 || ring == rings {
			side = 0
		}
		lump := radius * float32(0.9+0.2*craft.Random(seed, ring, side%sides))
		up, around := math.Pi*float64(ring)/rings, 2*math.Pi*(float64(side%sides)+float64(ring)/2)/sides
		return point{
			float32(math.Sin(up) * math.Cos(around)), float32(-0.88 * math.Cos(up)), float32(-math.Sin(up) * math.Sin(around)),
		}.Mul(lump)
	}
	for ring := range rings {
		for side := range sides {
			leaves := func(facet int) model.Builder {
				return b.Paint(craft.Blend(0x4f9142, 0xa3cc58, float64(ring)/rings+0.2*craft.Random(seed, ring, side, facet)))
			}
			if ring > 0 {
				leaves(0).Polygon(corner(ring, side), corner(ring, side+1), corner(ring+1, side))
			}
			if ring < rings-1 {
				leaves(1).Polygon(corner(ring, side+1), corner(ring+1, side+1), corner(ring+1, side))
			}
		}
	}
}

func pine() *model.Model {
	k := newKit()
	k.flat.Paint(bark).Lathe(6, profile{{0.3, 0}, {0.2, 0.3}, {0.15, 1.6}}...)
	const tiers = 5
	for i := range tiers {
		t := float32(i) / (tiers - 1)
		tier := k.flat.Paint(craft.Blend(0x2f7350, 0x5fa35c, float64(t))).Move(0, 1.05+3.6*t, 0).Turn(0, 23*float32(i), 0)
		spike(tier, 8, 1.55-0.95*t, 1.9-0.55*t)
	}
	return k.model()
}

// spike adds a cone that stands on the cursor, with a hollow underside.
func spike(b model.Builder, sides int, radius, height float32) {
	b.Lathe(sides, profile{{0, height / 8}, {radius, 0}, {0, height}}...)
}
