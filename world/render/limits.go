package render

const (
	// maxSide is the most that is drawn of a picture's width and height.
	maxSide = 16384
	// tileWidth and tileHeight keep a tile's buffers within a core's own cache.
	tileWidth, tileHeight = 128, 64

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
	// farDistance, in metres, is where fog has hidden an object.
	farDistance = 2000
	// maxCoordinate, in metres, is where float64 stops resolving a millimetre.
	maxCoordinate = 1e13

	// maxTags and tagDistance, in metres, keep a crowd's text from filling the view.
	maxTags     = 64
	tagDistance = 60
	// maxLabelPixels bounds the labels of a frame together with those kept: 64 MiB.
	maxLabelPixels = 16 << 20
	// minFontSize is the least that can be read, and maxFontSize suits 4K.
	minFontSize, maxFontSize = 11, 64
)
