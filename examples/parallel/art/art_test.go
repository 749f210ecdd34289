package main

import (
	"bytes"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paranode/assets/model"
	"paranode/assets/modelfile"
	"paranode/assets/picture"
	"paranode/assets/sound"
	"paranode/examples/internal/craft"
)

// maxBytes keeps the binary small, since the game is embedded in it.
const maxBytes = 4_000_000

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func committed(name string) []byte { return must(os.ReadFile(filepath.Join("..", name))) }

func decoded(glb []byte) *model.Model {
	return must(must(modelfile.Identify("", glb)).Decode(glb, nil))
}

func committedModel(name string) *model.Model {
	folder, name := path.Split(name)
	return decoded(committed(folder + "art/" + name + ".glb"))
}

// alike allows for processors that round differently.
func alike(t *testing.T, name string, a, b []byte) bool {
	switch path.Ext(name) {
	case ".glb":
		return craft.Alike(decoded(a), decoded(b))
	case ".png":
		return craft.AlikePictures(must(picture.Decode(a)), must(picture.Decode(b)))
	default:
		x, y := must(sound.Decode(t.Context(), a)), must(sound.Decode(t.Context(), b))
		return x.Rate == y.Rate && slices.EqualFunc(x.Samples, y.Samples, func(a, b int16) bool { return int(max(a, b))-int(min(a, b)) <= 2 })
	}
}

func TestCommittedFilesAreWhatTheCodeBuilds(t *testing.T) {
	all, total := files(), 0
	for name, encode := range all {
		built, kept := must(encode()), committed(name)
		if total += len(kept); !bytes.Equal(built, kept) && !alike(t, name, built, kept) {
			t.Errorf("%s is out of date: run go generate ./examples/parallel/art", name)
		}
	}
	if total > maxBytes {
		t.Errorf("the art takes %d bytes", total)
	}
	for _, pattern := range []string{"../*/art/*.*", "../*/art/*/*.*"} {
		for _, file := range must(filepath.Glob(pattern)) {
			if all[strings.TrimPrefix(filepath.ToSlash(file), "../")] == nil {
				t.Errorf("nothing generates %s", file)
			}
		}
	}
}

func TestModelsAreAlikeUpToRounding(t *testing.T) {
	swaying := func(height, angle float64, rgb uint32) *model.Model {
		return decoded(must(craft.GLB(build(func(p pen) {
			p.joint("post").in(rgb).box(1, height, 1)
			p.animate(motion{"idle", 1, func(p pose, t float64) { p.swing("post", angle*sin(t)) }})
		}))))
	}
	post := swaying(2, 10, bark)
	if !craft.Alike(post, swaying(2.00001, 10.00001, bark)) {
		t.Error("rounding makes a difference")
	}
	for what, other := range map[string]*model.Model{"shape": swaying(2.01, 10, bark), "clip": swaying(2, 11, bark), "colour": swaying(2, 10, timber)} {
		if craft.Alike(post, other) {
			t.Errorf("another %s makes no difference", what)
		}
	}
}

const (
	folkClips  = "idle walk run jump wave sit cheer talk"
	foeClips   = "idle walk run hit die"
	beastClips = "idle walk run jump eat sleep"
)

// wantedClips are those that the game's scripts may play.
var wantedClips = map[string]string{
	"kit/hero":      foeClips + " jump attack shoot wave sit ride cheer",
	"village/elder": folkClips, "village/shopkeeper": folkClips, "village/farmer": folkClips, "village/maid": folkClips,
	"wilds/ranger":  folkClips + " shoot",
	"village/thief": foeClips + " attack", "wilds/bandit": foeClips + " attack", "wilds/chief": foeClips + " attack",
	"dungeon/skeleton": foeClips + " attack", "dungeon/guardian": foeClips + " attack",
	"wilds/archer": foeClips + " shoot", "dungeon/caster": foeClips + " shoot",
	"kit/dog": beastClips + " attack bark sit", "kit/horse": beastClips, "village/hen": "idle walk run eat sleep",
	"wilds/deer": beastClips + " hit die", "wilds/rabbit": beastClips + " hit die", "wilds/wolf": beastClips + " hit die attack",
	"kit/chest": "open", "kit/campfire": "idle", "kit/torch": "idle", "kit/portal": "idle", "kit/water": "idle", "kit/heart": "idle",
	"village/bell": "ring", "village/windmill": "idle", "dungeon/portcullis": "open close", "dungeon/plate": "press",
	"dungeon/sconce": "idle", "dungeon/brazier": "idle", "dungeon/sigil": "idle", "kit/marker": "idle",
}

