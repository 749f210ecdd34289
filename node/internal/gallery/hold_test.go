package gallery

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const skinBytes = 8 * 8 * 4

func expectStats(t *testing.T, g *Gallery, want Stats) {
	t.Helper()
	if got := g.Stats(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// copies adds files named 0, 1, … that are the same as one that is there.
func (s *shelf) copies(path string, n int) *shelf {
	for i := range n {
		s.files[fmt.Sprint(i)] = s.files[path]
	}
	return s
}

func TestAnAssetIsFreedAWhileAfterItsLastHold(t *testing.T) {
	files := newShelf(t)
	g, _ := open(t, Config{Files: files})
	a := load(t, g, Texture, "skin.png")
	load(t, g, Texture, "skin.png").Release()
	g.Age(100)
	a.Release()
	g.Age(100 + keepUnused - 1)
	if load(t, g, Texture, "skin.png") != a || len(files.reads) != 1 {
		t.Error("it was not kept for reuse")
	}
	a.Release()
	for range 2 * keepUnused { // as many groups might
		g.Age(100 + 2*keepUnused - 2)
		g.Age(1)
	}
	expectStats(t, g, Stats{Assets: 1, Unused: 1, PictureBytes: skinBytes})
	g.Age(100 + 2*keepUnused - 1)
	expectStats(t, g, Stats{})
	if a.Texture() != nil || load(t, g, Texture, "skin.png").Texture() == nil {
		t.Error("the old one should show nothing, and a new one load")
	}
}

func TestTheLongestUnusedGivesUpItsRoom(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t).copies("skin.png", 5)})
	const each = 8 * 8 * 2
	g.budget.pictures = 3 * each
	weightless := load(t, g, Model, "builtin:box")
	a, b, c := load(t, g, Heights, "0"), load(t, g, Heights, "1"), load(t, g, Heights, "2")
	crowded := load(t, g, Heights, "3")
	if img, arrived := crowded.Heights(); img != nil || !arrived || !errors.Is(<-reports, errNoRoom) {
		t.Error("held assets gave up their room")
	}
	for _, unused := range []*Asset{crowded, weightless, b, a} {
		unused.Release()
	}
	again := load(t, g, Heights, "3")
	for asset, want := range map[*Asset]bool{a: true, b: false, c: true, again: true} {
		if img, _ := asset.Heights(); (img != nil) != want {
			t.Errorf("%s: kept is not %v", asset.path, want)
		}
	}
	expectStats(t, g, Stats{Assets: 4, Unused: 2, PictureBytes: 3 * each})
}

func TestUnusedPicturesDoNotBlurANewOne(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t).copies("skin.png", 20)})
	g.budget.pictures = pictureShare * skinBytes
	for i := range 20 {
		load(t, g, Texture, fmt.Sprint(i)).Release()
	}
	expectStats(t, g, Stats{Assets: pictureShare, Unused: pictureShare, PictureBytes: g.budget.pictures})
	if len(reports) != 0 {
		t.Error(<-reports)
	}
}

func TestFreeingCancelsALoadAndItsRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := newShelf(t)
		files.gate, files.timeouts = make(chan struct{}), map[string]int{"skin.png": 1000}
		g, reports := open(t, Config{Files: files, Background: true})
		load(t, g, Model, "models/good.gltf").Release()
		load(t, g, Texture, "skin.png").Release()
		synctest.Wait()
		start := time.Now()
		g.Age(keepUnused)
		pending := g.Pending()
		g.loaders.Wait()
		if pending != 0 || time.Since(start) != 0 || len(files.reads) != 2 || len(reports) != 1 {
			t.Errorf("%d pending, %d reports, read %v in %v", pending, len(reports), files.reads, time.Since(start))
		}
		expectStats(t, g, Stats{})
	})
}

func TestABrokenAssetIsReportedOnceHoweverOftenItIsFreed(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t)})
	for i := range int64(3) {
		load(t, g, Model, "skin.png").Release()
		load(t, g, Collider, "skin.png").Release()
		g.Age((i + 1) * keepUnused)
		expectStats(t, g, Stats{})
	}
	if len(reports) != 1 {
		t.Errorf("%d reports", len(reports))
	}
}

func heapBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestPagingKeepsMemoryFlat(t *testing.T) {
	const pages, warm = 100_000, 20_000
	files := newShelf(t).copies("skin.png", pages)
	var reports int
	var last error
	g := New(Config{Files: files, Report: func(err error) { reports, last = reports+1, err }})
	defer g.Close()
	var before int64
	for i := range pages {
		if i == warm {
			before = heapBytes()
		}
		kind := Model // which a picture is not
		if i%4 == 0 {
			kind = Heights
		}
		load(t, g, kind, fmt.Sprint(i)).Release()
		files.reads = nil
	}
	if grown := heapBytes() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if reports != maxReports || !strings.Contains(last.Error(), "the rest are left out") {
		t.Errorf("%d reports, the last %v", reports, last)
	}
	expectStats(t, g, Stats{Assets: maxAssets, Unused: maxAssets, PictureBytes: maxAssets / 4 * 8 * 8 * 2})
}

func TestGroupsCanShareAGalleryWhileItRefreshes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rounds = 200
		release := newRelease("world", newShelf(t))
		g := New(Config{Files: release, Background: true})
		release.home = g
		defer g.Close()
		var groups sync.WaitGroup
		for _, kind := range []Kind{Model, Collider, Model, Collider} {
			groups.Go(func() {
				for i := range int64(rounds) {
					a, _ := g.Load(kind, "models/good.gltf")
					time.Sleep(time.Duration(i % 3))
					a.Release()
					g.Age(i * keepUnused)
				}
			})
		}
		for i := range rounds {
			release = release.publish(map[string]string{"models/shape.bin": corners(float32(i))})
			time.Sleep(time.Nanosecond)
		}
		groups.Wait()
		g.Age((rounds + 1) * keepUnused)
		expectStats(t, g, Stats{})
		if g.Pending() != 0 || g.spare != (weight{}) {
			t.Errorf("%d pending, %+v spare", g.Pending(), g.spare)
		}
	})
}
