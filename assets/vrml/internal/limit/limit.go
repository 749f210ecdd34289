// Package limit holds the bounds on a scene, with the budgets and the list of
// warnings that the decoder's parts share.
package limit

import (
	"fmt"
	"slices"
)

// What one scene may hold, with all the files that it inlines.
const (
	// Bytes of text, once unpacked, are as many as a node reads for one asset.
	Bytes = 64 << 20
	// Files bounds the calls to open, each of which may go to the network.
	Files = 1024
	// Reference is longer than any path that a file system allows.
	Reference = 4096
	// Name bounds what is hashed each time that a PROTO's body is copied.
	Name = 256
	// Depth is far deeper than any skeleton, and ends a cycle of files.
	Depth = 200
	// Nodes counts each PROTO instance and Inline afresh, and again each USE: a
	// few lines can describe billions.
	Nodes = 1 << 17
	// Fields allows for eight on every node.
	Fields = 8 * Nodes
	// ProtoFields are searched in turn.
	ProtoFields = 1024
	// Numbers lets each of Triangles have normals and texture coordinates.
	Numbers = 1 << 24
	// Triangles counts every instance. The renderer draws no more in a frame.
	Triangles = 1 << 20
	// SolidTriangles is the most that the simulation takes as one collider.
	SolidTriangles = 1 << 18
	// BuiltPixels are decoded while a script waits, which takes a tenth of a second.
	BuiltPixels = 2048 * 2048
	// Magnitude is what numbers are clamped to, so that a product of two fits a
	// float32. Files write 3e38 for "no limit".
	Magnitude = 1e18
	// Coordinate keeps arithmetic on a model's box far from overflow.
	Coordinate = 1e12
	// StringNumbers is how many numbers weigh as much as an empty string.
	StringNumbers = 2

	maxWarnings = 32 // keeps a file from flooding the log
)

// Budget counts something against its limit.
type Budget struct {
	Used, Limit int
	Of          string
}

// Spend fails, and counts nothing, if there is not so much left.
func (b *Budget) Spend(n int) error {
	if n > b.Limit-b.Used {
		return fmt.Errorf("the scene is over the limit of %d %s", b.Limit, b.Of)
	}
	b.Used += n
	return nil
}

// Warnings name what was left out, each once.
type Warnings []string

// Add formats a warning.
func (w *Warnings) Add(format string, args ...any) {
	if len(*w) > maxWarnings {
		return
	}
	switch warning := fmt.Sprintf(format, args...); {
	case slices.Contains(*w, warning):
	case len(*w) == maxWarnings:
		*w = append(*w, "further warnings are left out")
	default:
		*w = append(*w, warning)
	}
}
