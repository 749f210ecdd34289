package packs

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

func sweep(t *testing.T, s *Store, keep map[Key]bool) error {
	w := must(s.Sweep())
	defer w.End()
	succeed(t, w.Drop(func(key Key) bool { return keep[key] }))
	return s.Compact(t.Context(), 0)
}

// mixed stores n blocks that are to be kept, each after one that is not.
func mixed(t *testing.T, s *Store, n int) (keep map[Key]bool) {
	keep = map[Key]bool{}
	for i := range n {
		key, data := block(i)
		keep[key] = true
		succeed(t, s.Put(block(1000+i)), s.Put(key, data))
	}
	succeed(t, s.Sync())
	return keep
}

func TestACrashAtAnyMomentOfACompactionLosesNothing(t *testing.T) {
	const n = 4
	d := newDisk(t)
	s := must(open(d.dir, d))
	keep := mixed(t, s, n)
	succeed(t, s.Close()) // so that the crashes meet a seal
	s = must(open(d.dir, d))
	d.size = d.used() + 300 // a block or two at a time
	crashes := 0
	d.before = func(op string) error {
		for _, powerCut := range []bool{false, true} {
			if crashes++; held(t, d.crash(t, powerCut), n) != n {
				t.Errorf("crash %d, before a %s, loses blocks", crashes, op)
			}
		}
		return nil
	}
	succeed(t, sweep(t, s, keep), d.before("close"), s.Close())
	if crashes < 4*n {
		t.Errorf("only %d crashes were tried", crashes)
	}
}

func TestAFaultAtAnyMomentOfACompactionLosesNothing(t *testing.T) {
	const n = 3
	for failAt, reached := 1, true; reached; failAt++ {
		d := newDisk(t)
		s := must(open(d.dir, d))
		keep := mixed(t, s, n)
		ops := 0
		d.before = func(string) error {
			if ops++; ops == failAt {
				return syscall.EIO
			}
			return nil
		}
		_ = sweep(t, s, keep) // some faults it works round
		reached, d.before = ops >= failAt, nil
		succeed(t, sweep(t, s, keep))
		if got := held(t, d.crash(t, true), n); got != n || len(must(s.soundPlaces())) != n {
			t.Errorf("after fault %d, %d of %d blocks are durable, of %d", failAt, got, n, len(must(s.soundPlaces())))
		}
		succeed(t, s.Close())
	}
}

func TestReadersAndWritersGoOnDuringASweep(t *testing.T) {
	const n = 40
	s := must(Open(t.TempDir()))
	keep := mixed(t, s, n)
	var others sync.WaitGroup
	var done atomic.Bool
	others.Go(func() {
		for i := 0; !done.Load(); i++ {
			if key, data := block(i % n); !has(s, key, data) {
				t.Errorf("block %d could not be read", i%n)
				return
			}
		}
	})
	others.Go(func() {
		for i := 0; !done.Load(); i++ {
			letGo := s.Guard()
			if key, data := block(1000 + i%n); s.Put(key, data) != nil || !has(s, key, data) {
				t.Errorf("a guarded block was lost")
			}
			letGo()
		}
	})
	for i := range 10 {
		succeed(t, s.Put(block(2000+i)), sweep(t, s, keep))
	}
	done.Store(true)
	others.Wait()
	succeed(t, s.Close())
}

func TestASweepSparesWhatIsUsedWhileItLasts(t *testing.T) {
	s := must(Open(t.TempDir()))
	mixed(t, s, 4)
	key := func(i int) Key { key, _ := block(i); return key }
	w := must(s.Sweep())
	s.Get(key(0))
	s.Size(key(1))
	succeed(t, s.Put(block(2)), s.Put(block(4)))
	w.Peek(key(3))
	succeed(t, w.Drop(func(Key) bool { return false }))
	w.End()
	for i := range 5 {
		if _, ok := s.Size(key(i)); ok != (i != 3) {
			t.Errorf("block %d is there: %v", i, ok)
		}
	}
	succeed(t, s.Close())
}

func TestVerifyLeavesOnlySoundBlocksAndAnIndexOfThemAll(t *testing.T) {
	const n = 300
	key, _ := block(150)
	flip := func(offset int) func([]byte) []byte {
		return func(b []byte) []byte { b[bytes.Index(b, key[:])+offset] ^= 1; return b }
	}
	for name, c := range map[string]struct {
		file   string
		change func([]byte) []byte
		want   Health
	}{
		"data":        {firstPack, flip(headerBytes), Health{Blocks: n - 1, Damaged: 1}},
		"header":      {firstPack, flip(lengthAt), Health{Blocks: n}},
		"index key":   {indexFile, flip(len(key) - 1), Health{Blocks: n, Damaged: 1, Reindexed: true}},
		"index pages": {indexFile, func(b []byte) []byte { clear(b[2*os.Getpagesize():]); return b }, Health{Blocks: n, Reindexed: true}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			fill(t, dir, n)
			s := must(Open(dir))
			f := must(os.OpenFile(filepath.Join(dir, c.file), os.O_WRONLY, 0))
			must(f.Write(c.change(must(os.ReadFile(f.Name())))))
			got := must(s.Verify(t.Context()))
			if got.Bytes = 0; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
			succeed(t, f.Close(), s.Close(), os.Remove(filepath.Join(dir, indexFile)))
			s = must(Open(dir))
			if again := must(s.Verify(t.Context())); again.Blocks != c.want.Blocks || again.Damaged > 0 || again.Reindexed {
				t.Errorf("with a new index, got %+v", again)
			}
			succeed(t, s.Close())
		})
	}
}
