package gallery

import (
	"crypto/sha256"
	"fmt"
	"sync"
)

// rework counts the decoding that scripts wait for, of files decoded before. The
// first time is free, as it is in the background: the files themselves bound it.
type rework struct {
	mu    sync.Mutex
	seen  map[digest]bool
	bytes int64
}

// TakeRework gives the bytes that Load has read and decoded anew since the last
// call, for assets that had been freed. It is zero with Config.Background.
func (g *Gallery) TakeRework() (bytes int64) {
	g.rework.mu.Lock()
	defer g.rework.mu.Unlock()
	bytes, g.rework.bytes = g.rework.bytes, 0
	return bytes
}

// noteWork takes what was just decoded, before it is shrunk, or nil.
func (g *Gallery) noteWork(a *Asset, s *source, c *content) {
	if g.cfg.Background {
		return
	}
	id, r := sha256.Sum256(fmt.Appendf(nil, "%s %s", a.kind, s.name(a))), &g.rework
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.seen[id] && len(r.seen) < maxRemembered {
		r.seen[id] = true
		return
	}
	if r.bytes += a.kind.maxBytes() - s.room; c == nil {
		return
	}
	w := c.fixedWeight()
	r.bytes += w.meshes + w.pictures + w.sounds
	for _, img := range c.pictures() {
		r.bytes += int64(len(img.Pix))
	}
}
