package assets

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
)

// reimporter imports one folder again and again, with the store reopened each time.
type reimporter struct {
	t           *testing.T
	blocks, dir string
	root        cid.Cid
	// listed, unless nil, runs between listing and reading.
	listed func()
}

const bigFile = 3 << 19

// newReimporter has imported once.
func newReimporter(t *testing.T) *reimporter {
	files := tree{"big": noise(1, bigFile), "a/x": "one", "b/x": "two", "main.npl": "the script"}
	r := &reimporter{t: t, blocks: t.TempDir(), dir: files.write(t)}
	r.awaitTick()
	r.expectRead(bigFile + 16)
	return r
}

func (r *reimporter) path(name string) string { return filepath.Join(r.dir, name) }

// awaitTick returns when the file system's clock has moved on from all earlier saves.
func (r *reimporter) awaitTick() {
	probe := r.path(".probe")
	changed := func() int64 {
		check(r.t, os.WriteFile(probe, []byte("x"), 0o644))
		s, err := stampAt(probe)
		check(r.t, err)
		if !s.settledBy(time.Now().Add(time.Hour)) {
			r.t.Skip("this file system keeps no fine times, so every file is always read")
		}
		return s.changed
	}
	for first := changed(); changed() == first; {
		time.Sleep(time.Millisecond)
	}
}

// save writes to a path, and gives it the time of modification of a/x, as `cp -p` may.
func (r *reimporter) save(name, text string) {
	old, err := os.Stat(r.path("a/x"))
	check(r.t, err)
	check(r.t, os.WriteFile(r.path(name), []byte(text), 0o644))
	check(r.t, os.Chtimes(r.path(name), old.ModTime(), old.ModTime()))
}

func (r *reimporter) rename(from, to string) { check(r.t, os.Rename(r.path(from), r.path(to))) }

func (r *reimporter) swapFolders() {
	r.rename("a", "c")
	r.rename("b", "a")
	r.rename("c", "b")
}

func (r *reimporter) withStore(work func(*Store)) {
	store := openStore(r.t, r.blocks)
	work(store)
	check(r.t, store.Close())
}

func (r *reimporter) damage(text string) {
	pack := filepath.Join(r.blocks, "00000001.pack")
	data, err := os.ReadFile(pack)
	check(r.t, err)
	data[bytes.Index(data, []byte(text))]++
	check(r.t, os.WriteFile(pack, data, 0o600))
}

func (r *reimporter) changeList(change func([]byte) []byte) {
	lists, _ := filepath.Glob(filepath.Join(r.blocks, importsDir, "*"))
	data, err := os.ReadFile(lists[0])
	check(r.t, err)
	check(r.t, os.WriteFile(lists[0], change(data), 0o600))
}

// again checks the root against a new store's, and gives the bytes that it read. The
// files are listed as if that much later.
func (r *reimporter) again(later time.Duration) (read int64) {
	r.t.Helper()
	ctx, folder := r.t.Context(), openFolder(r.t, r.dir)
	_, err := folder.Files(ctx)
	check(r.t, err)
	v := folder.view.Load()
	if v.listed = v.listed.Add(later); r.listed != nil {
		r.listed()
	}
	r.withStore(func(store *Store) {
		isScript := func(path string) bool { return strings.HasSuffix(path, ".npl") }
		got, err := store.Reimport(ctx, folder, isScript, func(p Progress) { read = p.Total })
		check(r.t, err)
		want, err := openStore(r.t, r.t.TempDir()).Import(ctx, folder, nil)
		check(r.t, err)
		r.root = got
		if missing, _ := store.Missing(ctx, got); got != want || len(missing) > 0 {
			r.t.Fatalf("got %v, which lacks %q, want %v", got, missing, want)
		}
	})
	return read
}

func (r *reimporter) expectRead(want int64) {
	r.t.Helper()
	if read := r.again(time.Hour); read != want {
		r.t.Errorf("it read %d bytes, want %d", read, want)
	}
}

func sealed(list []byte) []byte {
	return binary.LittleEndian.AppendUint32(list, crc32.ChecksumIEEE(list))
}

