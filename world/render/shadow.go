package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
)

const (
	// shadowSide texels of shadowTexel metres cover 64 m round what is in view.
	shadowSide  = 1536
	shadowTexel = 1.0 / 24
	shadowTiles = (shadowSide / tileWidth) * (shadowSide / tileHeight)
	// A camera that looks farther than shadowFocus metres gets a coarser and
	// wider map, by doubling, up to maxShadowDoublings times.
	shadowFocus        = 30
	maxShadowDoublings = 4
	// shadowFade is the texels over which shadows fade out at the map's edge.
	shadowFade = 96
	// shadowBlock is the side, in texels, of the squares whose peaks are kept.
	shadowBlock  = 16
	shadowBlocks = shadowSide / shadowBlock
)

// shadowMap is the scene as the sun sees it. Points are carried along the sun's
// rays to the ground, and each texel holds the height of the highest that lands
// on it. The ground itself is zero, and needs no drawing.
type shadowMap struct {
	pass raster.Pass
	// matrix is the raster view: column, row, height and 1.
	matrix  mgl64.Mat4
	texel   float64
	heights []float32
	// peaks holds each block's greatest height. What is above it is in full sun,
	// which spares most pixels the filter.
	peaks  [shadowBlocks][shadowBlocks]float32
	marked [shadowTiles]bool // the tile may hold more than zeros
}

// aim places the map ahead of the camera, and empties its pass.
func (m *shadowMap) aim(v *view) {
	if m.heights == nil {
		m.heights = make([]float32, shadowSide*shadowSide)
	}
	m.pass.Reset(shadowSide, shadowSide)
	m.texel = shadowTexel
	for i := 0; i < maxShadowDoublings && v.focus > shadowFocus*m.texel/shadowTexel; i++ {
		m.texel *= 2
	}
	centre := v.forward.Mul(shadowSide * m.texel / 3)
	if v.eye[1] > 0 && centre[1] < -v.eye[1] {
		centre = centre.Mul(-v.eye[1] / centre[1])
	}
	row := func(axis int) mgl64.Vec4 {
		var r mgl64.Vec3
		r[axis], r[1] = 1/m.texel, -toSun[axis]/toSun[1]/m.texel
		// The texels are fixed to the world, or shadows would crawl as the eye moves.
		_, eye := math.Modf(r[axis] * v.eye[axis])
		eye += r[1] * v.eye[1]
		return r.Vec4(eye - math.Floor(eye+r.Dot(centre)) + shadowSide/2)
	}
	m.matrix = mgl64.Mat4FromRows(row(0), row(2), mgl64.Vec4{0, 1, 0, v.eye[1]}, mgl64.Vec4{3: 1})
}

// fill draws one tile of the map, with t as scratch space.
func (m *shadowMap) fill(t *raster.Tile, index int) {
	t.Rect = tileRect(image.Pt(shadowSide, shadowSide), index)
	touched := m.pass.Touches(t.Rect)
	if !touched && !m.marked[index] {
		return
	}
	m.marked[index] = touched
	clear(t.Depth[:tileHeight*raster.TileSide])
	m.pass.Fill(t)
	for x, y := t.Rect.Min.X, t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		copy(m.heights[y*shadowSide+x:][:tileWidth], t.Depth[t.Offset(x, y):])
	}
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y += shadowBlock {
		for x := t.Rect.Min.X; x < t.Rect.Max.X; x += shadowBlock {
			m.peaks[y/shadowBlock][x/shadowBlock] = peak(t.Depth[t.Offset(x, y):])
		}
	}
}

// peak is the greatest height in the block of a tile that starts at heights[0].
func peak(heights []float32) float32 {
	// Floats that are not negative sort as their bits do, and those compare faster.
	var greatest int32
	for row := range shadowBlock {
		for _, height := range heights[row*raster.TileSide:][:shadowBlock] {
			greatest = max(greatest, int32(math.Float32bits(height)))
		}
	}
	return math.Float32frombits(uint32(greatest))
}

// locate gives the planes of the column, row and height in the map for a flat
// surface with the given 1/W and normal, which may be a facet of a curved one.
func (m *shadowMap) locate(v *view, inverseW raster.Plane, normal mgl64.Vec3, curved bool) [3]raster.Plane {
	// The filter reads texels up to one and a half away, where a surface that
	// slants from the sun's rays is higher than here. Lift it by that much, or it
	// would shadow itself.
	slope := (math.Abs(normal[0]) + math.Abs(normal[2])) * toSun[1] / math.Abs(normal.Dot(toSun))
	height := m.matrix.Row(2)
	height[3] += m.texel * (0.1 + min(1.5*slope, 16))
	if curved {
		height[3] += 2 * m.texel // the next facet may slant more
	}
	return [3]raster.Plane{v.along(m.matrix.Row(0), inverseW), v.along(m.matrix.Row(1), inverseW), v.along(height, inverseW)}
}
