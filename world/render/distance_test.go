package render

import (
	"math"
	"testing"

	"paranode/world"
)

func TestWhatComesIntoSightIsHiddenByFog(t *testing.T) {
	// A tower at the picture's side and one in its middle, against the clouds.
	camera := world.Camera{Eye: vec{0, 10, 0}, LookAt: vec{0, 10, -1}, FieldOfView: math.Pi / 2}
	for _, tower := range []*world.Tile{level(200).tile(0, -5, 1), level(200).tile(3, -5, 1)} {
		distance := math.Hypot(float64(tower.X)*tileSize, 4*tileSize)
		for scale, hidden := range map[float64]bool{0.99: true, 1.01: true, 1.3: false} {
			with, without := landscape(camera, []*world.Tile{tower}), frame(camera)
			with.Layers[0].Snapshot.Sight, without.Layers[0].Snapshot.Sight = distance*scale, distance*scale
			a, b, differing := shoot(without), shoot(with), 0
			for p := range side * side {
				// Smoothing its outline blurs the clouds and the horizon a little.
				if !near(a.RGBAAt(p%side, p/side), b.RGBAAt(p%side, p/side), 10) {
					differing++
				}
			}
			if (differing < 10) != hidden || (len(shared.patches) == 0) != (scale < 1) {
				t.Errorf("at %v m with %v times that sight, %d patches show in %d pixels", distance, scale, len(shared.patches), differing)
			}
		}
	}
}

func TestTheNearHalfOfTheSightIsMostlyClear(t *testing.T) {
	for _, sight := range []float64{100, world.MaxSight} {
		c := card(unlit(black))
		c.Position[2], c.Scale = 1-sight/2, vec{sight / 9, sight / 9, 1}
		if got := shoot(paged(frame(ahead, c), sight)).RGBAAt(100, 100); got.G < 20 || got.G > 255/4 {
			t.Errorf("black at half of %v m is %v", sight, got)
		}
	}
}

// shadowed is a ball and its shadow on level ground at a height.
func shadowed(y float64, camera world.Camera) Frame {
	camera.Eye[1], camera.LookAt[1] = camera.Eye[1]+y, camera.LookAt[1]+y
	return paged(landscape(camera, level(y).tiles(1, 32), visible(builtin("sphere"), toSun.Mul(20).Add(vec{0, y - 0.5, 0}))), 0)
}

func TestShadowsAreAsGoodAtAnyHeight(t *testing.T) {
	for _, y := range []float64{-200, 0, 3000} {
		bare := shadowed(y, above)
		bare.Layers[0].Snapshot.Clusters = nil
		area := changed(shoot(shadowed(y, above)), shoot(bare))
		if middle := area.Min.Add(area.Max).Div(2); math.Hypot(float64(middle.X-100), float64(middle.Y-100)) > 2 || area.Dx() < 20 || area.Dx() > 28 {
			t.Errorf("at y = %v the shadow covers %v", y, area)
		}
	}
}

func TestShadowsDoNotCrawlAsTheEyeMoves(t *testing.T) {
	for _, y := range []float64{-200, 3000} {
		// Rising and narrowing the view by as much shows the same ground.
		still, risen := overhead(vec{}, 5), overhead(vec{}, 5.37)
		still.FieldOfView, risen.FieldOfView = 2*math.Atan(1/5.0), 2*math.Atan(1/5.37)
		wantSame(t, "rising", shadowed(y, still), shadowed(y, risen))
		// A pixel is 1 cm, and a texel of the map is over 4.
		moved := still
		moved.Eye[0], moved.LookAt[0] = -0.02, -0.02
		a, b := shoot(shadowed(y, still)), shoot(shadowed(y, moved))
		for p := 0; p < side*side && !t.Failed(); p++ {
			if x := p % side; x < side-2 {
				wantPixel(t, b, x+2, p/side, a.RGBAAt(x, p/side))
			}
		}
	}
}

func TestAMountainOutOfViewShadesNearAndFar(t *testing.T) {
	peak := toSun.Mul(200)
	mesa := relief(func(x, z float64) float64 { return 3000 + 250*saturate(5-math.Hypot(x-peak[0], z-peak[2])/15) })
	for _, distance := range []float64{5, 40, 150} {
		camera := world.Camera{Eye: vec{distance, 3004, 0}, LookAt: vec{distance * 0.9, 3003.6, 0}, FieldOfView: 0.01}
		shaded := shoot(paged(landscape(camera, painted(white, mesa.tiles(4, 32)...)), 0)).RGBAAt(100, 100)
		lit := shoot(paged(landscape(camera, painted(white, level(3000).tiles(4, 32)...)), 0)).RGBAAt(100, 100)
		if float64(shaded.R) > 0.75*float64(lit.R) {
			t.Errorf("from %v m, snow is %v in shadow and %v in the sun", distance, shaded, lit)
		}
	}
}

func TestNoSunReachesTheFootOfACliffThatFacesAway(t *testing.T) {
	cliff := relief(func(_, z float64) float64 { return 30 * saturate(z/6) })
	img := shoot(landscape(overhead(vec{0, 0, -1}, 3), painted(white, cliff.tiles(1, 32)...)))
	for p := range side * side {
		if c := img.RGBAAt(p%side, p/side); c.R > 200 {
			t.Fatalf("snow at (%d, %d) is %v", p%side, p/side, c)
		}
	}
}