func TestReimportReadsOnlyWhatItMust(t *testing.T) {
	const all = bigFile + 16
	for name, c := range map[string]struct {
		read   int64
		change func(*reimporter)
	}{
		"a save":                  {5, func(r *reimporter) { check(r.t, os.WriteFile(r.path("a/x"), []byte("three"), 0o644)) }},
		"size and time kept":      {3, func(r *reimporter) { r.save("a/x", "six") }},
		"replaced with both kept": {3, func(r *reimporter) { r.save("new", "six"); r.rename("new", "a/x") }},
		"a renamed file":          {3, func(r *reimporter) { r.rename("a/x", "a/y") }},
		"swapped folders":         {6, (*reimporter).swapFolders},
		"a damaged script":        {10, func(r *reimporter) { r.damage("the script") }},
		"a damaged list":          {all, func(r *reimporter) { r.changeList(func(b []byte) []byte { b[len(b)-9]++; return b }) }},
		"a list cut short":        {all, func(r *reimporter) { r.changeList(func(b []byte) []byte { return b[:len(b)-76] }) }},
		"a newer list": {all, func(r *reimporter) {
			r.changeList(func(b []byte) []byte { b[len(importsLine)-2]++; return sealed(b[:len(b)-4]) })
		}},
		"damage that was found on reading": {bigFile, func(r *reimporter) {
			r.damage(noise(1, bigFile)[bigFile-64:])
			r.withStore(func(s *Store) {
				mustContain(r.t, s.CopyOut(r.t.Context(), r.root, func(cid.Cid, []byte) error { return nil }, nil), "lost a block")
			})
		}},
		"a check of the store": {all, func(r *reimporter) {
			r.withStore(func(s *Store) { _, err := s.Verify(r.t.Context()); check(r.t, err) })
		}},
		"a collection": {all, func(r *reimporter) {
			r.withStore(func(s *Store) {
				sweep, err := s.Sweep()
				check(r.t, err)
				defer sweep.End()
				check(r.t, sweep.Finish(r.t.Context(), true))
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReimporter(t)
			c.change(r)
			r.expectRead(c.read)
			r.expectRead(0)
		})
	}
}

func TestAFileThatWasAnotherWhenItWasReadIsReadAgain(t *testing.T) {
	r := newReimporter(t)
	r.save("a/x", "six")
	r.save("b/x", "ten")
	r.listed = r.swapFolders
	r.expectRead(6)
	r.listed = nil
	r.swapFolders() // which leaves each file as it was listed
	r.expectRead(6)
}

func TestTwoSavesInOneTickOfTheClockAreBothSeen(t *testing.T) {
	r := newReimporter(t)
	r.save("a/x", "six")
	r.again(-time.Hour)
	if read := r.again(time.Hour); read < 3 {
		t.Error("it trusted a file that had only just been saved")
	}
	listed := time.Unix(1000, 5_000_000)
	at := func(seconds, nanoseconds int64) int64 { return time.Unix(seconds, nanoseconds).UnixNano() }
	for s, want := range map[stamp]bool{
		{changed: at(1000, 1)}: false, {changed: at(999, 1)}: true, {changed: at(2000, 1)}: false,
		{changed: at(999, 1), size: 1 << 30}: false, {changed: at(900, 1), size: 1 << 30}: true,
		{changed: at(900, 0)}: false, {changed: at(900, 30_000_000)}: false, {}: false,
	} {
		if got := s.settledBy(listed); got != want {
			t.Errorf("%+v: settled is %v", s, got)
		}
	}
}

func TestOnlyTheLatestFoldersHaveLists(t *testing.T) {
	lists := imports{dir: filepath.Join(t.TempDir(), importsDir)}
	for i := range maxImportLists + 2 {
		lists.save(fmt.Sprint(i), nil)
		when := time.Unix(int64(1e9+i), 0)
		check(t, os.Chtimes(lists.path(fmt.Sprint(i)), when, when))
	}
	for folder, want := range map[string]bool{"0": false, "1": false, "2": true, fmt.Sprint(maxImportLists + 1): true} {
		if kept := lists.load(folder) != nil; kept != want {
			t.Errorf("folder %s has a list: %v", folder, kept)
		}
	}
}

func TestAVersion1ListOfImportsIsRead(t *testing.T) {
	data, err := os.ReadFile("testdata/imports-v1")
	check(t, err)
	file := &node{real: "main.npl", stamp: stamp{size: 14, modified: 1, changed: 2, identity: 3}}
	if got := decodeImported(data)[versionOf(file)]; got.Size != 14 || got.Cid != mustCID(t, "bafkreiew6q6vfgxtimglnmhcyaxwwohpdijb5crr2lijupv3ofxs6noj3y") {
		t.Errorf("got %+v", got)
	}
}

func FuzzDecodeImported(f *testing.F) {
	data, err := os.ReadFile("testdata/imports-v1")
	check(f, err)
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		if list := decodeImported(sealed(bytes.Clone(data))); !maps.Equal(list, decodeImported(list.encode())) {
			t.Errorf("%v does not come back", list)
		}
	})
}
