package kernel

const (
	// Batch is the most triangles that are projected together.
	Batch = 256
	// Width is the most pixels that are shaded together: a row of a tile.
	Width = 136
	// Stride is from one row of a tile to the next. Eight lanes may start at any pixel.
	Stride = Width + 8

	// MaxSurfaces bounds those that are kept set up. The rest of 32 bits hold any
	// triangle's ID, and knownSize keeps most of those from sharing an entry.
	MaxSurfaces, surfaceBits = 1 << surfaceBits, 10
	knownSize                = 4 * MaxSurfaces

	// Near is the least W that is drawn: 5 cm lets a camera brush a wall.
	Near = 0.05
	// Subpixels is how finely corners are placed, each way.
	Subpixels = 256
	// smallSide, in pixels, keeps the products of a triangle's sides within an int32.
	smallSide = 96

	// ShadowSide is the texels along a shadow map.
	ShadowSide = 1536
	// ShadowBlock is those along the squares whose peaks are kept.
	ShadowBlock = 1 << blockBits
	blockBits   = 4
	// ShadowBlocks is the blocks along a map.
	ShadowBlocks = ShadowSide / ShadowBlock
	// shadowFade is the texels over which shadows fade out at a map's edge.
	shadowFade = 96
)
