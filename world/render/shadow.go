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
	marked  [shadowTiles]bool // the tile may hold more than zeros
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
}

// locate gives the planes of the column, row and height in the map for a flat
// surface with the given 1/W and normal.
func (m *shadowMap) locate(v *view, inverseW raster.Plane, normal mgl64.Vec3) [3]raster.Plane {
	// The filter reads texels up to one and a half away, where a surface that
	// slants from the sun's rays is higher than here. Lift it by that much, or it
	// would shadow itself.
	slope := (math.Abs(normal[0]) + math.Abs(normal[2])) * toSun[1] / math.Abs(normal.Dot(toSun))
	height := m.matrix.Row(2)
	height[3] += m.texel * (0.1 + min(1.5*slope, 16))
	return [3]raster.Plane{v.along(m.matrix.Row(0), inverseW), v.along(m.matrix.Row(1), inverseW), v.along(height, inverseW)}
}

// sunshine sets the share of the sun that reaches each pixel of a run.
func (m *shadowMap) sunshine(run []float32, x, y int, s *surface) {
	at := &s.inShadowMap
	column, row, height, w := at[0].At(x, y), at[1].At(x, y), at[2].At(x, y), s.mapping.W.At(x, y)
	for i := range run {
		z := 1 / w
		run[i] = m.filter(float32(column*z), float32(row*z), float32(height*z))
		column, row, height, w = column+at[0].DX, row+at[1].DX, height+at[2].DX, w+s.mapping.W.DX
	}
}

// filter returns the unshadowed share of a square two texels wide.
func (m *shadowMap) filter(column, row, height float32) float32 {
	if !(column > 1 && column < shadowSide-1 && row > 1 && row < shadowSide-1) {
		return 1
	}
	left, top := int(column)-1, int(row)-1
	texels := (*[2*shadowSide + 3]float32)(m.heights[top*shadowSide+left:])
	if height >= texels[0] && height >= texels[2] && height >= texels[shadowSide+1] &&
		height >= texels[2*shadowSide] && height >= texels[2*shadowSide+2] {
		return 1
	}
	across, down := column-float32(left+1), row-float32(top+1)
	var blocked float32
	for i, weight := range [3]float32{1 - down, 1, down} {
		line := texels[i*shadowSide:][:3]
		if line[0] > height {
			blocked += weight * (1 - across)
		}
		if line[1] > height {
			blocked += weight
		}
		if line[2] > height {
			blocked += weight * across
		}
	}
	inset := min(left, top, shadowSide-left, shadowSide-top, shadowFade)
	return 1 - blocked*float32(inset)/(4*shadowFade)
}
