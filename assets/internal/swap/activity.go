package swap

import (
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
)

// servedMemory is how long a peer counts as being served after its last bytes.
const servedMemory = 30 * time.Second

// served is the bytes of blocks that a peer has had since it last had none for servedMemory.
type served struct {
	bytes int64
	last  time.Time
}

func (s *served) add(bytes int) {
	now := time.Now()
	if now.Sub(s.last) > servedMemory {
		s.bytes = 0
	}
	s.bytes, s.last = s.bytes+int64(bytes), now
}

// Served gives the bytes of blocks that each connected peer has lately been sent.
func (s *Swap) Served() map[peer.ID]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	bytes := map[peer.ID]int64{}
	for id, l := range s.links {
		if time.Since(l.served.last) <= servedMemory {
			bytes[id] = l.served.bytes
		}
	}
	return bytes
}

// Fetching says whether the source waits for blocks from the network.
func (src *Source) Fetching() bool {
	src.swap.mu.Lock()
	defer src.swap.mu.Unlock()
	return src.swap.active[src]
}
