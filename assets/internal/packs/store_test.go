package packs

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const firstPack = "00000001.pack"

// block returns the i'th of a series of distinct blocks.
func block(i int) (Key, []byte) {
	data := bytes.Repeat(fmt.Appendf(nil, "block %d;", i), 1+i%7*i%5000)
	return sha256.Sum256(data), data
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func succeed(tb testing.TB, errs ...error) {
	tb.Helper()
	for _, err := range errs {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

// fill puts the first n blocks into the store in dir.
func fill(tb testing.TB, dir string, n int) {
	tb.Helper()
	s := must(Open(dir))
	for i := range n {
		succeed(tb, s.Put(block(i)))
	}
	succeed(tb, s.Close(), s.Close())
}

// held counts how many of the first n blocks the store in dir has.
func held(tb testing.TB, dir string, n int) (count int) {
	tb.Helper()
	s := must(Open(dir))
	for i := range n {
		key, want := block(i)
		if got, ok := s.Get(key); ok && !bytes.Equal(got, want) {
			tb.Fatalf("block %d is wrong", i)
		} else if ok {
			count++
		} else if _, claimed := s.Size(key); claimed {
			tb.Fatalf("block %d is still claimed after a failed read", i)
		}
	}
	succeed(tb, s.Close())
	return count
}

func edit(tb testing.TB, path string, change func([]byte) []byte) {
	succeed(tb, os.WriteFile(path, change(must(os.ReadFile(path))), 0o600))
}

func TestDamageLosesOnlyWhatItHitAndIsRepaired(t *testing.T) {
	const n = 300
	flipLast := func(b []byte) []byte { b[len(b)-1] ^= 1; return b }
	wipeFrom := func(at int) func([]byte) []byte {
		return func(b []byte) []byte { copy(b[at:], bytes.Repeat([]byte{0xab}, len(b))); return b }
	}
	for _, c := range []struct {
		name, file string
		change     func([]byte) []byte // nil deletes the file
		left       int
	}{
		{"flipped bit", firstPack, flipLast, n - 1},
		{"short pack", firstPack, func(b []byte) []byte { return b[:len(b)-1] }, n - 1},
		{"torn record", firstPack, func(b []byte) []byte { return append(b, b[:headerBytes+1]...) }, n},
		{"no pack", firstPack, nil, 0},
		{"no index", indexFile, nil, n},
		{"garbage index", indexFile, wipeFrom(0), n},
		{"garbage index pages", indexFile, wipeFrom(2 * os.Getpagesize()), n},
		{"short index", indexFile, func(b []byte) []byte { return b[:3*os.Getpagesize()] }, n},
		{"flipped index bit", indexFile, func(b []byte) []byte { b[3*os.Getpagesize()+15] ^= 0x40; return b }, n},
		{"no seal", indexFile + sealSuffix, nil, n},
		{"no format", formatFile, nil, n},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			fill(t, dir, n)
			if path := filepath.Join(dir, c.file); c.change == nil {
				succeed(t, os.Remove(path))
			} else {
				edit(t, path, c.change)
			}
			if got := held(t, dir, n); got != c.left {
				t.Errorf("%d blocks are left, want %d", got, c.left)
			}
			fill(t, dir, n+1)
			if got := held(t, dir, n+1); got != n+1 {
				t.Errorf("%d blocks after the repair, want %d", got, n+1)
			}
			succeed(t, os.Remove(filepath.Join(dir, indexFile)))
			if got := held(t, dir, n+1); got != n+1 {
				t.Errorf("%d blocks after rebuilding the index, want %d", got, n+1)
			}
		})
	}
}

func TestARebuildStepsOverADamagedRecord(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 300)
	edit(t, filepath.Join(dir, firstPack), func(b []byte) []byte {
		key, _ := block(150)
		b[bytes.Index(b, key[:])+lengthAt] ^= 1
		return b
	})
	succeed(t, os.Remove(filepath.Join(dir, indexFile)))
	if got := held(t, dir, 300); got != 299 {
		t.Errorf("%d blocks are left, want 299", got)
	}
}

