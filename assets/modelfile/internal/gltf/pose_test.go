package gltf

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

const (
	fox      = "Fox/Fox.gltf"
	cylinder = "SkinnedCylinder/03_skinned_cylinder.gltf"
	cubes    = "InterpolationTest/InterpolationTest.gltf"
	morph    = "AnimatedMorphCube/AnimatedMorphCube.gltf"
)

type vec = mgl64.Vec3

// The values come from a separate reader, in Python, of the specification's formulas.
func TestCorpusPoses(t *testing.T) {
	for _, c := range []struct {
		file, clip string
		time       float64
		part       int
		want       [3]vec // the corners of the part's box, and the mean of its vertices
	}{
		{fox, "Survey", 1.3, 0, [3]vec{{-11.59712, -0.13068, -82.82688}, {25.48049, 75.98534, 57.92423}, {2.99937, 32.31468, -2.4673}}},
		{fox, "Walk", 0.31, 0, [3]vec{{-12.67645, -1.04208, -91.41865}, {12.50897, 75.28539, 69.99225}, {-0.08082, 34.18786, -1.38672}}},
		{fox, "Run", 0.77, 0, [3]vec{{-15.28713, -0.673, -98.16837}, {15.24902, 71.49976, 66.62552}, {-0.15408, 36.01317, -11.15592}}},
		{cylinder, "SkeletonAnimation_Root.001", 0.6, 0, [3]vec{{-1, -1.00721, -4.19072}, {1, 1.39422, 0}, {0.01479, 0.11613, -2.09392}}},
		{morph, "Square", 1.1, 0, [3]vec{{-1, -1, -1}, {1, 1, -0.45414}, {0, 0, -0.72707}}},
		{morph, "Square", 3.1, 0, [3]vec{{-1, -1, -1}, {1, 1, 0.86179}, {0, 0, -0.53007}}},
		{cubes, "Step Scale", 0.55, 0, [3]vec{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}, {0, 0, 0}}},
		{cubes, "Linear Scale", 0.55, 1, [3]vec{{-3.94178, -0.64545, -0.64539}, {-2.65088, 0.64545, 0.64552}, {-3.29633, 0, 6e-05}}},
		{cubes, "CubicSpline Scale", 0.55, 2, [3]vec{{2.7378, -0.60232, -0.59338}, {3.94244, 0.60232, 0.61127}, {3.34012, 0, 0.00894}}},
		{cubes, "Step Rotation", 0.55, 3, [3]vec{{-1.41421, 1.9422, -1}, {1.41421, 4.77063, 1}, {0, 3.35641, 0}}},
		{cubes, "Linear Rotation", 0.55, 5, [3]vec{{-4.68886, 1.97895, -1}, {-1.93394, 4.73387, 1}, {-3.3114, 3.35641, 0}}},
		{cubes, "CubicSpline Rotation", 0.55, 4, [3]vec{{1.93234, 1.95369, -1}, {4.73778, 4.75913, 1}, {3.33506, 3.35641, 0}}},
		{cubes, "Step Translation", 0.55, 6, [3]vec{{-1, 9, -1}, {1, 11, 1}, {0, 10, 0}}},
		{cubes, "Linear Translation", 0.55, 8, [3]vec{{-4.29758, 7.72, -1}, {-2.29758, 9.72, 1}, {-3.29758, 8.72, 0}}},
		{cubes, "CubicSpline Translation", 0.55, 7, [3]vec{{2.30518, 8.03334, -1}, {4.30518, 10.03334, 1}, {3.30518, 9.03334, 0}}},
	} {
		m := corpusModel(t, c.file, Decode)
		clip := slices.IndexFunc(m.Rig.Clips, func(clip model.Clip) bool { return clip.Name == c.clip })
		part := new(model.Poser).Pose(m, []model.Playing{{Clip: clip, Time: c.time, Weight: 1}})[c.part]
		var mean vec
		for _, p := range part.Mesh.Positions {
			mean = mean.Add(vec((*spatial.Matrix)(&part.Transform).Point(spatial.Widen(p))).Mul(1 / float64(len(part.Mesh.Positions))))
		}
		box := model.New(part)
		for i, got := range []vec{box.Min, box.Max, mean} {
			if !(got.Sub(c.want[i]).Len() < 1e-5*c.want[1].Sub(c.want[0]).Len()) {
				t.Errorf("%s at %v: got %v, want %v", c.clip, c.time, got, c.want[i])
			}
		}
	}
}

func TestASkinWithNoClipTakesItsNodesPose(t *testing.T) {
	m := model.New(new(model.Poser).Pose(corpusModel(t, cylinder, Decode), nil)...)
	// From the note in the corpus's table.
	if low, high := (vec{-1, -1.015888, -4.261159}), (vec{1, 1.897665, 0}); low.Sub(m.Min).Len()+high.Sub(m.Max).Len() > 1e-5 {
		t.Errorf("it spans %v to %v", m.Min, m.Max)
	}
}

func TestReachHoldsEveryPoseAndBlend(t *testing.T) {
	for _, file := range []string{fox, cylinder, cubes, morph} {
		m := corpusModel(t, file, Decode)
		low, high := m.Reach()
		var p model.Poser
		for step := range 500 {
			clip, time, share := step%len(m.Rig.Clips), float64(step)/120, float64(step%5)/4
			p.Reset()
			posed := model.New(p.Pose(m, []model.Playing{{Clip: clip, Time: time, Weight: share}, {Time: time, Weight: 1 - share}})...)
			for axis := range low {
				if posed.Min[axis] < low[axis] || posed.Max[axis] > high[axis] {
					t.Fatalf("%s spans %v to %v, beyond %v to %v", file, posed.Min, posed.Max, low, high)
				}
			}
		}
	}
}

func BenchmarkPose(b *testing.B) {
	biped, _ := model.Builtin("biped")
	for name, m := range map[string]*model.Model{"fox": corpusModel(b, fox, Decode), "biped": biped} {
		b.Run(name, func(b *testing.B) {
			var p model.Poser
			walkAndRun := []model.Playing{{Clip: 1, Time: 0.31, Weight: 0.6}, {Clip: 2, Time: 0.43, Weight: 0.4}}
			b.ReportAllocs()
			for b.Loop() {
				p.Reset()
				p.Pose(m, walkAndRun)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*m.PoseCost()), "ns/cost")
		})
	}
}
