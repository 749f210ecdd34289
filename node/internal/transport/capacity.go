package transport

import (
	"runtime/debug"

	"github.com/pbnjay/memory"
)

const (
	// A machine with ampleMemory has the limits in full. A smaller one has its share of
	// them, down to that of leastMemory.
	ampleMemory = 8 << 30
	leastMemory = 512 << 20
)

// capacity is the limits that bound what peers can send and leave unread. Full receive
// windows on all of them come to under half of the memory.
type capacity struct {
	conns, incoming int
	windows         int64
}

func capacityFor(bytes int64) capacity {
	mib := min(max(bytes, leastMemory), ampleMemory) >> 20
	share := func(full int64) int64 { return full * mib / (ampleMemory >> 20) }
	return capacity{conns: int(share(maxConns)), incoming: int(share(maxIncoming)), windows: share(maxWindows)}
}

// machineCapacity heeds GOMEMLIMIT, which is how a container or a service says its size.
func machineCapacity() capacity {
	limit := debug.SetMemoryLimit(-1)
	if total := int64(memory.TotalMemory()); total > 0 {
		limit = min(limit, total)
	}
	return capacityFor(limit)
}
