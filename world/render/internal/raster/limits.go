package raster

import "paranode/world/render/internal/kernel"

const (
	// Stride is from one row of a tile to the next.
	Stride = kernel.Stride
	// MaxRows keeps a tile within a core's own cache.
	MaxRows = 64
	// Near is the least W that is drawn.
	Near = kernel.Near
	// maxPixelCoordinate keeps screen positions finite as float32.
	maxPixelCoordinate = 1e30
	// polygonEffort is what setting up a polygon costs, in plain pixels.
	polygonEffort = 32
	// A polygon of at most speckSide pixels each way costs no effort. The number
	// of triangles bounds their work, and a distant forest puts them in few tiles.
	speckSide = 3
	// siftEffort is what a pixel that is sifted costs, in plain pixels.
	siftEffort = 8
	// rowEffort is what starting a row costs, in plain pixels.
	rowEffort = 12
	// tie is the share by which the depths of coplanar surfaces may differ from
	// rounding. The later shows, so that a path laid on a lawn does not flicker.
	tie = 8e-6
)
