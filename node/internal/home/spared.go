package home

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
)

// spared are the files that could not be read, and that the node does without. They stay
// where they are until their name is needed, and are never overwritten.
type spared struct {
	mu sync.Mutex
	// notices are by path, and nil for those that have been told of.
	notices map[string]error
}

func (s *spared) add(path string, notice error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.notices == nil {
		s.notices = map[string]error{}
	}
	s.notices[path] = notice
}

// Damaged tells of the files that Namespaces has passed over, while they are there.
func (h *Home) Damaged() (notices []error) {
	h.spared.mu.Lock()
	defer h.spared.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(h.spared.notices)) {
		if notice := h.spared.notices[path]; notice != nil && exists(path) {
			notices = append(notices, notice)
		}
	}
	return notices
}

func (s *spared) write(path string, doc document, durable bool) error {
	if err := s.moveAside(path); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return write(path, doc, durable)
}

func (s *spared) moveAside(path string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, is := s.notices[path]; !is {
		return nil
	}
	aside := path + ".damaged"
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s.%d.damaged", path, n)
	}
	if err := os.Rename(path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	delete(s.notices, path)
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
