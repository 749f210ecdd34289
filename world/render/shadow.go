package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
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
	// farTexel, in metres, lets the far map cover all but the thickest fog.
	farTexel = 2
	// shadowPeriod, in metres, is a whole number of texels in every map.
	shadowPeriod = 16
	// shadowDepth is the metres below the eye that heights are measured from. No
	// deeper point is seen, and float32 resolves a quarter of a millimetre there.
	shadowDepth = world.MaxSight + 1
	// shadowFade is the texels over which shadows fade out at the map's edge.
	shadowFade = 96
	// groundLift, in texels, is all that sunlit ground needs, not being in the
	// maps. More would let the sun in at the foot of a cliff.
	groundLift = 0.1
	// shadowBlock is the side, in texels, of the squares whose peaks are kept.
	shadowBlock  = 16
	shadowBlocks = shadowSide / shadowBlock
)

// shadows is a fine map of all that is near, and a coarse one of the terrain
// alone, so that a mountain's shadow does not end where a tree's does.
type shadows struct{ near, far shadowMap }

// shadowMap is the scene as the sun sees it. Each texel is one of its rays, and
// holds the height of the highest point on it, or zero if there is none.
type shadowMap struct {
	pass raster.Pass
	// matrix is the raster view: column, row, height and 1.
	matrix  mgl64.Mat4
	texel   float64
	empty   bool // nothing casts, and heights is left over from an earlier frame
	heights []float32
	// peaks holds each block's greatest height. What is above it is in full sun,
	// which spares most pixels the filter.
	peaks  [shadowBlocks][shadowBlocks]float32
	marked [shadowTiles]bool // the tile may hold more than zeros
}

// aim places the maps ahead of a camera that is clearance above the ground, and
// empties their passes.
func (s *shadows) aim(v *view, clearance float64) {
	texel := shadowTexel
	for i := 0; i < maxShadowDoublings && v.focus > shadowFocus*texel/shadowTexel; i++ {
		texel *= 2
	}
	ahead := func(distance float64) mgl64.Vec3 {
		if clearance > 0 && distance*v.forward[1] < -clearance {
			distance = -clearance / v.forward[1]
		}
		return v.forward.Mul(distance)
	}
	s.near.aim(v, texel, ahead(shadowSide*texel/3))
	s.far.aim(v, farTexel, ahead(v.sight/3))
}

// addTerrain adds a mesh that fills a box to the maps that it falls in.
func (s *shadows) addTerrain(mesh *model.Mesh, place mgl64.Mat4, low, high mgl64.Vec3) {
	for _, m := range [...]*shadowMap{&s.near, &s.far} {
		if m.sees(low, high) {
			m.pass.Add(raster.Draw{Mesh: mesh, Matrix: m.matrix.Mul4(place), DoubleSided: true})
		}
	}
}

func (m *shadowMap) sees(low, high mgl64.Vec3) bool { return m.pass.Sees(&m.matrix, low, high) }

func (m *shadowMap) aim(v *view, texel float64, centre mgl64.Vec3) {
	m.pass.Reset(shadowSide, shadowSide)
	m.texel = texel
	row := func(axis int) mgl64.Vec4 {
		var r mgl64.Vec3
		r[axis], r[1] = 1/m.texel, -toSun[axis]/toSun[1]/m.texel
		// The texels are fixed to the world, or shadows would crawl as the eye moves.
		eye := r[axis]*wrapped(v.eye[axis], shadowPeriod) + r[1]*v.eye[1]
		return r.Vec4(eye - math.Floor(eye+r.Dot(centre)) + shadowSide/2)
	}
	m.matrix = mgl64.Mat4FromRows(row(0), row(2), mgl64.Vec4{0, 1, 0, shadowDepth}, mgl64.Vec4{3: 1})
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

// liftFor is the texels to raise a flat surface by, if it is in the maps itself.
// It has the given normal, and may be a facet of a curved one.
func liftFor(normal mgl64.Vec3, curved bool) float64 {
	// The filter reads texels up to one and a half away, where a surface that
	// slants from the sun's rays is higher than here. Lift it by that much, or it
	// would shadow itself.
	slope := (math.Abs(normal[0]) + math.Abs(normal[2])) * toSun[1] / math.Abs(normal.Dot(toSun))
	lift := 0.1 + min(1.5*slope, 16)
	if curved {
		lift += 2 // the next facet may slant more
	}
	return lift
}

// locate tells a surface where it is in the maps, raised by lift texels.
func (s *shadows) locate(f *surface, v *view, lift float64) {
	m, inverseW := &s.near, f.mapping.W
	f.inShadowMap = [3]raster.Plane{
		v.along(m.matrix.Row(0), inverseW), v.along(m.matrix.Row(1), inverseW), v.measure(1, 1, shadowDepth+lift*m.texel, inverseW),
	}
	f.farLift = float32(lift * (s.far.texel - m.texel))
}
