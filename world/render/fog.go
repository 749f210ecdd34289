package render

import (
	"math"

	"paranode/world/render/internal/texture"
)

const (
	// fogSteps divides the square of the sight, finely enough to show no bands.
	fogSteps = 2048
	// cloudyFog is the share of fog, out of 256, from which clouds show through.
	// What is wholly fogged is then the very sky, and can come and go unseen.
	cloudyFog = 224
)

// fogByStep is the share of fog, out of 256, by the square of the distance. It
// is a light haze that gives depth, a fifth at half the sight, and then closes.
var fogByStep = func() (table [fogSteps + 1]uint16) {
	for i := range table {
		square := float64(i) / fogSteps
		far := math.Sqrt(square)
		haze, closing := 0.2*saturate((far-0.02)/(far+0.2)), ease(saturate((square-0.08)/0.92))
		table[i] = uint16(256*(1-(1-haze)*(1-closing)) + 0.5)
	}
	return table
}()

// clearDepth is the depth above which no pixel has any fog.
func (v *view) clearDepth() float32 {
	longest := math.Hypot(1, math.Hypot(float64(v.size.X), float64(v.size.Y))/2/v.focal)
	return float32(longest / v.sight * math.Sqrt(fogSteps))
}

// addFog fades a run of pixels into the sky behind them. It goes by distance and
// not by depth, so that the sight is the same at the picture's sides.
func (b *background) addFog(run []uint32, depths []float32, x, y int, scratch *scratch) {
	v := b.view
	across, down := float32(x)+0.5-float32(v.size.X)/2, float64(y)+0.5-float64(v.size.Y)/2
	ahead, scale := float32(v.focal*v.focal+down*down), float32(fogSteps/(v.focal*v.focal*v.sight*v.sight))
	high := v.ray[1].At(0, y) > 0
	var sky uint32 = hazeColor
	var cover int
	var cloudy []uint32
	for i, depth := range depths[:len(run)] {
		if high && (i == 0 || (x+i)%skyStretch == 0) {
			sky, cover = b.skyAt(x+i, y)
		}
		if depth == 0 {
			continue
		}
		share, off, behind := 256, across+float32(i), sky
		if step := scale * (ahead + off*off) / (depth * depth); step < fogSteps {
			share = int(fogByStep[int(step)])
		}
		if share > cloudyFog && cover > 0 {
			if cloudy == nil {
				cloudy = b.cloudsAt(x, y, len(run), scratch)
			}
			behind = clouded(sky, cloudy[i], cover*(share-cloudyFog)/(256-cloudyFog))
		}
		run[i] = texture.Mix(run[i], behind, share)
	}
}
