package render

import (
	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

const (
	// maxSide is the most that is drawn of a picture's width and height.
	maxSide = 16384
	// tileWidth and tileHeight keep a tile's buffers within a core's own cache.
	// With a margin for smoothing, a row is a whole number of vectors.
	tileWidth, tileHeight = kernel.Width - 2, raster.MaxRows - 2
	// minResolution is as blurred as a scene can be and still be played.
	minResolution = 0.25
	// batchesAtOnce keeps the cores from contending for the next unit of work.
	batchesAtOnce = 4

	// maxTriangles and maxParts bound a frame's geometry, shadow casters
	// included. Past either, the nearest objects are the ones drawn.
	maxTriangles = 1 << 20
	maxParts     = 1 << 16
	// maxTexels bounds the textures of a frame together with those kept from
	// earlier ones: 192 MiB as mip maps. Surfaces past it are drawn plain.
	maxTexels = 36 << 20
	// Each texture is charged textureOverhead and a margin on its sides, so that
	// tiny and thin ones count for what their mip maps take.
	textureOverhead, textureMargin = 256, 4
	// sceneEffort and shadowEffort, in pixels written, allow some 270 layers over
	// 1280 by 720 and 55 over the shadow map. If a frame wants more, they are shared
	// equally among the tiles, and each leaves out what is past its share.
	sceneEffort, shadowEffort = 1 << 28, 1 << 27
	// In a picture of any size a tile's share is from 128 to 270 layers.
	minTileEffort, maxTileEffort = 1 << 20, sceneEffort / 120
	// minSight, in metres, keeps the arithmetic of fog finite.
	minSight = 0.1
	// maxCoordinate, in metres, is where float64 stops resolving a millimetre.
	maxCoordinate = 1e13

	// maxPoseCost bounds the posing of a frame to that of the dearest model. Past
	// it, the farthest objects are drawn with no pose.
	maxPoseCost = model.MaxPoseCost
	// maxJump, in metres, is 160 m/s between two ticks. What has moved more between
	// two snapshots has been teleported.
	maxJump = 4

	// maxLamps is how many lights shine, the nearest, and how many of one model's
	// are considered. Each costs a pass over the pixels that it may reach.
	maxLamps = 32
	// maxPanes bounds the transparent pixels of a tile: 24 layers, in 3 MiB. Past
	// it, the farthest batches are left out.
	maxPanes = 24 * kernel.Width * raster.MaxRows
	// maxPaneSearch is how many of a pixel's layers a new one is sorted among.
	maxPaneSearch = 16
	// maxEmitters, the nearest, have up to maxEmitted particles each and
	// maxParticles in all. One that asks for more is thinned out evenly.
	maxEmitters, maxEmitted, maxParticles = 256, 2048, 8192
	// particleLayers is how many times over they may cover the picture.
	particleLayers = 4
	// trailPoints is how many places an emitter is remembered at, over the life of a
	// particle. They are forgotten once it has not been near the view for trailIdleFrames.
	trailPoints, trailIdleFrames = 32, 8
	// maxTrails bounds the emitters whose places are remembered: about 2 MiB.
	maxTrails = 4 * maxEmitters

	// maxTiles bounds the tiles of all layers: four times what a scene may have.
	// Past it, those listed first are the ones drawn.
	maxTiles = 1 << 14
	// minTileSize, in metres, keeps the number of any tile within an int64.
	minTileSize = 1e-3
	// maxRepeat keeps a tile's texture coordinates within their fixed point.
	maxRepeat = 1 << 16
	// Terrain within exactDistance metres of the eye is drawn as it is, for
	// characters stand on it. Beyond, it may be errorPixels out, and its cells
	// cellPixels wide, since light and colour are known only at their corners.
	exactDistance           = 24
	errorPixels, cellPixels = 1.5, 24
	// maxTerrainTriangles is on top of maxTriangles, and holds maxTiles at their
	// least detail. To keep within it the limits in pixels are doubled, up to
	// maxCoarseness times what they were. Past exactCoarseness, which takes
	// cells of a few centimetres, exactDistance shrinks too.
	maxTerrainTriangles            = 1 << 18
	exactCoarseness, maxCoarseness = 1 << 6, 1 << 20
	// maxKeptTriangles and maxSurveys bound what is known of terrain from this
	// frame and earlier ones: some 25 MiB and 15 MiB.
	maxKeptTriangles = 2 * maxTerrainTriangles
	maxSurveys       = 1 << 16
	// terrainIdleFrames is how long that is kept unused: briefly, since it is
	// quick to make and keeps its tile alive.
	terrainIdleFrames = 120

	// maxTags and tagDistance, in metres, keep a crowd's text from filling the view.
	maxTags     = 64
	tagDistance = 60
	// maxTagsTested is how many of the nearest are tested for being in plain view.
	maxTagsTested = 16 * maxTags
	// maxLabelPixels bounds the labels of a frame together with those kept: 64 MiB.
	maxLabelPixels = 16 << 20
	// minFontSize is the least that can be read, and maxFontSize suits 4K.
	minFontSize, maxFontSize = 11, 64
)