func TestIndexDamageWhileOpenIsRepairedByReopening(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 300)
	s := must(Open(dir))
	f := must(os.OpenFile(filepath.Join(dir, indexFile), os.O_WRONLY, 0))
	metaPages := int64(2 * os.Getpagesize())
	must(f.WriteAt(make([]byte, must(f.Stat()).Size()-metaPages), metaPages))
	key, _ := block(1)
	if _, ok := s.Get(key); ok {
		t.Error("a wiped index gave a block")
	}
	succeed(t, f.Close(), s.Close())
	if got := held(t, dir, 300); got != 300 {
		t.Errorf("%d blocks are left, want 300", got)
	}
}

func TestEachBlockIsStoredOnce(t *testing.T) {
	dir := t.TempDir()
	s := must(Open(dir))
	var writers sync.WaitGroup
	want := int64(0)
	for i := range 200 {
		key, data := block(i)
		want += int64(headerBytes + len(data))
		for range 3 {
			writers.Go(func() {
				if err := s.Put(key, data); err != nil {
					t.Error(err)
				}
			})
		}
	}
	writers.Wait()
	succeed(t, s.Close())
	fill(t, dir, 200)
	if got := must(os.Stat(filepath.Join(dir, firstPack))).Size(); got != want {
		t.Errorf("the pack has %d bytes, want %d", got, want)
	}
}

func TestRefusals(t *testing.T) {
	says := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
	dir := t.TempDir()
	s := must(Open(dir))
	_, err := Open(dir)
	says(err, "in use")
	says(s.Put(Key{}, make([]byte, MaxBlock+1)), "limit")
	succeed(t, s.Close())
	says(s.Put(block(1)), "closed")
	says(s.Sync(), "closed")
	for text, want := range map[string]string{"paranode blocks 2\n": "format version 2", "junk": "damaged"} {
		succeed(t, os.WriteFile(filepath.Join(dir, formatFile), []byte(text), 0o600))
		_, err = Open(dir)
		says(err, want)
	}
}

// TestAKilledWriterLosesNothing runs itself as the writer, which prints the
// number of blocks that it has put.
func TestAKilledWriterLosesNothing(t *testing.T) {
	const dirVariable = "PACKS_TEST_WRITER"
	if dir := os.Getenv(dirVariable); dir != "" {
		s := must(Open(dir))
		for i := 0; ; i++ {
			succeed(t, s.Put(block(i)))
			must(fmt.Println(i + 1))
			if i%40 == 0 {
				succeed(t, s.Sync())
			}
		}
	}
	dir, target := t.TempDir(), 0
	for range 8 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), dirVariable+"="+dir)
		output := bufio.NewReader(must(writer.StdoutPipe()))
		succeed(t, writer.Start())
		target += 1 + rand.IntN(200)
		for put := 0; put < target; {
			must(fmt.Fscanln(output, &put))
		}
		succeed(t, writer.Process.Kill())
		_ = writer.Wait() // it reports the kill
		if got := held(t, dir, target); got != target {
			t.Fatalf("%d of %d blocks survived", got, target)
		}
	}
}

// FuzzOpen opens a store around arbitrary pack bytes, which must then work.
func FuzzOpen(f *testing.F) {
	seed := f.TempDir()
	fill(f, seed, 3)
	f.Add(must(os.ReadFile(filepath.Join(seed, firstPack))))
	f.Fuzz(func(t *testing.T, pack []byte) {
		dir := t.TempDir()
		succeed(t, os.WriteFile(filepath.Join(dir, firstPack), pack, 0o600))
		fill(t, dir, 4)
		if got := held(t, dir, 4); got != 4 {
			t.Errorf("%d of 4 blocks are held", got)
		}
	})
}
