package stage

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	// readersMark starts the key under which a store lists the worlds that may read another
	// key. It is not UTF-8, and scripts cannot use it.
	readersMark = "\xffreaders "
	// maxReaders is far more worlds than one game has.
	maxReaders = 64
	// maxSources bounds the stores that a visit has the node read and keep in memory.
	maxSources = 32
)

// key reads a key that is a script's to use.
func (c call) key(n int) string {
	key := c.arg(n, "key").ownText(maxStoreKey)
	if strings.HasPrefix(key, readersMark) {
		c.fail("keys that start with %q are reserved", readersMark)
	}
	return key
}

// world reads an import's short name, or a link.
func (a argument) world() string {
	_, link := a.worldLink()
	return link.Namespace
}

func (k *keepsakes) share(c call) int {
	k.open(c)
	key := c.key(1)
	var readers []string
	if given := c.arg(2, "worlds"); !given.absent() {
		list, ok := c.L.Get(2).(*lua.LTable)
		if !ok {
			c.fail(`worlds must be a list of imports or links, such as {"wilds"}`)
		}
		c.group.Each(c.L, list, func(_, value lua.LValue) {
			if len(readers) == maxReaders {
				c.fail("a key can be shared with at most %d worlds", maxReaders)
			}
			given.value, given.label = value, "each of worlds"
			readers = append(readers, given.world())
		})
	}
	var listed []byte
	if slices.Sort(readers); len(readers) > 0 {
		listed = []byte(strings.Join(slices.Compact(readers), " "))
	}
	k.put(c, readersMark+key, listed)
	return 0
}

// borrow gives another world's value, or nil. A key that is not shared looks like one that
// is not set, so that no world learns where else the player has been.
func (k *keepsakes) borrow(c call, from, key string) []byte {
	c.group.Charge(c.L, requestCost, 0)
	if !slices.Contains(k.sources, from) {
		if len(k.sources) == maxSources {
			c.fail("a world can read from at most %d others in one visit", maxSources)
		}
		k.sources = append(k.sources, from)
	}
	others, ok := c.cfg.Store.(Neighborhood)
	if !ok || !slices.Contains(strings.Fields(string(others.Peek(from, readersMark+key))), c.cfg.Presence.World) {
		return nil
	}
	return others.Peek(from, key)
}

// Neighborhood is a Store that lies beside those of other worlds.
type Neighborhood interface {
	// Peek gives the value of a key in another world's store, or nil.
	Peek(world, key string) []byte
}
