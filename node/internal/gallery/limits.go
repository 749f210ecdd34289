package gallery

import "time"

const (
	// maxAssets bounds the reports that a world can cause, and the goroutines
	// that wait their turn to load.
	maxAssets = 4096
	// maxLoading hides the network's latency without decoding many large files
	// at once.
	maxLoading = 4
	// maxFileBytes bounds an asset's file together with those it refers to.
	maxFileBytes = 256 << 20
	// maxDecodedBytes is what a stranger's world may keep in a player's memory.
	maxDecodedBytes = 1 << 30
	// maxPath is room for a long path inside a link.
	maxPath = 4096

	// loadTimeout frees a turn that a silent peer holds. What was fetched by
	// then is kept, so a large file arrives over several tries.
	loadTimeout = time.Minute
	// The wait before trying again doubles from firstRetry to lastRetry.
	firstRetry = 2 * time.Second
	lastRetry  = time.Minute
)
