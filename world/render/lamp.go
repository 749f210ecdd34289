package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

const (
	// penumbra is the share of a cone's angle over which its light fades.
	penumbra = 0.3
	// maxBrightness is far past where all that a lamp reaches is white.
	maxBrightness = 1e4
)

// A lamp is a light that may reach something in view.
type lamp struct {
	kernel.Lamp
	distance float64
	// area holds the pixels that it may light, and farthest the least depth.
	area     image.Rectangle
	farthest float32
}

// addLamps adds the lights of an object's model, which grow with it.
func (r *Renderer) addLamps(o *object) {
	for i := range min(len(o.Model.Lights), maxLamps) {
		r.addLamp(&o.Model.Lights[i], &o.place, max(math.Abs(o.Scale[0]), math.Abs(o.Scale[1]), math.Abs(o.Scale[2])))
	}
}

// addLamp keeps a light if it is among the nearest.
func (r *Renderer) addLamp(light *model.Light, place *mgl64.Mat4, scale float64) {
	reach := min(light.Range*scale, maxCoordinate)
	if !(reach > 0) {
		return
	}
	at := place.Mul4x1(mgl64.Vec3(light.Position).Vec4(1)).Vec3()
	l := lamp{distance: at.Len()}
	if len(r.lamps) == maxLamps && l.distance >= r.lamps[maxLamps-1].distance ||
		!(l.distance-reach < r.view.sight) || !r.view.frustum.Sees(around(at, reach)) {
		return
	}
	l.Position, l.Reach, l.Beam.Offset = narrow(at), float32(1/(reach*reach)), 1
	var color rgb
	for c, v := range light.Color {
		color[c] = maxBrightness * saturate(float64(v)/maxBrightness)
	}
	l.Color = narrow(color)
	if light.Cone > 0 && light.Cone < math.Pi {
		direction := unit(place.Mat3().Mul3x1(light.Direction), mgl64.Vec3{0, -1, 0})
		edge := math.Cos(light.Cone)
		steepness := 1 / max(math.Cos((1-penumbra)*light.Cone)-edge, 1e-5)
		l.Beam = raster.Linear(direction.Vec4(-edge).Mul(steepness))
	}
	l.area, l.farthest = r.view.covered(at, reach), float32(1/(at.Dot(r.view.forward)+reach))
	i, _ := slices.BinarySearchFunc(r.lamps, l.distance, func(l lamp, distance float64) int { return cmp.Compare(l.distance, distance) })
	r.lamps = slices.Insert(r.lamps[:min(len(r.lamps), maxLamps-1)], i, l)
}

// covered is a rectangle that holds the pixels of a ball.
func (v *view) covered(centre mgl64.Vec3, radius float64) image.Rectangle {
	ahead := centre.Dot(v.forward)
	ends := func(offset float64, side int) (first, last int) {
		nearest, farthest := max(ahead-radius, raster.Near), max(ahead+radius, raster.Near)
		pixel := func(slope float64) int { return int(float64(side) * saturate(0.5+slope*v.focal/float64(side))) }
		return pixel(min((offset-radius)/nearest, (offset-radius)/farthest)), pixel(max((offset+radius)/nearest, (offset+radius)/farthest)) + 1
	}
	left, right := ends(centre.Dot(v.right), v.size.X)
	top, bottom := ends(centre.Dot(v.down), v.size.Y)
	return image.Rect(left, top, right, bottom)
}

// chooseLamps lists those that may light the filled tile.
func (w *worker) chooseLamps() {
	w.lamps = w.lamps[:0]
	nearest := float32(-1)
	for i := range w.r.lamps {
		l := &w.r.lamps[i]
		if !l.area.Overlaps(w.tile.Rect) {
			continue
		}
		if nearest < 0 {
			nearest = w.nearest()
		}
		if nearest >= l.farthest {
			w.lamps = append(w.lamps, l)
		}
	}
}

// nearest is no less than the depth of anything in the tile.
func (w *worker) nearest() float32 {
	t, greatest := &w.tile, int32(0)
	if w.r.glass.Touches(t.Rect) {
		return math.MaxFloat32
	}
	// Rows past the tile's last hold what another left, which is only cautious.
	for y := 0; y < t.Rect.Dy(); y += kernel.ShadowBlock {
		w.peaks.Rows = (*[kernel.ShadowBlock * raster.Stride]float32)(t.Depth[y*raster.Stride:])
		w.peaks.Climb(t.Rect.Dx())
		greatest = max(greatest, slices.Max(w.peaks.Columns[:t.Rect.Dx()]))
	}
	return math.Float32frombits(uint32(greatest))
}
