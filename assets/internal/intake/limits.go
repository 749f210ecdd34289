package intake

import "fmt"

const (
	// MaxBytes bounds a model's own file, and again all those it refers to.
	MaxBytes = 256 << 20
	// MaxTriangles counts every instance. The renderer draws no more in a frame.
	MaxTriangles = 1 << 20
	// MaxVertices lets every corner of MaxTriangles have its own.
	MaxVertices = 3 * MaxTriangles
	// MaxCoordinate keeps arithmetic on a model's box far from overflow.
	MaxCoordinate = 1e12
	// MaxName is longer than any path that a file system allows.
	MaxName = 4096
	// maxTexturePixels keeps a model's decoded textures within 128 MiB.
	maxTexturePixels = 32 << 20
	// maxDecodedPixels, before halving, is eight of the largest pictures: a few
	// seconds' work.
	maxDecodedPixels = 128 << 20
	// maxFiles bounds the calls to open, each of which may go to the network.
	maxFiles = 1024
	// maxWarnings keeps a model from flooding the log.
	maxWarnings = 32
	// maxCounted bounds those past maxWarnings that are remembered so as to count
	// each once.
	maxCounted = 4096
	// maxWarningBytes is room for a path and a cause.
	maxWarningBytes = 1024
)

// InRange reports whether x is a number, and within MaxCoordinate of zero.
func InRange(x float64) bool { return x >= -MaxCoordinate && x <= MaxCoordinate }

// OverLimit is the error for having too many of something.
func OverLimit(limit int, of string) error {
	return fmt.Errorf("the model is over the limit of %d %s", limit, of)
}
