package gallery

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

// release is a shelf that can be published again.
type release struct {
	*shelf
	name string
	next chan *release
	// home, unless nil, is the gallery whose scripts come from it.
	home     *Gallery
	outdated bool
}

func newRelease(name string, files *shelf) *release {
	return &release{shelf: files, name: name, next: make(chan *release, 1)}
}

func (r *release) Name() string { return r.name }

func (r *release) Outdated() bool { return r.outdated }

func (r *release) Stamp(_ context.Context, path string) string { return r.files[path] }

func (r *release) Newer(ctx context.Context) (Edition, error) {
	select {
	case next := <-r.next:
		return next, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// publish makes the next release and lets the gallery do what it will. A file
// that is changed to "" is removed, and each late one times out once.
func (r *release) publish(changes map[string]string, late ...string) *release {
	next := newRelease(r.name, &shelf{files: maps.Clone(r.files), timeouts: map[string]int{}})
	maps.Copy(next.files, changes)
	maps.DeleteFunc(next.files, func(_, contents string) bool { return contents == "" })
	for _, path := range late {
		next.timeouts[path] = 1
	}
	if next.home = r.home; r.home != nil {
		_ = r.home.Switch(next, func() error { return nil })
	} else {
		r.next <- next
	}
	synctest.Wait()
	return next
}

// corners is the buffer of a triangle of that height.
func corners(height float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, [9]float32{3: 1, 7: height})
	return string(data)
}

const good = "models/good.gltf"

func reshaped(height float32) map[string]string {
	return map[string]string{"models/shape.bin": corners(height)}
}

// playing runs a test with the model good loaded from a first release.
func playing(t *testing.T, test func(t *testing.T, g *Gallery, a *Asset, first *release, reports chan error)) {
	synctest.Test(t, func(t *testing.T) {
		first := newRelease("world", newShelf(t))
		g, reports := open(t, Config{Files: first, Background: true})
		first.home = g
		a := load(t, g, Model, good)
		synctest.Wait()
		test(t, g, a, first, reports)
	})
}

func TestOnlyWhatChangedIsLoadedAgain(t *testing.T) {
	playing(t, func(t *testing.T, g *Gallery, a *Asset, r *release, reports chan error) {
		c, skin := load(t, g, Collider, good), load(t, g, Texture, "skin.png")
		synctest.Wait()
		stats, version, texture := g.Stats(), g.Version(), skin.Texture()
		before, _ := c.Collider()
		if r = r.publish(map[string]string{"main.npl": "print(2)"}); g.Version() != version || len(r.reads) != 0 {
			t.Errorf("with no asset changed, read %v", r.reads)
		}
		r = r.publish(reshaped(5))
		after, _ := c.Collider()
		if a.Model().Max[1] != 5 || after == nil || after == before || skin.Texture() != texture || g.Version() != version+2 {
			t.Errorf("the model reaches %v at version %d", a.Model().Max, g.Version())
		}
		if len(r.reads) != 3 || len(reports) != 0 || g.Stats().PictureBytes != stats.PictureBytes {
			t.Errorf("read %v, with %d reports and %+v", r.reads, len(reports), g.Stats())
		}
	})
}

func TestAnAssetThatIsLostOrBrokenKeepsWhatItShowed(t *testing.T) {
	playing(t, func(t *testing.T, _ *Gallery, a *Asset, first *release, reports chan error) {
		before := a.Model()
		r := first.publish(map[string]string{good: ""})
		if a.Model() != before || len(reports) != 0 {
			t.Errorf("when lost: %d reports", len(reports))
		}
		r = r.publish(map[string]string{good: "rubbish"}).publish(nil)
		if a.Model() != before || len(reports) != 1 || len(r.reads) != 0 {
			t.Errorf("when broken: %d reports, read %v", len(reports), r.reads)
		}
		if r = r.publish(first.files); a.Model() != before || len(r.reads) != 0 {
			t.Errorf("when restored: read %v", r.reads)
		}
	})
}

func TestARefreshWaitsForAllItsFiles(t *testing.T) {
	playing(t, func(t *testing.T, g *Gallery, a *Asset, r *release, _ chan error) {
		before := a.Model()
		if r.publish(reshaped(5), "skin.png"); a.Model() != before || g.Pending() != 0 {
			t.Error("it was swapped without its picture")
		}
		if g.loaders.Wait(); a.Model().Max[1] != 5 || !textured(a) {
			t.Errorf("got %+v", a.Model())
		}
	})
}

func TestANewReleaseCutsARetryShort(t *testing.T) {
	playing(t, func(t *testing.T, _ *Gallery, a *Asset, r *release, _ chan error) {
		if r.publish(reshaped(5), good).publish(reshaped(6)); a.Model().Max[1] != 6 {
			t.Errorf("it reaches %v", a.Model().Max)
		}
	})
}

func TestANewReleaseMendsWhatWasMissing(t *testing.T) {
	playing(t, func(t *testing.T, g *Gallery, _ *Asset, r *release, _ chan error) {
		bare, absent := load(t, g, Model, "models/bare.gltf"), load(t, g, Model, "models/new.gltf")
		synctest.Wait()
		r.publish(map[string]string{"models/lost.png": r.files["skin.png"], "models/new.gltf": r.files[good]})
		if !textured(bare) || !textured(absent) {
			t.Errorf("got %+v and %+v", bare.Model(), absent.Model())
		}
	})
}

func TestAssetsSwitchInStepWithTheScripts(t *testing.T) {
	for failure, height := range map[error]float64{nil: 5, errors.New("the code fails to load"): 0} {
		playing(t, func(t *testing.T, g *Gallery, a *Asset, first *release, reports chan error) {
			next := newRelease("world", &shelf{files: maps.Clone(first.files)})
			maps.Copy(next.files, reshaped(5))
			next.files["models/new.gltf"] = next.files[good]
			before := a.Model()
			err := g.Switch(next, func() error {
				added := load(t, g, Model, "models/new.gltf")
				if synctest.Wait(); added.Model().Max[1] != 5 || a.Model() != before {
					t.Errorf("during the reload the new model reaches %v, and the old %v", added.Model().Max, a.Model().Max)
				}
				return failure
			})
			if synctest.Wait(); !errors.Is(err, failure) || a.Model().Max[1] != height || len(reports) != 0 {
				t.Errorf("after %v it reaches %v, with %d reports", err, a.Model().Max, len(reports))
			}
		})
	}
}

func TestAFileIsNotCalledMissingWhileANewerReleaseIsOnItsWay(t *testing.T) {
	playing(t, func(t *testing.T, g *Gallery, _ *Asset, r *release, reports chan error) {
		r.outdated = true
		coming := load(t, g, Model, "models/coming.gltf")
		load(t, g, Model, "models/never.gltf")
		if synctest.Wait(); len(reports) != 0 {
			t.Fatal(<-reports)
		}
		r.publish(map[string]string{"models/coming.gltf": r.files[good]})
		if !textured(coming) || len(reports) != 1 || !strings.Contains((<-reports).Error(), "never.gltf") {
			t.Errorf("got %+v", coming.Model())
		}
	})
}

func TestAFewLinkedNamesAreFollowedWhileTheirAssetsAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		names := map[string]*release{}
		for i := range maxFollowed + 1 {
			names[fmt.Sprint(i)] = newRelease(fmt.Sprint(i), newShelf(t))
		}
		g, _ := open(t, Config{Files: &shelf{}, Background: true, Open: func(_ context.Context, link string) (Files, string, error) {
			name, path, _ := strings.Cut(strings.TrimPrefix(link, linkPrefix), "/")
			return names[name], path, nil
		}})
		var heights []float64
		var held []*Asset
		for name, r := range names {
			a := load(t, g, Model, linkPrefix+name+"/"+good)
			synctest.Wait()
			r.publish(reshaped(5))
			heights, held = append(heights, a.Model().Max[1]), append(held, a)
		}
		if want := append(slices.Repeat([]float64{5}, maxFollowed), 0); !slices.Equal(heights, want) {
			t.Errorf("got %v, want %v", heights, want)
		}
		for _, a := range held {
			a.Release()
		}
		g.Age(keepUnused)
		g.followers.Wait()
	})
}
