// Package book tells which of a presence machine's records a checkpoint must put, and
// encodes them. It does not know what they mean.
package book

import (
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// Records are what a checkpoint has put, in the order of their keys.
type Records = iter.Seq2[string, []byte]

// Put takes a record that has changed, and keeps the slice. A nil value deletes it.
type Put = func(key string, value []byte)

// Book follows one machine's records. A nil Book is for a member that keeps none.
type Book struct {
	touched map[string]struct{}
	// kept has a hash of each record that has been put.
	kept map[string]uint64
	seed maphash.Seed
}

// Open starts from the records that were put before. It gives nil for nil.
func Open(saved Records) *Book {
	if saved == nil {
		return nil
	}
	b := &Book{touched: map[string]struct{}{}, kept: map[string]uint64{}, seed: maphash.MakeSeed()}
	for key, value := range saved {
		b.kept[key] = maphash.Bytes(b.seed, value)
	}
	return b
}

// Touch says that a record may have changed.
func (b *Book) Touch(prefix, name string) {
	if b != nil {
		b.touched[prefix+name] = struct{}{}
	}
}

// Disown leaves a record to a caller that puts it itself.
func (b *Book) Disown(key string) { delete(b.kept, key) }

// TouchKept touches every record that has been put.
func (b *Book) TouchKept() {
	if b != nil {
		for key := range b.kept {
			b.touched[key] = struct{}{}
		}
	}
}

// Checkpoint puts the touched records whose values differ from those last put.
func (b *Book) Checkpoint(put Put, valueOf func(key string) []byte) {
	if b == nil || len(b.touched) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(b.touched)) {
		value := valueOf(key)
		old, had := b.kept[key]
		if sum := maphash.Bytes(b.seed, value); value != nil && (!had || sum != old) {
			b.kept[key] = sum
			put(key, value)
		} else if value == nil && had {
			delete(b.kept, key)
			put(key, nil)
		}
	}
	b.touched = map[string]struct{}{}
}

// Under gives the records whose keys have a prefix, without it. It gives nil for nil.
func Under(saved Records, prefix string) Records {
	if saved == nil {
		return nil
	}
	return func(yield func(string, []byte) bool) {
		for key, value := range saved {
			if name, under := strings.CutPrefix(key, prefix); under && !yield(name, value) {
				return
			}
		}
	}
}

// maxItems is more than any record's lists hold.
const maxItems = 1024

// The options are valid.
var decoding, _ = cbor.DecOptions{
	MaxNestedLevels: 8, MaxArrayElements: maxItems, MaxMapPairs: 64,
	IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
}.DecMode()

// Encode is for plain structs, which cannot fail.
func Encode[T any](record T) []byte {
	data, _ := cbor.Marshal(record)
	return data
}

// Decode skips the keys that it does not know.
func Decode[T any](data []byte) (record T, err error) {
	err = decoding.Unmarshal(data, &record)
	return record, err
}
