package transport

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/libp2p/go-libp2p/core/protocol"
)

const (
	// maxProtocols is twice as many as a node speaks. Any more are counted together,
	// with the bytes that choose a stream's protocol.
	maxProtocols  = 32
	otherProtocol = "other"
)

// Volume is bytes on streams.
type Volume struct{ In, Out int64 }

type volume struct{ in, out atomic.Int64 }

// volumes replaces its map to add a protocol, so that counting takes no lock.
type volumes struct {
	adding sync.Mutex
	known  atomic.Pointer[map[protocol.ID]*volume]
	other  volume
}

func (v *volumes) all() map[protocol.ID]*volume {
	if known := v.known.Load(); known != nil {
		return *known
	}
	return nil
}

func (v *volumes) of(id protocol.ID) *volume {
	if found := v.all()[id]; found != nil {
		return found
	}
	if id == "" {
		return &v.other
	}
	v.adding.Lock()
	defer v.adding.Unlock()
	if len(v.all()) >= maxProtocols {
		return &v.other
	}
	grown := map[protocol.ID]*volume{id: {}}
	maps.Copy(grown, v.all())
	v.known.Store(&grown)
	return grown[id]
}

// Volumes is what has passed since the start, by protocol.
func (t *Transport) Volumes() map[string]Volume {
	v := &t.traffic.volumes
	all := map[string]Volume{otherProtocol: {v.other.in.Load(), v.other.out.Load()}}
	for id, counted := range v.all() {
		all[string(id)] = Volume{counted.in.Load(), counted.out.Load()}
	}
	return all
}
