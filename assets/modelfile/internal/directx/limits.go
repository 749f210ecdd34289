package directx

// The limits on bytes, triangles, files and textures are package intake's, and
// those on rigs are package model's.
const (
	// maxInflated keeps a small compressed file from costing what a huge one does.
	maxInflated = 128 << 20
	// maxBlocks lets maxInflated come in blocks a quarter full. Each costs as much
	// to start as a full one.
	maxBlocks = 4 * maxInflated / blockBytes
	// maxValues keeps the numbers and strings of the parsed file to about 200 MiB.
	// A million triangles with normals and UVs take half as many.
	maxValues = 24 << 20
	// maxObjects allows an object for each channel that a rig may have, and for
	// what holds it.
	maxObjects = 1 << 19
	// maxDepth is far deeper than any skeleton, and ends a cycle of references.
	maxDepth = 256
	// maxVisits bounds the objects met in frames plus the parts and joints placed:
	// a few frames that refer to each other can describe billions.
	maxVisits = 1 << 18
	// maxParts is as many as a glTF model may have.
	maxParts = 1 << 16
)
