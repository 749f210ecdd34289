package ledger

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Change sets a record, or with a nil Value deletes it.
type Change struct {
	Key   string
	Value []byte
}

// Size is what a record counts towards MaxState.
func (c Change) Size() int64 { return sizeOf(len(c.Key), len(c.Value)) }

func sizeOf(key, value int) int64 { return recordBytes + int64(key) + int64(value) }

// Records are a whole state, sorted by key.
type Records []Change

// Under gives the records whose keys have a prefix, without it.
func (r Records) Under(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		first, _ := slices.BinarySearchFunc(r, prefix, func(c Change, key string) int { return strings.Compare(c.Key, key) })
		for _, record := range r[first:] {
			key, ok := strings.CutPrefix(record.Key, prefix)
			if !ok || !yield(key, record.Value) {
				return
			}
		}
	}
}

func (r Records) check() error {
	var size int64
	for _, record := range r {
		if err := checkKey(len(record.Key)); err != nil {
			return err
		}
		size += record.Size()
	}
	return checkState(size)
}

func checkKey(length int) error {
	if length > maxKey {
		return fmt.Errorf("a key has more than %d KiB", maxKey>>10)
	}
	return nil
}

func checkState(size int64) error {
	if size > MaxState {
		return fmt.Errorf("the state has more than %d MiB", MaxState>>20)
	}
	return nil
}

// changes are encoded: for each, the key's length, the value's length plus one or 0 to
// delete, the key and the value.
type changes []byte

func appendChange[K string | []byte](to []byte, key K, value []byte) []byte {
	var length uint64
	if value != nil {
		length = uint64(len(value)) + 1
	}
	to = binary.AppendUvarint(binary.AppendUvarint(to, uint64(len(key))), length)
	return append(append(to, key...), value...)
}

func (c changes) cut() (key, value []byte, rest changes, ok bool) {
	keyLength, n := binary.Uvarint(c)
	if n <= 0 {
		return nil, nil, nil, false
	}
	length, m := binary.Uvarint(c[n:])
	if m <= 0 || keyLength > uint64(len(c)-n-m) {
		return nil, nil, nil, false
	}
	key, rest = c[n+m:][:keyLength], c[n+m:][keyLength:]
	if length == 0 {
		return key, nil, rest, true
	}
	if length-1 > uint64(len(rest)) {
		return nil, nil, nil, false
	}
	return key, rest[:length-1], rest[length-1:], true
}

func (c changes) wellFormed() bool {
	ok := true
	for ok && len(c) > 0 {
		_, _, c, ok = c.cut()
	}
	return ok
}

func (c changes) all(yield func(key, value []byte) bool) {
	for {
		key, value, rest, ok := c.cut()
		if !ok || !yield(key, value) {
			return
		}
		c = rest
	}
}

// contents is a state with its values.
type contents map[string][]byte

func (m contents) apply(c changes) error {
	for key, value := range c.all {
		if value == nil {
			delete(m, string(key))
		} else {
			m[string(key)] = bytes.Clone(value)
		}
	}
	return nil
}

func (m contents) sorted() Records {
	records := slices.Grow(Records(nil), len(m))
	for key, value := range m {
		records = append(records, Change{key, value})
	}
	slices.SortFunc(records, func(a, b Change) int { return strings.Compare(a.Key, b.Key) })
	return records
}

// census is a state without its values.
type census struct {
	sizes map[string]int64
	total int64
	label []byte
}

func (s *census) noteLabel(key, value []byte) {
	if string(key) == LabelKey {
		s.label = bytes.Clone(value)
	}
}

func newCensus() *census { return &census{sizes: map[string]int64{}} }

func (s *census) apply(c changes) error {
	for key, value := range c.all {
		s.noteLabel(key, value)
		old := s.sizes[string(key)]
		if value == nil {
			delete(s.sizes, string(key))
			s.total -= old
		} else if size := sizeOf(len(key), len(value)); size != old {
			s.sizes[string(key)] = size
			s.total += size - old
		}
	}
	return nil
}

// admit refuses changes from elsewhere that could pass a limit.
func (s *census) admit(c changes) error {
	total := s.total
	for key, value := range c.all {
		if value != nil {
			total += max(0, sizeOf(len(key), len(value))-s.sizes[string(key)])
		}
		if len(key) > maxKey || total > MaxState {
			return cmp.Or(checkKey(len(key)), checkState(total))
		}
	}
	return nil
}

// add counts a record, unless its key has been counted.
func (s *census) add(key, value []byte) bool {
	if _, repeated := s.sizes[string(key)]; repeated {
		return false
	}
	s.noteLabel(key, value)
	size := sizeOf(len(key), len(value))
	s.sizes[string(key)] = size
	s.total += size
	return true
}
