package gallery

import (
	"runtime"
	"runtime/metrics"
)

// allocated is how many bytes the process has allocated since it started.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collectSince frees a large asset's garbage. Left alone, the collector would
// take that peak for the norm, and let the heap grow to twice as much.
func collectSince(before uint64) {
	if allocated()-before > collectBytes {
		runtime.GC()
	}
}
