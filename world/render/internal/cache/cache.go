// Package cache keeps what is costly to make and likely to be wanted in the
// next frame too, within a bound.
package cache

import "cmp"

// idleFrames is how long an unused entry stays: ten seconds or so, enough for
// a player to look away and back.
const idleFrames = 600

// Cache is a map that forgets. The zero value is empty and ready.
type Cache[K comparable, V any] struct {
	// Idle, if not zero, is the frames that an unused entry stays.
	Idle uint64

	entries map[K]*entry[V]
	frame   uint64
	// held is the cost of all entries, and spent of those this frame has used.
	held, spent int
}

type entry[V any] struct {
	value    V
	cost     int
	lastUsed uint64
}

// Get returns the value for key, building it if need be. It refuses once the
// costs of the keys used in this frame would pass limit, whether or not the
// value is at hand, so that a picture never depends on earlier ones. To
// hold no more than limit, it drops all that this frame has not used.
func (c *Cache[K, V]) Get(key K, cost, limit int, build func() V) (value V, ok bool) {
	e := c.entries[key]
	if e != nil && e.lastUsed == c.frame {
		return e.value, true
	}
	if c.spent+cost > limit {
		return value, false
	}
	if e == nil {
		if c.held+cost > limit {
			c.dropIdle(1)
		}
		if c.entries == nil {
			c.entries = map[K]*entry[V]{}
		}
		e = &entry[V]{value: build(), cost: cost}
		c.entries[key] = e
		c.held += cost
	}
	e.lastUsed = c.frame
	c.spent += cost
	return e.value, true
}

// EndFrame drops the entries that have been idle for long.
func (c *Cache[K, V]) EndFrame() {
	c.dropIdle(cmp.Or(c.Idle, idleFrames))
	c.frame++
	c.spent = 0
}

func (c *Cache[K, V]) dropIdle(frames uint64) {
	for key, e := range c.entries {
		if c.frame-e.lastUsed >= frames {
			delete(c.entries, key)
			c.held -= e.cost
		}
	}
}
