package render

import (
	"image"
	"image/color"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/kernel"
)

// marble is a texture with detail at every level.
func marble() *model.Texture {
	const side = 512
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		u, v := float64(i%side)/side, float64(i/side)/side
		img.SetNRGBA(i%side, i/side, color.NRGBA{uint8(255 * noise(u, v, 9)), uint8(90 + 150*noise(u, v, 40)), uint8(255 * noise(u, v, 150)), 255})
	}
	return &model.Texture{Image: img}
}

// orchard has textured balls on the grass, with their shadows. They fill the view,
// hide little of each other, and have at least so many triangles.
func orchard(triangles int) Frame {
	ball := model.Textured(builtin("sphere"), marble())
	camera := world.Camera{Eye: vec{0, 18, 0}, LookAt: vec{14, 0, 0}, FieldOfView: 0.8}
	v, count := newView(camera, image.Pt(1280, 720)), (triangles+ball.Triangles()-1)/ball.Triangles()
	columns := int(math.Ceil(math.Sqrt(float64(count) * 16 / 9)))
	rows := (count + columns - 1) / columns
	var objects []world.Visible
	for i := range count {
		x, y := 640*(2*(i%columns)+1)/columns, 720*(4*(i/columns)+3)/(4*rows)
		ray := vec{v.ray[0].At(x, y), v.ray[1].At(x, y), v.ray[2].At(x, y)}
		ahead := -camera.Eye[1] / ray[1]
		o := visible(ball, camera.Eye.Add(ray.Mul(ahead)))
		o.ID, o.Rotation = world.ID(i+1), mgl64.QuatRotate(float64(i), vec{0, 1, 0})
		o.Scale = vec{1, 1, 1}.Mul(0.95 * 1280 / float64(columns) * ahead / v.focal)
		objects = append(objects, o)
	}
	return frame(camera, objects...)
}

// withBehind adds so many copies of the scene behind the camera, in clusters of 16
// as a scene's quadtree would have them.
func withBehind(f Frame, copies int) Frame {
	s := f.Layers[0].Snapshot
	for i := range copies {
		for some := range slices.Chunk(s.Clusters[0].Objects, 16) {
			c := &world.Cluster{Objects: slices.Clone(some), Min: vec{1e9, 0, 1e9}, Max: vec{-1e9, 3, -1e9}}
			for j := range c.Objects {
				o := &c.Objects[j]
				o.Position = o.Position.Add(vec{-60 - 30*float64(i/10), 0, 40 * float64(i%10-5)})
				for axis := 0; axis < 3; axis += 2 {
					c.Min[axis], c.Max[axis] = min(c.Min[axis], o.Position[axis]-2), max(c.Max[axis], o.Position[axis]+2)
				}
			}
			s.Clusters = append(s.Clusters, c)
		}
	}
	return f
}

// A contender is one side of a comparison.
type contender struct {
	name  string
	frame Frame
	// cores is zero for all of them.
	cores    int
	portable bool
}

// compare has the sides draw 1280 by 720 in turn, with a camera that moves, and
// reports the median rate of each and the first's over the last's.
func compare(b *testing.B, sides ...contender) {
	const turn = 10
	defer func(cores int, wide bool) { runtime.GOMAXPROCS(cores); kernel.Wide = wide }(runtime.GOMAXPROCS(0), kernel.Wide)
	img, wide, times := image.NewRGBA(image.Rect(0, 0, 1280, 720)), kernel.Wide, make([][]time.Duration, len(sides))
	var renderers []*Renderer
	for _, side := range sides {
		renderers = append(renderers, New())
		renderers[len(renderers)-1].Draw(img, side.frame)
	}
	for b.Loop() {
		for i, side := range sides {
			if runtime.GOMAXPROCS(runtime.NumCPU()); side.cores > 0 {
				runtime.GOMAXPROCS(side.cores)
			}
			kernel.Wide = wide && !side.portable
			for range turn {
				side.frame.Camera.Eye[2] += 0.01
				start := time.Now()
				renderers[i].Draw(img, side.frame)
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	var rates []float64
	for i, side := range sides {
		slices.Sort(times[i])
		rates = append(rates, 1/times[i][len(times[i])/2].Seconds())
		b.ReportMetric(rates[i], side.name+"-frames/s")
		b.ReportMetric(1/times[i][0].Seconds(), side.name+"-best-frames/s")
	}
	b.ReportMetric(rates[0]/rates[len(rates)-1], "ratio")
	b.ReportMetric(float64(renderers[0].Stats().Triangles), "triangles")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTwoCoresAgainstOne(b *testing.B) {
	compare(b, contender{name: "two", frame: scaledOrchard(), cores: 2}, contender{name: "one", frame: scaledOrchard(), cores: 1})
}

func BenchmarkObjectsOutOfView(b *testing.B) {
	compare(b, contender{name: "crowded", frame: withBehind(orchard(100_000), 100)}, contender{name: "alone", frame: orchard(100_000)})
}

func BenchmarkAssemblyAgainstGo(b *testing.B) {
	compare(b, contender{name: "assembly", frame: orchard(100_000)}, contender{name: "go", frame: orchard(100_000), portable: true})
}

func BenchmarkHalfResolution(b *testing.B) {
	half := orchard(100_000)
	half.Resolution = 0.5
	compare(b, contender{name: "half", frame: half}, contender{name: "full", frame: orchard(100_000)})
}
