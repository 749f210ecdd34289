package home

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"
)

const (
	// storeDelay leaves half of the second that a crash may lose for the disk.
	storeDelay = 500 * time.Millisecond
	// maxStores is the disk space of all the stores: about two hundred full ones. Each counts
	// storeOverhead more than its size, which bounds their number too.
	maxStores, storeOverhead = 256 << 20, 4 << 10
)

var errStoresFull = fmt.Errorf("the stores of all worlds together have reached their limit of %d MiB", maxStores>>20)

type storeFile struct {
	versioned
	CRC32 uint32 `json:"crc32"`
	// Data is a map in CBOR, with byte strings for keys and values.
	Data []byte `json:"data"`
}

type storeValues = map[cbor.ByteString][]byte

// Store keeps what one world's scripts save on a player's node. Its errors are for those
// scripts, so only what it reports names a file. It is safe for concurrent use.
type Store struct {
	home   *Home
	path   string
	report func(error)
	// copies are the stores of other worlds, by path. They belong to Peek.
	copies map[string]storeCopy
	// saving is held while the file is written, and guards failure, the last reported.
	saving  sync.Mutex
	failure string

	mu                     sync.Mutex
	values                 storeValues
	timer                  *time.Timer
	unsaved, warned, ended bool
}

// Store gives that of a world, which only one may use at a time. report hears of what
// cannot be read or saved, from any goroutine.
func (h *Home) Store(namespace string, report func(error)) *Store {
	return &Store{home: h, path: h.storePath(namespace), report: report, copies: map[string]storeCopy{}}
}

func (h *Home) storePath(namespace string) string {
	name := namespace
	if name == "" || strings.ContainsFunc(name, unsafeInName) {
		name = fileName(name)
	}
	return filepath.Join(h.dir, storesDir, name+".json")
}

// Load reads the values, before any Put. A damaged file is kept, and counts as empty.
func (s *Store) Load() (map[string][]byte, error) {
	values, err := readStore(s.path)
	if d, is := errors.AsType[damage](err); is {
		s.home.spared.add(s.path, nil)
		s.report(d.advise("it is kept, and the world starts with nothing saved"))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.report(err)
		return nil, errors.New("the store cannot be read: the node's log says why")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = storeValues{}
	loaded := map[string][]byte{}
	for key, value := range values {
		s.values[key], loaded[string(key)] = value, value
	}
	s.home.inUse.add(s)
	return loaded, nil
}

func readStore(path string) (values storeValues, err error) {
	var file storeFile
	if err := read(path, &file); err != nil {
		return nil, err
	}
	if values, err = file.parse(); err != nil {
		return nil, damaged(path, err)
	}
	return values, nil
}

func (f storeFile) parse() (values storeValues, err error) {
	if crc32.ChecksumIEEE(f.Data) != f.CRC32 {
		return nil, errors.New("its data does not match its checksum")
	}
	err = cbor.Unmarshal(f.Data, &values)
	return values, err
}

// Put sets a value, whose slice it keeps, or with nil deletes it. size is at least the
// bytes of all the keys and values after that, and growth how much it has risen.
func (s *Store) Put(key string, value []byte, size, growth int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.home.stores.take(s.path, storeOverhead+size*4/3, growth > 0) { // in base64
		if !s.warned {
			s.warned = true
			s.report(fmt.Errorf("a world cannot save more: %w: delete some from %s while no node runs", errStoresFull, filepath.Dir(s.path)))
		}
		return errStoresFull
	}
	if value == nil {
		delete(s.values, cbor.ByteString(key))
	} else {
		s.values[cbor.ByteString(key)] = value
	}
	s.saveSoon()
	return nil
}

func (s *Store) saveSoon() {
	if !s.unsaved && !s.ended {
		s.timer = time.AfterFunc(storeDelay, s.save)
	}
	s.unsaved = true
}

func (s *Store) save() {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	values, unsaved := maps.Clone(s.values), s.unsaved
	s.unsaved = false
	s.mu.Unlock()
	if !unsaved {
		return
	}
	err := s.write(values)
	if err == nil {
		s.failure = ""
		return
	}
	if err.Error() != s.failure {
		s.failure = err.Error()
		s.report(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saveSoon()
}

func (s *Store) write(values storeValues) error {
	data, err := cbor.Marshal(values)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.path), 0o700)
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", s.path, err)
	}
	return s.home.spared.write(s.path, &storeFile{CRC32: crc32.ChecksumIEEE(data), Data: data}, true)
}

// Close returns when all is on the disk, or has been reported. It may be called twice.
func (s *Store) Close() {
	s.mu.Lock()
	if s.ended = true; s.timer != nil {
		s.timer.Stop()
	}
	s.mu.Unlock()
	s.save()
	s.home.inUse.remove(s)
}

// storeRoom is the disk space of each store, by its path.
type storeRoom struct {
	mu    sync.Mutex
	sizes map[string]int64
	total int64
}

// take notes a store's size, unless it is growing and there is no room.
func (r *storeRoom) take(path string, size int64, growing bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sizes == nil {
		r.measure(filepath.Dir(path))
	}
	total := r.total - r.sizes[path] + size
	if growing && total > maxStores {
		return false
	}
	r.sizes[path], r.total = size, total
	return true
}

func (r *storeRoom) measure(dir string) {
	r.sizes = map[string]int64{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			r.sizes[filepath.Join(dir, entry.Name())] = storeOverhead + info.Size()
			r.total += storeOverhead + info.Size()
		}
	}
}
