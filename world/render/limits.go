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
	// maxTexels bounds the textures of one frame, and those kept between frames:
	// at most 340 MiB with their mip maps. Surfaces past it are drawn plain.
	maxTexels = 64 << 20
	// textureOverhead is charged for each texture, so that tiny ones count too.
	textureOverhead = 1024
	// farDistance, in metres, is where fog has hidden an object.
	farDistance = 2000
	// maxCoordinate, in metres, is where float64 stops resolving a millimetre.
	maxCoordinate = 1e13

	// maxTags and tagDistance, in metres, keep a crowd's text from filling the view.
	maxTags     = 64
	tagDistance = 60
	// maxLabelPixels bounds the labels of one frame, and those kept: 64 MiB.
	maxLabelPixels = 16 << 20
	// minFontSize is the least that can be read, and maxFontSize suits 4K.
	minFontSize, maxFontSize = 11, 64
)