func TestEachClipIsThereAndMovesItsModel(t *testing.T) {
	for name, wanted := range wantedClips {
		m := committedModel(name)
		for clip := range strings.FieldsSeq(wanted) {
			i := slices.IndexFunc(m.Rig.Clips, func(c model.Clip) bool { return c.Name == clip })
			if i < 0 {
				t.Errorf("%s has no clip %s", name, clip)
				continue
			}
			var poser model.Poser
			at := func(share float64) *model.Model {
				return &model.Model{Parts: poser.Pose(m, []model.Playing{{Clip: i, Time: share * m.Rig.Clips[i].Duration, Weight: 1}})}
			}
			if craft.Alike(at(0), at(0.3)) {
				t.Errorf("%s does not move in %s", name, clip)
			}
			if slices.Contains([]string{"idle", "walk", "run", "eat", "sleep", "sit", "talk", "ride"}, clip) && !craft.Alike(at(0), at(1)) {
				t.Errorf("%s jerks where %s repeats", name, clip)
			}
		}
	}
}

func TestModelsAreCleanAndHaveFewTriangles(t *testing.T) {
	for folder, list := range models {
		for name := range list {
			m, most := committedModel(folder+"/"+name), 1500
			switch {
			case strings.Contains(wantedClips[folder+"/"+name], "walk"):
				most = 900
				if math.Abs(m.Min[1]) > 0.03 && name != "caster" { // who floats
					t.Errorf("%s has its feet at %.2f", name, m.Min[1])
				}
			case slices.Contains([]string{"oak", "maple", "birch", "pine", "deadtree"}, name):
				most = 200
			}
			if m.Triangles() == 0 || m.Triangles() > most || len(m.Warnings) > 0 {
				t.Errorf("%s has %d triangles of %d, and the warnings %q", name, m.Triangles(), most, m.Warnings)
			}
		}
	}
}

func TestOnlyPartOfTheHeroTakesATint(t *testing.T) {
	untinted := map[bool]int{}
	for _, part := range committedModel("kit/hero").Parts {
		untinted[part.Material.Untinted]++
	}
	if untinted[true] == 0 || untinted[false] == 0 {
		t.Errorf("%d parts take a tint and %d do not", untinted[false], untinted[true])
	}
}

func TestSoundsAreAudibleUnclippedAndWithoutClicks(t *testing.T) {
	for name, r := range sounds {
		samples := must(sound.Decode(t.Context(), committed("kit/art/sounds/"+name+".wav"))).Samples
		level := func(i int) float64 { return float64(samples[(i+len(samples))%len(samples)]) / math.MaxInt16 }
		var peak, power, mean, nearJoin float64
		for i := range samples {
			peak, power, mean = max(peak, math.Abs(level(i))), power+level(i)*level(i), mean+level(i)
		}
		n := float64(len(samples))
		if rms := math.Sqrt(power / n); peak > 0.9 || rms < 0.02 || rms > 0.3 || math.Abs(mean/n) > 0.01 {
			t.Errorf("%s has a peak of %.3f, an RMS of %.3f and an offset of %.3f", name, peak, rms, mean/n)
		}
		for i := 1; i < 100; i++ {
			nearJoin = max(nearJoin, math.Abs(level(i)-level(i-1)), math.Abs(level(-i)-level(-i-1)))
		}
		if step := math.Abs(level(0) - level(-1)); step > nearJoin || !r.loops && (level(0) != 0 || level(-1) != 0) {
			t.Errorf("%s ends at %.4f and starts at %.4f", name, level(-1), level(0))
		}
	}
}
