package collide

// Distances, in metres.
const (
	// minThickness gives a box of no width an inside and an outside.
	minThickness = 1e-3
	// tolerance is the gap below which things count as touching. It lets a circle
	// slide along a face, and over the seam between two boxes.
	tolerance = 1e-7
	// Slop is the overlap that is not worth undoing, so that rounding far from the
	// origin never keeps a body moving.
	Slop = 1e-3
	// rim is the edge of a body's circle that bears no weight, so that a wall
	// which it touches is not also a floor or a ceiling.
	rim = 2 * Slop
	// minStride keeps a body that can climb nothing from crawling.
	minStride = 0.05
	// edgeStride is how Reach feels along an edge, and so the widest hole that it
	// can miss.
	edgeStride = 0.01
	// levelTolerance forgives a step whose height was rounded to a float32.
	levelTolerance = 1e-5
)

const (
	// MaxPieces bounds the shapes and triangles in a Space.
	MaxPieces = 1 << 14
	// MaxTriangles is far more than a level needs for its collisions, and takes
	// about 16 MiB.
	MaxTriangles = 1 << 18
	// leafTriangles share a node of a mesh's tree.
	leafTriangles = 4
	// maxSlides is how many faces one stride may meet; what is left of it after
	// that is dropped. A corner takes two.
	maxSlides = 4
	// maxNudges are enough to leave a corner, or to find the middle of a gap.
	maxNudges = 8
	// MaxStoreys is the most floors, one above another, that Storeys finds, from
	// at most maxLevels heights of surfaces.
	MaxStoreys = 64
	maxLevels  = 2 * MaxStoreys
	// The rings of a search for a refuge are fine enough to find the way out of
	// a corner, and few enough to cover metres from a start of millimetres.
	ringPlaces = 16
	ringGrowth = 1.25
	// maxRefugeWork lets the search try every place among hundreds of obstacles,
	// and ends it within a tenth of a second among any number.
	maxRefugeWork = 5_000_000
)

// Work is counted in units of about ten nanoseconds.
const (
	boundsWork  = 1
	testWork    = 10 // for a circle against an outline or a face
	addWork     = 10
	tiltedWork  = 150 // for cutting an outline from a tilted box
	clipWork    = 30  // and from a triangle
	terrainWork = 8   // for each facet
)
