package stage

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxStore is room for settings and saved games, and is written whole in a moment.
	maxStore    = 1 << 20
	maxStoreKey = 256
	// storeEntryBytes is what a key costs beyond its bytes and its value's.
	storeEntryBytes = 16
)

// Store keeps a player's ParaStore between visits. Scripts see its errors.
type Store interface {
	// Load is called once, at the first use.
	Load() (map[string][]byte, error)
	// Put sets a value, or with nil deletes it, after which all come to size bytes,
	// growth more than before. It does not wait for the disk.
	Put(key string, value []byte, size, growth int64) error
}

// keepsakes are ParaStore's values, packed.
type keepsakes struct {
	values map[string][]byte
	size   int64
	// unreadable is why there are none.
	unreadable error
	// sources are the other worlds whose keys have been asked for.
	sources []string
}

func entrySize(key string, value []byte) int64 {
	if value == nil {
		return 0
	}
	return int64(storeEntryBytes + len(key) + len(value))
}

func (s *Stage) installStore() {
	k := &keepsakes{}
	s.group.Library("ParaStore", s.bind(api{"Get": k.get, "Set": k.set, "Keys": k.keys, "Share": k.share, "Offer": call.offerFile}))
}

func (k *keepsakes) open(c call) {
	if !c.cfg.Player {
		c.fail("only scripts on a player's node have a store: a hosted group's globals are saved by themselves")
	}
	if k.values == nil && k.unreadable == nil {
		if k.values = map[string][]byte{}; c.cfg.Store != nil {
			k.values, k.unreadable = c.cfg.Store.Load()
		}
		for key, value := range k.values {
			k.size += entrySize(key, value)
		}
	}
	c.must(k.unreadable)
}

func (k *keepsakes) get(c call) int {
	k.open(c)
	key := c.key(1)
	value := k.values[key]
	if given := c.arg(2, "world"); !given.absent() {
		if from := given.world(); from != c.cfg.Presence.World {
			value = k.borrow(c, from, key)
		}
	}
	return c.results(c.group.Unpack(c.L, value))
}

func (k *keepsakes) set(c call) int {
	k.open(c)
	key := c.key(1)
	value, err := c.group.Pack(c.L, c.L.Get(2))
	if err != nil {
		c.fail("value cannot be saved: %v", err)
	}
	k.put(c, key, value)
	return 0
}

func (k *keepsakes) put(c call, key string, value []byte) {
	c.group.Charge(c.L, requestCost, 0)
	if slices.Equal(value, k.values[key]) {
		return
	}
	growth := entrySize(key, value) - entrySize(key, k.values[key])
	if growth > 0 && k.size+growth > maxStore {
		c.fail("the store would have %d bytes, and the limit is %d: set some keys to nil", k.size+growth, maxStore)
	}
	if c.cfg.Store != nil {
		c.must(c.cfg.Store.Put(key, value, k.size+growth, growth))
	}
	if k.size += growth; value == nil {
		delete(k.values, key)
	} else {
		k.values[key] = value
	}
}

func (k *keepsakes) keys(c call) int {
	k.open(c)
	prefix := ""
	if given := c.arg(1, "prefix"); !given.absent() {
		prefix = given.text(maxStoreKey)
	}
	count := len(k.values)
	c.group.Charge(c.L, int64(count*(itemCost+bits.Len(uint(count)))), 0)
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(k.values)), func(key string) bool {
		return !strings.HasPrefix(key, prefix) || strings.HasPrefix(key, readersMark)
	})
	slices.Sort(keys)
	return c.results(listOf(c, keys, func(key string) lua.LValue {
		c.group.Charge(c.L, resultCost, int64(len(key)))
		return lua.LString(strings.Clone(key))
	}))
}
