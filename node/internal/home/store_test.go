package home

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// heard collects what a store reports.
type heard []string

func (h *heard) add(err error) { *h = append(*h, err.Error()) }

func expectStored(t *testing.T, h *Home, world string, want map[string][]byte) {
	t.Helper()
	if got := must(h.Store(world, func(err error) { t.Error(err) }).Load()); !reflect.DeepEqual(got, want) {
		t.Errorf("%s has %q, want %q", world, got, want)
	}
}

func loaded(h *Home, world string, reports *heard) *Store {
	s := h.Store(world, reports.add)
	must(s.Load())
	return s
}

func put(t *testing.T, s *Store, key string, value []byte) {
	t.Helper()
	if err := s.Put(key, value, 100, 1); err != nil {
		t.Fatal(err)
	}
}

func TestAStoreIsSavedWithinASecondAndOnLeaving(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, "")
		s := loaded(h, "k51a", new(heard))
		put(t, s, "\xff", []byte("1"))
		put(t, s, "b", []byte("2"))
		time.Sleep(time.Second)
		expectStored(t, h, "k51a", map[string][]byte{"\xff": []byte("1"), "b": []byte("2")})
		put(t, s, "b", nil)
		s.Close()
		expectStored(t, h, "k51a", map[string][]byte{"\xff": []byte("1")})
		expectStored(t, h, "k51b", map[string][]byte{})
	})
}

func TestAStoreThatCannotBeSavedSaysSoOnceAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, reports := open(t, ""), heard{}
		s, obstacle := loaded(h, "k51a", &reports), filepath.Join(h.dir, storesDir)
		defer s.Close()
		scribble(t, obstacle, "")
		put(t, s, "a", []byte("1"))
		time.Sleep(10 * time.Second)
		synctest.Wait()
		if len(reports) != 1 || !strings.Contains(reports[0], "cannot save "+s.path) {
			t.Errorf("reported %q", reports)
		}
		_ = os.Remove(obstacle)
		time.Sleep(time.Second)
		expectStored(t, h, "k51a", map[string][]byte{"a": []byte("1")})
	})
}

func TestAllStoresTogetherAreBounded(t *testing.T) {
	h, reports := open(t, ""), heard{}
	other := filepath.Join(h.dir, storesDir, "k51other.json")
	scribble(t, other, "")
	if err := os.Truncate(other, maxStores-3*storeOverhead); err != nil {
		t.Fatal(err)
	}
	first, second := loaded(h, "k51a", &reports), loaded(h, "k51b", &reports)
	defer first.Close()
	put(t, first, "a", []byte("1"))
	for range 2 {
		if err := second.Put("a", []byte("1"), 100, 100); !errors.Is(err, errStoresFull) || strings.Contains(err.Error(), h.dir) {
			t.Errorf("got %v", err)
		}
	}
	if err := first.Put("a", nil, 0, -100); err != nil || len(reports) != 1 || !strings.Contains(reports[0], filepath.Dir(other)) {
		t.Errorf("shrinking gave %v, after the reports %q", err, reports)
	}
}

func TestADamagedStoreIsKeptAndANewerOneRefused(t *testing.T) {
	h, reports := open(t, ""), heard{}
	const text = `{"format": 1, "crc32": 1, "data": "oA=="}`
	path := filepath.Join(h.dir, storesDir, "k51a.json")
	scribble(t, path, text)
	if problems := Check(h.dir, nil); len(problems) != 1 {
		t.Errorf("a check found %v", problems)
	}
	s := loaded(h, "k51a", &reports)
	put(t, s, "a", []byte("1"))
	s.Close()
	expectFile(t, path+".damaged", text)

	scribble(t, path, `{"format": 2}`)
	_, err := h.Store("k51a", reports.add).Load()
	if all := fmt.Sprint(reports); err == nil || !strings.Contains(all, path+" is damaged") || !strings.Contains(all, "format 2, which is newer") {
		t.Errorf("got %v, and the reports %s", err, all)
	}
}

func FuzzStore(f *testing.F) {
	f.Add([]byte("\xa1\x41a\x41b"))
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = storeFile{CRC32: crc32.ChecksumIEEE(data), Data: data}.parse() })
}

func TestAnotherWorldsStoreIsSeenAsItIsNow(t *testing.T) {
	h, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	reader := loaded(h, "reader", &heard{})
	defer reader.Close()
	expect := func(want string) {
		t.Helper()
		if got := string(reader.Peek("writer", "k")); got != want {
			t.Errorf("read %q, want %q", got, want)
		}
	}
	expect("")
	for _, value := range []string{"first", "second"} {
		writer := loaded(h, "writer", &heard{})
		put(t, writer, "k", []byte(value))
		expect(value)
		writer.Close()
		expect(value)
	}
}
