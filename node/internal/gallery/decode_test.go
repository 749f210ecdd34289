package gallery

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

func collider(t *testing.T, a *Asset) int64 {
	t.Helper()
	c, arrived := a.Collider()
	if c == nil || !arrived {
		t.Fatalf("%s gave %v, %v", a.path, c, arrived)
	}
	return c.Bytes()
}

func TestAColliderAloneReadsNoPictures(t *testing.T) {
	files := newShelf(t)
	g, reports := open(t, Config{Files: files})
	bytes := collider(t, load(t, g, Collider, "models/good.gltf")) + collider(t, load(t, g, Collider, "builtin:sphere"))
	expectStats(t, g, Stats{Assets: 2, MeshBytes: bytes})
	if slices.Contains(files.reads, "skin.png") || len(reports) != 0 {
		t.Errorf("read %v, with %d reports", files.reads, len(reports))
	}
}

func TestAColliderIsMadeFromTheModelOfItsPath(t *testing.T) {
	for _, background := range []bool{false, true} {
		files := newShelf(t)
		g, _ := open(t, Config{Files: files, Background: background})
		m, c := load(t, g, Model, "models/good.gltf"), load(t, g, Collider, "models/good.gltf")
		g.loaders.Wait()
		if !textured(m) || len(files.reads) != 3 {
			t.Errorf("read %v", files.reads)
		}
		m.Release()
		g.Age(keepUnused)
		expectStats(t, g, Stats{Assets: 1, MeshBytes: collider(t, c)})
	}
}

func TestAColliderDoesNotShareItsModelsLackOfRoom(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t)})
	g.budget.pictures = 0
	if !showsStandIn(load(t, g, Model, "models/good.gltf")) || !errors.Is(<-reports, errNoRoom) {
		t.Fatal("the model found room")
	}
	collider(t, load(t, g, Collider, "models/good.gltf"))
}

func TestABadColliderOrHeightMapArrivesAsNil(t *testing.T) {
	for _, path := range []string{"nothing", "models/shape.bin", "builtin:teapot"} {
		g, reports := open(t, Config{Files: newShelf(t)})
		if c, arrived := load(t, g, Collider, path).Collider(); c != nil || !arrived || len(reports) != 1 {
			t.Errorf("%s as a collider: %v, %v, %d reports", path, c, arrived, len(reports))
		}
		g, reports = open(t, Config{Files: newShelf(t)})
		if img, arrived := load(t, g, Heights, path).Heights(); img != nil || !arrived || len(reports) != 1 {
			t.Errorf("%s as heights: %v, %v, %d reports", path, img, arrived, len(reports))
		}
	}
}

func TestAHeightMapThatTimedOutHasNotArrived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := newShelf(t)
		files.timeouts = map[string]int{"skin.png": 2}
		g, _ := open(t, Config{Files: files, Background: true})
		a := load(t, g, Heights, "skin.png")
		synctest.Wait()
		if _, arrived := a.Heights(); arrived {
			t.Error("it arrived too soon")
		}
		g.loaders.Wait()
		if img, arrived := a.Heights(); !arrived || img.Rect.Dx() != 8 {
			t.Errorf("got %v, %v", img, arrived)
		}
	})
}
