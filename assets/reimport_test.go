package assets

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
)

// reimporter imports one folder again and again.
type reimporter struct {
	t      *testing.T
	store  *Store
	folder *Folder
}

func newReimporter(t *testing.T) reimporter {
	store, err := OpenStore(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	folder, err := OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return reimporter{t, store, folder}
}

// save gives every version of a file the same time, as a coarse clock or `cp -p` may.
func (r reimporter) save(name, text string) {
	path, when := filepath.Join(r.folder.dir, name), time.Now().Truncate(time.Second)
	if old, err := os.Stat(path); err == nil {
		when = old.ModTime()
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
	if err := os.Chtimes(path, when, when); err != nil {
		r.t.Fatal(err)
	}
}

// again checks the root against a plain import's, and gives the bytes that it read.
// The files are listed as if that much later.
func (r reimporter) again(later time.Duration) (read int64) {
	r.t.Helper()
	ctx := r.t.Context()
	if _, err := r.folder.Files(ctx); err != nil {
		r.t.Fatal(err)
	}
	r.folder.view.Load().listed = time.Now().Add(later)
	got, err := r.store.Reimport(ctx, r.folder, func(p Progress) { read = p.Total })
	var want cid.Cid
	if err == nil {
		want, err = r.store.Import(ctx, r.folder, nil)
	}
	if err != nil || got != want {
		r.t.Fatalf("got %v, want %v: %v", got, want, err)
	}
	return read
}

func TestReimportReadsOnlyWhatChanged(t *testing.T) {
	r := newReimporter(t)
	r.save("big", string(make([]byte, 3<<19)))
	r.save("small", "one")
	r.again(time.Hour)
	r.save("small", "three")
	if read := r.again(time.Hour); read != 5 {
		t.Errorf("it read %d bytes, want 5", read)
	}
	elsewhere := newReimporter(t)
	if r.store = elsewhere.store; r.again(time.Hour) != 5+3<<19 {
		t.Error("it did not read files whose blocks the store lacks")
	}
}

func TestTwoSavesInOneTickOfTheClockAreBothSeen(t *testing.T) {
	r := newReimporter(t)
	for _, text := range []string{"one", "two", "six", "ten"} {
		r.save("file", text)
		r.again(0)
	}
	listed := time.Unix(1000, 5_000_000)
	for changed, want := range map[time.Time]bool{
		time.Unix(1000, 1): false, time.Unix(999, 1): true, time.Unix(998, 0): false, time.Unix(990, 0): true, time.Unix(2000, 1): false,
	} {
		if got := (stamp{changed: changed.UnixNano()}).settledBy(listed); got != want {
			t.Errorf("a file of %v: settled is %v", changed, got)
		}
	}
}
