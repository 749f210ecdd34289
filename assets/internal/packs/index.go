package packs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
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

// index maps keys to places, as of the last sync.
type index struct {
	db      *bolt.DB
	damaged atomic.Bool
}

// openIndex opens the index at path, or an empty one if its seal is broken.
func openIndex(path string) (*index, error) {
	if !sealed(path) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait, NoSync: true, NoGrowSync: true})
	if err != nil {
		return nil, err
	}
	return &index{db: db}, nil
}

func (x *index) close() error {
	path := x.db.Path()
	if err := x.db.Close(); err != nil || x.damaged.Load() {
		return err
	}
	return seal(path)
}

// lengths returns how many bytes of each pack are indexed.
func (x *index) lengths() (map[uint32]int64, error) {
	lengths := map[uint32]int64{}
	err := x.guard(x.db.View, func(tx *bolt.Tx) error {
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
	_ = x.guard(x.db.View, func(tx *bolt.Tx) error {
		if blocks := tx.Bucket(blocksBucket); blocks != nil {
			if v := blocks.Get(key[:]); len(v) == placeBytes {
				at = place{binary.BigEndian.Uint32(v), binary.BigEndian.Uint32(v[4:]), binary.BigEndian.Uint32(v[8:])}
			}
		}
		return nil
	})
	return at
}

// commit records places, deleting the zero ones, and packs' indexed lengths.
func (x *index) commit(places map[Key]place, lengths map[*pack]int64) error {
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
		if cause := recover(); cause != nil {
			x.damaged.Store(true)
			err = fmt.Errorf("its index is damaged (%v): restart the node, which rebuilds it", cause)
		}
	}()
	return transact(f)
}
