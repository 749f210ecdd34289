package packs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
)

const (
	indexFile  = "index.db"
	placeBytes = 12
)

var (
	blocksBucket = []byte("blocks")
	packsBucket  = []byte("packs")
)

var (
	errNoIndex      = errors.New("the index cannot be written")
	errDamagedIndex = errors.New("its index is damaged: `paranode fsck` rebuilds it")
)

// index maps keys to places, as of the last sync. One that cannot be made, as on
// a full disk, is empty and takes nothing, so the store keeps the places in memory.
type index struct {
	path    string
	db      *bolt.DB
	damaged atomic.Bool
	// behind says that the last commit failed.
	behind bool
}

// openSealed opens the index, or an empty one if its seal is broken.
func (x *index) openSealed() {
	if !sealed(x.path) || x.open() != nil {
		x.reset()
	}
}

func (x *index) open() (err error) {
	x.db, err = bolt.Open(x.path, 0o600, &bolt.Options{Timeout: lockWait, NoSync: true, NoGrowSync: true})
	return err
}

// reset empties the index.
func (x *index) reset() {
	if x.db != nil {
		_ = x.db.Close()
	}
	x.db = nil
	x.damaged.Store(false)
	_ = os.Remove(x.path + sealSuffix)
	if err := os.Remove(x.path); err == nil || errors.Is(err, fs.ErrNotExist) {
		_ = x.open()
	}
}

func (x *index) close() error {
	if x.db == nil {
		return nil
	}
	if err := x.db.Close(); err != nil || x.damaged.Load() || x.behind {
		_ = os.Remove(x.path + sealSuffix)
		return err
	}
	_ = seal(x.path) // an index with none is rebuilt
	return nil
}

func (x *index) view(f func(*bolt.Tx) error) error {
	if x.db == nil {
		return nil
	}
	return x.guard(x.db.View, f)
}

// places lists the whole index, and fails if that is known to be damaged.
func (x *index) places() (map[Key]place, error) {
	places := map[Key]place{}
	err := x.view(func(tx *bolt.Tx) error {
		blocks := tx.Bucket(blocksBucket)
		if blocks == nil {
			return nil
		}
		var last []byte
		return blocks.ForEach(func(k, v []byte) error {
			if len(k) != len(Key{}) || len(v) != placeBytes || bytes.Compare(last, k) >= 0 {
				x.damaged.Store(true)
				return errDamagedIndex
			}
			places[Key(k)], last = decodePlace(v), k
			return nil
		})
	})
	if err == nil && x.damaged.Load() {
		err = errDamagedIndex
	}
	return places, err
}

func decodePlace(v []byte) place {
	return place{binary.BigEndian.Uint32(v), binary.BigEndian.Uint32(v[4:]), binary.BigEndian.Uint32(v[8:])}
}

// lengths returns how many bytes of each pack are indexed.
func (x *index) lengths() (map[uint32]int64, error) {
	lengths := map[uint32]int64{}
	err := x.view(func(tx *bolt.Tx) error {
		packs := tx.Bucket(packsBucket)
		if packs == nil {
			return nil
		}
		return packs.ForEach(func(k, v []byte) error {
			lengths[binary.BigEndian.Uint32(k)] = int64(binary.BigEndian.Uint64(v))
			return nil
		})
	})
	return lengths, err
}

// find returns the zero place for a key that is absent or cannot be read.
func (x *index) find(key Key) (at place) {
	_ = x.view(func(tx *bolt.Tx) error {
		if blocks := tx.Bucket(blocksBucket); blocks != nil {
			if v := blocks.Get(key[:]); len(v) == placeBytes {
				at = decodePlace(v)
			}
		}
		return nil
	})
	return at
}

// commit records places, deleting the zero ones, and packs' indexed lengths.
func (x *index) commit(places map[Key]place, lengths map[*pack]int64) error {
	if x.db == nil {
		return errNoIndex
	}
	// bbolt takes quadratic time to insert many keys in random order.
	keys := slices.SortedFunc(maps.Keys(places), func(a, b Key) int { return bytes.Compare(a[:], b[:]) })
	return x.guard(x.db.Update, func(tx *bolt.Tx) error {
		blocks, err := tx.CreateBucketIfNotExists(blocksBucket)
		for i := 0; i < len(keys) && err == nil; i++ {
			if at := places[keys[i]]; at == (place{}) {
				err = blocks.Delete(keys[i][:])
			} else {
				err = blocks.Put(keys[i][:], encode(at.pack, at.offset, at.length))
			}
		}
		if err != nil {
			return err
		}
		packs, err := tx.CreateBucketIfNotExists(packsBucket)
		for p, length := range lengths {
			if err == nil {
				err = packs.Put(encode(p.id), binary.BigEndian.AppendUint64(nil, uint64(length)))
			}
		}
		return err
	})
}

func encode(values ...uint32) []byte {
	b := make([]byte, 0, 4*len(values))
	for _, v := range values {
		b = binary.BigEndian.AppendUint32(b, v)
	}
	return b
}

// guard runs a transaction, and turns bbolt's panics and faults on pages that
// were damaged while the index was open into an error.
func (x *index) guard(transact func(func(*bolt.Tx) error) error, f func(*bolt.Tx) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			x.damaged.Store(true)
			err = errDamagedIndex
		}
	}()
	return transact(f)
}
