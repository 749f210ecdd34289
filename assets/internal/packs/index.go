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

	bolt "go.etcd.io/bbolt"
)

const (
	indexFile  = "index.db"
	placeBytes = 12
)

var (
	blocksBucket = []byte("blocks")
	packsBucket  = []byte("packs")

	errDamagedIndex = errors.New("the index is damaged")
)

// index maps keys to places, as of the last sync.
type index struct{ db *bolt.DB }

// openIndex opens the index at path and returns each pack's indexed length.
// One that does not read back whole is replaced by an empty one. Checking it
// here, at about 10 ms for 100,000 blocks, keeps repair out of every other path.
func openIndex(path string) (index, map[uint32]int64, error) {
	x, lengths, err := loadIndex(path)
	if _, fromOS := errors.AsType[*fs.PathError](err); err == nil || fromOS {
		return x, lengths, err
	}
	if err := os.Remove(path); err != nil {
		return index{}, nil, err
	}
	return loadIndex(path)
}

func loadIndex(path string) (x index, lengths map[uint32]int64, err error) {
	var file *os.File
	options := &bolt.Options{Timeout: lockWait, OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
		f, err := os.OpenFile(name, flag, mode)
		file = f
		return f, err
	}}
	lengths = map[uint32]int64{}
	err = guard(func() (err error) {
		if x.db, err = bolt.Open(path, 0o600, options); err != nil {
			return err
		}
		return x.db.View(func(tx *bolt.Tx) error { return readLengths(tx, lengths) })
	})
	if err != nil && x.db != nil {
		_ = x.db.Close() // the first error says more
	} else if err != nil && file != nil {
		_ = file.Close() // left open if bolt.Open panicked
	}
	return x, lengths, err
}

// readLengths fills lengths, and visits every entry to check its shape.
func readLengths(tx *bolt.Tx, lengths map[uint32]int64) error {
	blocks, packs := tx.Bucket(blocksBucket), tx.Bucket(packsBucket)
	if blocks == nil || packs == nil {
		return nil
	}
	var last []byte
	err := blocks.ForEach(func(k, v []byte) error {
		if len(k) != len(Key{}) || len(v) != placeBytes || bytes.Compare(last, k) >= 0 {
			return errDamagedIndex
		}
		last = k
		return nil
	})
	if err != nil {
		return err
	}
	return packs.ForEach(func(k, v []byte) error {
		if len(k) != 4 || len(v) != 8 {
			return errDamagedIndex
		}
		lengths[binary.BigEndian.Uint32(k)] = max(0, int64(binary.BigEndian.Uint64(v)))
		return nil
	})
}

// find returns the zero place for a key that is absent or cannot be read.
func (x index) find(key Key) (at place) {
	_ = guard(func() error {
		return x.db.View(func(tx *bolt.Tx) error {
			if blocks := tx.Bucket(blocksBucket); blocks != nil {
				if v := blocks.Get(key[:]); len(v) == placeBytes {
					at = place{binary.BigEndian.Uint32(v), binary.BigEndian.Uint32(v[4:]), binary.BigEndian.Uint32(v[8:])}
				}
			}
			return nil
		})
	})
	return at
}

// commit records places, deleting the zero ones, and packs' indexed lengths.
func (x index) commit(places map[Key]place, lengths map[*pack]int64) error {
	// bbolt takes quadratic time to insert many keys in random order.
	keys := slices.SortedFunc(maps.Keys(places), func(a, b Key) int { return bytes.Compare(a[:], b[:]) })
	return guard(func() error {
		return x.db.Update(func(tx *bolt.Tx) error {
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
	})
}

func encode(values ...uint32) []byte {
	b := make([]byte, 0, 4*len(values))
	for _, v := range values {
		b = binary.BigEndian.AppendUint32(b, v)
	}
	return b
}

// guard turns bbolt's panics and faults on damaged pages into an error.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v): delete %s to have it rebuilt", errDamagedIndex, cause, indexFile)
		}
	}()
	return f()
}
