package raster

const (
	// TileSide bounds a tile's width and height, and so the scratch space.
	TileSide = 130
	// Near is the least W that is drawn: 5 cm lets a camera brush a wall.
	Near = 0.05
	// batchSize is the triangles in one unit of parallel work. Tiles skip whole
	// batches by their bounds, which takes the place of per-tile lists.
	batchSize = 256
	// maxPixelCoordinate keeps screen positions finite as float32.
	maxPixelCoordinate = 1e30
	// polygonEffort is what setting up a polygon costs, in plain pixels.
	polygonEffort = 32
	// A polygon of at most speckSide pixels each way costs no effort. The number
	// of triangles bounds their work, and a distant forest puts them in few tiles.
	speckSide = 3
	// cutoutEffort is what a pixel with an alpha test costs, in plain pixels.
	cutoutEffort = 8
	// rowEffort is what starting a row costs, in plain pixels.
	rowEffort = 12
	// tie lets the later of two coplanar surfaces win in spite of rounding, so
	// that a path laid on a lawn does not flicker.
	tie = 1 + 1e-6
)
