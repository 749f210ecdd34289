package gallery

import (
	"context"
	"io/fs"
	"math"
	"strings"
	"testing"
)

// caseless finds a file in any letter case, as namespaces do.
type caseless struct{ *shelf }

func (c caseless) Find(ctx context.Context, path string) (string, error) {
	if stored, err := c.shelf.Find(ctx, path); err == nil {
		return stored, nil
	}
	for stored := range c.files {
		if strings.EqualFold(stored, path) {
			return stored, nil
		}
	}
	return "", fs.ErrNotExist
}

func TestSpellingsOfOneFileShareAnAsset(t *testing.T) {
	files := caseless{&shelf{files: map[string]string{"a.wav": beep, "dup.wav": beep, "Dup.wav": beep}}}
	g, reports := open(t, Config{Files: files})
	for pair, same := range map[[2]string]bool{{"A.wav", "a.WAV"}: true, {"gone", "Gone"}: true, {"dup.wav", "Dup.wav"}: false} {
		if got := load(t, g, Sound, pair[0]) == load(t, g, Sound, pair[1]); got != same {
			t.Errorf("%q: shared is %v", pair, got)
		}
	}
	if len(files.reads) != 3 || len(reports) != 1 {
		t.Errorf("read %q, with %d reports", files.reads, len(reports))
	}
}

func TestWhatDidNotFitIsDecodedAgainOnlyWhenItWould(t *testing.T) {
	files := &shelf{files: map[string]string{"a": beep, "b": beep}}
	g, _ := open(t, Config{Files: files})
	g.budget.sounds = 7
	first := load(t, g, Sound, "a")
	for i := range int64(5) {
		g.Preload(Sound, "b")
		g.Age(i * keepUnused)
	}
	if len(files.reads) != 2 || g.TakeRework() != 0 {
		t.Errorf("with no room it read %q", files.reads)
	}
	first.Release()
	if s, _ := load(t, g, Sound, "b").Sound(); s == nil {
		t.Error("with room it did not load")
	}
	if got := g.TakeRework(); got != int64(len(beep))+4 || g.TakeRework() != 0 {
		t.Errorf("decoding it again counted as %d bytes", got)
	}
}

func TestAnUnusedSoundIsKept(t *testing.T) {
	g, _ := open(t, Config{Files: &shelf{files: map[string]string{"a": beep}}})
	g.Preload(Sound, "a")
	g.Preload(Sound, "gone")
	g.Age(10 * keepUnused)
	expectStats(t, g, Stats{Assets: 1, Unused: 1, SoundBytes: 4})
}

func TestPreloadingNeverDelaysWhatIsUsed(t *testing.T) {
	g, _ := open(t, Config{Files: &shelf{}})
	distance := func() float64 { return math.Float64frombits(g.assets[key{Model, "a"}].distance.Load()) }
	if g.Preload(Model, "a"); !math.IsInf(distance(), 1) {
		t.Errorf("preloaded, it is at %v", distance())
	}
	a := load(t, g, Model, "a")
	if distance() != 0 {
		t.Errorf("used, it is at %v", distance())
	}
	a.Want(5)
	if g.Preload(Model, "a"); distance() != 5 {
		t.Errorf("preloaded again, it is at %v", distance())
	}
}
