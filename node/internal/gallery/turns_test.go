package gallery

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/ipfs/go-cid"

	"paranode/assets"
)

func TestWaitingLoadsGoNearestFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &shelf{files: map[string]string{}, gate: make(chan struct{})}
		order := []string{"untold", "came near", "near", "equally near", "far"}
		for _, path := range append([]string{"first", "freed"}, order...) {
			files.files[path] = beep
		}
		g, _ := open(t, Config{Files: files, Background: true})
		g.fetching.free = 1
		load(t, g, Sound, "first")
		synctest.Wait()
		load(t, g, Sound, "far").Want(math.Inf(1))
		load(t, g, Sound, "near").Want(5)
		load(t, g, Sound, "equally near").Want(5)
		moving := load(t, g, Sound, "came near")
		moving.Want(100)
		load(t, g, Model, "freed").Release()
		load(t, g, Sound, "untold")
		synctest.Wait()
		moving.Want(1)
		g.Age(keepUnused)
		synctest.Wait()
		close(files.gate)
		g.loaders.Wait()
		if !slices.Equal(files.reads[1:], order) || g.fetching.free != 1 {
			t.Errorf("read %q, and %d turns are free", files.reads, g.fetching.free)
		}
	})
}

// farShelf sends half of each file at once, and the rest when the gate lets it.
type farShelf struct{ *shelf }

func (s farShelf) Stat(ctx context.Context, path string) (cid.Cid, int64, error) {
	_, err := s.Find(ctx, path)
	return cid.NewCidV1(cid.Raw, fmt.Appendf(nil, "\x00%c%s", len(path), path)), int64(len(s.files[path])), err
}

func (s farShelf) Download(ctx context.Context, path string, limit int64, progress func(assets.Progress)) ([]byte, error) {
	size := int64(len(s.files[path]))
	progress(assets.Progress{Done: size / 2, Total: size})
	data, err := s.ReadFile(ctx, path, limit)
	if err == nil {
		progress(assets.Progress{Done: size, Total: size})
	}
	return data, err
}

func TestDownloadsAreCountedOnceAndBeforeTheyCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &shelf{gate: make(chan struct{}), timeouts: map[string]int{"late": 1}, files: map[string]string{
			"a": strings.Repeat("a", 100), "b": strings.Repeat("b", 10), "late": "1234",
		}}
		g, _ := open(t, Config{Files: farShelf{files}, Background: true})
		g.fetching.free = 1
		expect := func(done, total int64) {
			t.Helper()
			if synctest.Wait(); g.Downloaded() != (assets.Progress{Done: done, Total: total}) {
				t.Errorf("got %+v, want %d of %d", g.Downloaded(), done, total)
			}
		}
		load(t, g, Texture, "a")
		expect(50, 100)
		load(t, g, Heights, "a")
		load(t, g, Texture, "missing")
		load(t, g, Texture, "b")
		load(t, g, Texture, "late")
		expect(50, 114)
		close(files.gate)
		expect(110, 110)
		g.loaders.Wait()
		expect(114, 114)
	})
}
