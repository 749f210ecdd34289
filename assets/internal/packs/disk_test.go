package packs

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// testDisk is the real one with a size and faults. It is for one writer.
type testDisk struct {
	dir string
	// size bounds the packs and the reserve together, unless it is zero.
	size int64
	// before, unless nil, precedes each change, and may fail it.
	before func(op string) error
	// durable is how much of each file a power cut would leave.
	durable map[string]int64
}

func newDisk(t *testing.T) *testDisk { return &testDisk{dir: t.TempDir(), durable: map[string]int64{}} }

func (d *testDisk) about(op string) error {
	if d.before == nil {
		return nil
	}
	return d.before(op)
}

func (d *testDisk) used() (total int64) {
	for _, entry := range must(os.ReadDir(d.dir)) {
		if info, err := entry.Info(); err == nil && !strings.HasPrefix(entry.Name(), indexFile) {
			total += info.Size()
		}
	}
	return total
}

func (d *testDisk) open(path string) (file, error) {
	f, err := realDisk{}.open(path)
	return testFile{f, d, filepath.Base(path)}, err
}

func (d *testDisk) remove(path string) error {
	if err := d.about("remove"); err != nil {
		return err
	}
	return os.Remove(path)
}

// crash copies the store as a kill would leave it, or else a power cut.
func (d *testDisk) crash(t *testing.T, powerCut bool) string {
	dir := t.TempDir()
	for _, entry := range must(os.ReadDir(d.dir)) {
		if name := entry.Name(); name != lockFile {
			data := must(os.ReadFile(filepath.Join(d.dir, name)))
			if powerCut && filepath.Ext(name) == ".pack" {
				data = data[:min(int64(len(data)), d.durable[name])]
			}
			succeed(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	}
	return dir
}

type testFile struct {
	file
	disk *testDisk
	name string
}

func (f testFile) WriteAt(data []byte, at int64) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if err := f.disk.about("write"); err != nil {
		return 0, err
	}
	if f.disk.size > 0 {
		if room := max(f.disk.size-f.disk.used()+must(f.Stat()).Size()-at, 0); room < int64(len(data)) {
			return must(f.file.WriteAt(data[:room], at)), syscall.ENOSPC
		}
	}
	return f.file.WriteAt(data, at)
}

// Sync only notes what would be durable, which keeps the tests quick.
func (f testFile) Sync() error {
	if err := f.disk.about("sync"); err != nil {
		return err
	}
	f.disk.durable[f.name] = must(f.Stat()).Size()
	return nil
}

func (f testFile) Truncate(size int64) error {
	if err := f.disk.about("truncate"); err != nil {
		return err
	}
	return f.file.Truncate(size)
}

func largeBlock(i int) (Key, []byte) {
	data := bytes.Repeat([]byte{byte(i)}, 1<<20)
	return sha256.Sum256(data), data
}

func has(s *Store, key Key, want []byte) bool {
	got, ok := s.Get(key)
	return ok && bytes.Equal(got, want)
}

func TestAFullDiskLeavesEarlierBlocksWholeAndRoomForTheNode(t *testing.T) {
	d := newDisk(t)
	d.size = 12 << 20
	s := must(open(d.dir, d))
	stored := 0
	var err error
	for ; err == nil; stored++ {
		err = s.Put(largeBlock(stored))
	}
	stored--
	for range 3 { // trying again takes none of the reserve
		if err := s.Put(largeBlock(stored)); err == nil || !strings.Contains(err.Error(), d.dir) || !strings.Contains(err.Error(), "make room") {
			t.Fatalf("got %v", err)
		}
	}
	if free := d.size - d.used(); free < reserveBytes {
		t.Errorf("%d bytes are free", free)
	}
	d.size *= 2
	succeed(t, s.Put(largeBlock(stored)), s.Close())
	s = must(Open(d.dir))
	for i := range stored + 1 {
		if key, data := largeBlock(i); !has(s, key, data) {
			t.Errorf("block %d is lost", i)
		}
	}
	succeed(t, s.Close())
}

func TestADiskThatAnotherProgramFilledCanBeCompacted(t *testing.T) {
	d := newDisk(t)
	s := must(open(d.dir, d))
	keep := map[Key]bool{}
	for i := range 12 {
		key, data := largeBlock(i)
		keep[key] = i >= 2 // so that nothing is freed until all has moved
		succeed(t, s.Put(key, data))
	}
	succeed(t, s.Close())
	d.size = d.used()
	s = must(open(d.dir, d))
	succeed(t, sweep(t, s, keep))
	if got, want := s.Bytes(), int64(10*(1<<20+headerBytes)); got != want || d.used() > want+reserveBytes+100 {
		t.Errorf("the packs have %d bytes and the folder %d, want %d", got, d.used(), want)
	}
	for i := range 12 {
		if key, data := largeBlock(i); has(s, key, data) != keep[key] {
			t.Errorf("block %d is there: %v", i, !keep[key])
		}
	}
	succeed(t, s.Close())
}

func TestAFailedSyncFailsEveryCommitThatItConcerns(t *testing.T) {
	d := newDisk(t)
	s := must(open(d.dir, d))
	succeed(t, s.Put(block(0)), s.Sync())
	commit := s.Begin()
	succeed(t, s.Put(block(1)))
	d.before = func(string) error { return syscall.EIO }
	if s.Sync() == nil { // as the timer's would
		t.Fatal("the sync did not fail")
	}
	d.before = nil
	if err := commit(); err == nil || !strings.Contains(err.Error(), firstPack) {
		t.Errorf("the commit gave %v", err)
	}
	commit = s.Begin()
	succeed(t, s.Put(block(1)), commit())
	if got := held(t, d.crash(t, true), 2); got != 2 {
		t.Errorf("%d of 2 blocks are durable", got)
	}
	succeed(t, s.Close())
}

func TestAStoreWorksWithAnIndexThatCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.MkdirAll(filepath.Join(dir, indexFile, "in the way"), 0o700))
	fill(t, dir, 20)
	if got := held(t, dir, 20); got != 20 {
		t.Errorf("%d of 20 blocks are held", got)
	}
}
