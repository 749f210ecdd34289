package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	groupsDir = "groups"
	// maxLabel keeps a file's name short enough for Windows, under a deep home.
	maxLabel = 24
)

// shelved is the file of one part.
type shelved struct {
	versioned
	// Group and Part are for a person: the file's name only hints at them.
	Group string `json:"group"`
	Part  string `json:"part"`
	CRC32 uint32 `json:"crc32"`
	Data  []byte `json:"data"`
}

// Shelf keeps the parts of one hosted group's data. It is safe for concurrent use.
type Shelf struct {
	dir, group string
	report     func(error)
	writer     sync.WaitGroup

	mu sync.Mutex
	// unwritten has the latest of each part until it is on the disk.
	unwritten       map[string]*shelved
	due             map[string]bool
	writing, closed bool

	// The writer alone uses sound, the parts whose files may be replaced, and failure,
	// the last that it reported.
	sound   map[string]bool
	failure string
}

// Shelf opens that of a group. report hears of what cannot be saved, from any goroutine.
func (h *Home) Shelf(namespace, group string, report func(error)) *Shelf {
	folder := namespace
	if folder == "" || strings.ContainsFunc(folder, unsafeInName) {
		folder = fileName(namespace)
	}
	return &Shelf{
		dir: filepath.Join(h.dir, groupsDir, folder), group: group, report: report,
		unwritten: map[string]*shelved{}, due: map[string]bool{}, sound: map[string]bool{},
	}
}

func unsafeInName(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// fileName is legal on every system, and differs for different names even where case
// is ignored.
func fileName(names ...string) string {
	var labels string
	digest := sha256.New()
	for _, name := range names {
		label := strings.Join(strings.FieldsFunc(strings.ToLower(name), unsafeInName), "_")
		labels += label[:min(len(label), maxLabel)] + "-"
		_, _ = fmt.Fprintf(digest, "%d:%s", len(name), name) // a hash takes all
	}
	return fmt.Sprintf("%s%x", strings.TrimLeft(labels, "-"), digest.Sum(nil)[:8])
}

func (s *Shelf) path(part string) string {
	return filepath.Join(s.dir, fileName(s.group, part)+".json")
}

// Load gives what was last saved, or nil for a part that never was.
func (s *Shelf) Load(part string) ([]byte, error) {
	s.mu.Lock()
	doc := s.unwritten[part]
	s.mu.Unlock()
	if doc != nil {
		return slices.Clone(doc.Data), nil
	}
	return s.read(part)
}

func (s *Shelf) read(part string) ([]byte, error) {
	var doc shelved
	switch err := read(s.path(part), &doc); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case doc.Data == nil || crc32.ChecksumIEEE(doc.Data) != doc.CRC32:
		return nil, damaged(s.path(part), errors.New("its data does not match its checksum"))
	}
	return doc.Data, nil
}

// Save keeps the slice, and returns before it is on the disk. Of several that wait,
// only the last is written. After Close it does nothing.
func (s *Shelf) Save(part string, data []byte) {
	if data == nil {
		data = []byte{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.unwritten[part] = &shelved{Group: s.group, Part: part, Data: data}
		s.wake()
	}
}

// wake has all that is unwritten tried, what failed before included.
func (s *Shelf) wake() {
	for part := range s.unwritten {
		s.due[part] = true
	}
	if !s.writing && len(s.due) > 0 {
		s.writing = true
		s.writer.Go(s.writeDue)
	}
}

func (s *Shelf) writeDue() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.due) > 0 {
		for _, part := range slices.Sorted(maps.Keys(s.due)) {
			doc := s.unwritten[part]
			delete(s.due, part)
			s.mu.Unlock()
			err := s.write(*doc)
			if err != nil && err.Error() != s.failure {
				s.failure = err.Error()
				s.report(err)
			}
			s.mu.Lock()
			if err == nil && s.unwritten[part] == doc {
				delete(s.unwritten, part)
				delete(s.due, part)
			}
		}
	}
	s.writing = false
}

// write leaves alone a file that it cannot read, which its owner may yet want.
func (s *Shelf) write(doc shelved) error {
	if !s.sound[doc.Part] {
		if _, err := s.read(doc.Part); err != nil {
			return fmt.Errorf("cannot save the data of group %q: %w", s.group, err)
		}
		s.sound[doc.Part] = true
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return fmt.Errorf("cannot save the data of group %q: %w", s.group, err)
	}
	doc.CRC32 = crc32.ChecksumIEEE(doc.Data)
	return write(s.path(doc.Part), &doc, true)
}

// Close returns when all that was saved is on the disk, or has been reported. It may be
// called twice.
func (s *Shelf) Close() {
	s.mu.Lock()
	if !s.closed {
		s.closed = true
		s.wake()
	}
	s.mu.Unlock()
	s.writer.Wait()
}
