package gltf

import "fmt"

const (
	// maxBytes bounds the model's own file, and again all those it refers to.
	maxBytes = 256 << 20
	// maxJSONValues bounds the parsed document, where three bytes of JSON can
	// become a struct of a few hundred.
	maxJSONValues = 1 << 20
	// maxDepth is far deeper than any skeleton, and ends a cycle of nodes.
	maxDepth = 256
	// maxInstances bounds nodes visited plus primitives placed: a few nodes
	// that share children can describe billions.
	maxInstances = 1 << 16
	// maxTriangles counts every instance. The renderer draws no more in a frame.
	maxTriangles = 1 << 20
	// maxElements lets each corner of maxTriangles have all four attributes and
	// an index. Accessors may overlap or have no buffer, so size is no guide.
	maxElements = 16 << 20
	// maxFiles bounds the calls to open, each of which may go to the network.
	maxFiles = 1024
	// maxReference is longer than any path that a file system allows.
	maxReference = 4096
	// maxCoordinate keeps arithmetic on a model's box far from overflow.
	maxCoordinate = 1e12
	// maxInfluenceSets allows a vertex 32 joints, of which the strongest 4 are kept.
	maxInfluenceSets = 8
	// maxLights is more than a renderer gives to one picture.
	maxLights = 256
	// maxEmissive is far past white, and keeps sums of light finite.
	maxEmissive = 100
)

// budget counts something against its limit.
type budget struct {
	used, limit int
	of          string
}

func (b *budget) spend(n int) error {
	if n > b.limit-b.used {
		return b.exceeded()
	}
	b.used += n
	return nil
}

func (b *budget) exceeded() error {
	return fmt.Errorf("the model is over the limit of %d %s", b.limit, b.of)
}
