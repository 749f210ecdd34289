package declare

const (
	// maxParts bounds the fields, requests and choices of a declaration, counting each
	// use of a shared one. A large web API has a few hundred.
	maxParts = 4096
	// maxDepth is how far lists and tables may nest; a message goes no deeper than 64.
	maxDepth = 32
	// maxInterfaces bounds what one neuron makes its node announce.
	maxInterfaces = 16
	// maxIRI and maxName are in bytes. Refusals quote names, and searches carry IRIs.
	maxIRI, maxName = 512, 128
	// maxText is room for a paragraph.
	maxText = 4096
	// maxWhole is the last of the integers that a number holds without a gap.
	maxWhole = 1 << 53
	// maxListed is how many choices a refusal lists.
	maxListed = 8
	// partBytes is about the size of a Field.
	partBytes = 200
)
