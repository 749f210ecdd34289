package obj

// The limits on bytes, triangles, vertices, files and textures are package intake's.
const (
	// maxMaterials bounds those a model uses, each a part, and again those its
	// libraries define.
	maxMaterials = 1 << 16
	// maxLibraries is far more than tools write, which is one for each object at most.
	maxLibraries = 256
	// sniffBytes leaves room for a licence in comments before the first vertex.
	sniffBytes = 64 << 10
	// maxStrange is how many unknown statements Sniff lets pass: a tool's own, or
	// the lines of a comment that lost their mark.
	maxStrange = 4
)
