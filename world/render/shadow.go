package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

const (
	// shadowSide texels of shadowTexel metres cover 64 m round what is in view.
	shadowSide  = kernel.ShadowSide
	shadowTexel = 1.0 / 24
	// Its tiles are whole blocks.
	shadowTileWidth, shadowTileHeight = 128, raster.MaxRows
	shadowTiles                       = (shadowSide / shadowTileWidth) * (shadowSide / shadowTileHeight)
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
	// curveLift is the texels more for a facet of a curve, as the next may slant more.
	curveLift = 2
	// lowSun is the sine below which the near map is twice as wide, for shadows
	// are then long, and what is tall would fall outside it.
	lowSun = 0.3
	// footShift is the texels away from the sun at which the ground looks in the
	// far map. Its filter would otherwise reach under a cliff, where nothing casts.
	footShift = 1.5
	// groundLift, in texels, is all that sunlit ground needs, not being in the
	// maps. More would let the sun in at the foot of a cliff.
	groundLift = 0.1
)

// shadows is a fine map of all that is near, and a coarse one of the terrain
// alone, so that a mountain's shadow does not end where a tree's does.
type shadows struct {
	near, far shadowMap
	// empty says that nothing casts, and the maps are left over from an earlier frame.
	empty bool
}

// shadowMap is the scene as the sun sees it.
type shadowMap struct {
	kernel.Shadow
	pass raster.Pass
	// matrix is the raster view: column, row, height and 1.
	matrix  mgl64.Mat4
	frustum raster.Frustum
	// blocks holds each one's greatest height.
	blocks [kernel.ShadowBlocks][kernel.ShadowBlocks]int32
	marked [shadowTiles]bool // the tile may hold more than zeros
}

// aim places the maps ahead of a camera that is clearance above the ground, and
// empties their passes.
func (s *shadows) aim(v *view, sky *sky, clearance float64) {
	texel := shadowTexel
	for i := 0; i < maxShadowDoublings && v.focus > shadowFocus*texel/shadowTexel; i++ {
		texel *= 2
	}
	if sky.cast[1] < lowSun {
		texel = max(texel, 2*shadowTexel)
	}
	ahead := func(distance float64) mgl64.Vec3 {
		if clearance > 0 && distance*v.forward[1] < -clearance {
			distance = -clearance / v.forward[1]
		}
		centre := v.forward.Mul(distance)
		if clearance > 0 && sky.cast[1] < lowSun {
			centre[1] = -clearance // or it would be the ground far behind it that is covered
		}
		return centre
	}
	s.near.aim(v, sky.cast, texel, ahead(shadowSide*texel/3))
	s.far.aim(v, sky.cast, farTexel, ahead(v.sight/3))
	away := unit(mgl64.Vec3{sky.cast[0], 0, sky.cast[2]}, mgl64.Vec3{}).Mul(-footShift)
	s.far.ShiftColumn, s.far.ShiftRow = float32(away[0]), float32(away[2])
}

func (m *shadowMap) aim(v *view, toSun mgl64.Vec3, texel float64, centre mgl64.Vec3) {
	m.pass.DepthOnly = true
	m.pass.Reset(shadowSide, shadowSide)
	row := func(axis int) mgl64.Vec4 {
		var r mgl64.Vec3
		r[axis], r[1] = 1/texel, -toSun[axis]/toSun[1]/texel
		// The texels are fixed to the world, or shadows would crawl as the eye moves.
		eye := r[axis]*wrapped(v.eye[axis], shadowPeriod) + r[1]*v.eye[1]
		return r.Vec4(eye - math.Floor(eye+r.Dot(centre)) + shadowSide/2)
	}
	m.matrix = mgl64.Mat4FromRows(row(0), row(2), mgl64.Vec4{0, 1, 0, shadowDepth}, mgl64.Vec4{3: 1})
	m.frustum = raster.NewFrustum(&m.matrix, image.Pt(shadowSide, shadowSide))
	m.Column, m.Row, m.Base, m.Texel = raster.Linear(row(0)), raster.Linear(row(2)), shadowDepth, float32(texel)
}

// shadowShows reports whether the camera may see the shadow of a box, which falls
// no lower than a floor.
func (r *Renderer) shadowShows(low, high *mgl64.Vec3, floor float64) bool {
	fall := r.sky.cast.Mul(-min(max(high[1]-floor, 0)/r.sky.cast[1], 2*r.view.sight))
	return r.sky.sunny && r.view.frustum.SeesSwept(low, high, &fall)
}

// casts reports whether an object that fills a box needs to be in the near map.
func (r *Renderer) casts(low, high *mgl64.Vec3) bool {
	floor := r.land.lowest
	if !r.land.plane || r.view.eye[1] < minEyeHeight {
		floor = math.Inf(-1) // any object may be what it falls on
	}
	return r.shadowShows(low, high, floor) && r.shadows.near.frustum.Sees(*low, *high)
}

// addTerrain adds a mesh that fills a box to the maps that it falls in. A ray that
// enters the ground leaves it by a triangle that faces away from the sun, so those
// cast all its shadows, and sunlit ground cannot shadow itself.
func (s *shadows) addTerrain(mesh *model.Mesh, place mgl64.Mat4, low, high mgl64.Vec3) {
	for _, m := range [...]*shadowMap{&s.near, &s.far} {
		if m.frustum.Sees(low, high) {
			m.pass.Add(raster.Draw{Mesh: mesh, Matrix: m.matrix.Mul4(place), Mirrored: true})
		}
	}
}

// liftFor is the texels to raise a flat surface by, if it is in the maps itself.
// It has the given normal.
func liftFor(normal, toSun kernel.Vec) float32 {
	// The filter reads texels up to one and a half away, where a surface that
	// slants from the sun's rays is higher than here. Lift it by that much, or it
	// would shadow itself.
	lift := 1.5 * (kernel.Abs(normal.X) + kernel.Abs(normal.Z)) * toSun.Y / kernel.Abs(normal.Dot(toSun))
	if !(lift < 16) {
		lift = 16
	}
	return 0.1 + lift
}
