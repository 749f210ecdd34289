package dht

import (
	"bytes"
	"errors"
	"sync"
)

var errOlder = errors.New("a newer record is held")

// recordStore holds the best record that has been put for each name.
type recordStore struct {
	mu    sync.Mutex
	held  map[string]*entry
	quota quota
}

func newRecordStore() *recordStore {
	s := &recordStore{held: map[string]*entry{}}
	s.quota = newQuota(func(e *entry) { delete(s.held, e.key) })
	return s
}

// get gives bytes that must not be changed, or nil.
func (s *recordStore) get(key string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.held[key]; e != nil && !e.lapsed() {
		return e.value
	}
	return nil
}

func (s *recordStore) put(from source, key string, data []byte) error {
	if err := (validator{}).Validate(key, data); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota.sweep()
	e, old := &entry{from: from, key: key, value: data}, s.held[key]
	if old != nil {
		if !old.lapsed() && outranks(old.value, data) {
			return errOlder
		}
		// Anyone can put a name. Charging it to whichever site has less keeps a flooder
		// from taking it on and having it dropped with the flood.
		if old.from.site == "" || from.site != "" && s.quota.usedAt(from.site)+e.size() >= s.quota.usedAt(old.from.site) {
			return s.quota.renew(old, data)
		}
	}
	if !s.quota.makeRoom(from, e.size()) {
		if old != nil && s.held[key] == old {
			return s.quota.renew(old, data)
		}
		return errNoRoom
	}
	if old := s.held[key]; old != nil {
		s.quota.drop(old)
	}
	s.held[key] = e
	s.quota.add(e)
	return nil
}

// outranks compares two valid records of a name.
func outranks(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return false
	}
	i, err := validator{}.Select("", [][]byte{b, a})
	return err == nil && i == 1
}
