//go:build linux

package viewer

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render"
)

const (
	versusWidth, versusHeight = 1280, 720
	versusRounds, versusTurn  = 12, 5
	// versusChild is set in the process that has the display.
	versusChild  = "PARANODE_VERSUS_CHILD"
	versusResult = "versus: %g %g %g %g\n"
)

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the picture that Ebitengine draws too")

// BenchmarkAgainstEbitengine has the renderer and DrawTriangles take turns at the
// same picture, under Xvfb's software OpenGL. The renderer is timed alone, and with
// the upload that a window would need. Ebitengine is timed at its quickest, and as
// it is usually called.
func BenchmarkAgainstEbitengine(b *testing.B) {
	if os.Getenv(versusChild) != "" {
		runtime.LockOSThread()
		ebiten.SetWindowSize(64, 64)
		if err := ebiten.RunGame(&versus{}); err != nil {
			b.Fatal(err)
		}
		return
	}
	display := versusDisplay(b)
	var theirs, ours, uploaded, usual float64
	for b.Loop() {
		// Ebitengine runs once in a process, and finds its display as that starts.
		child := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=AgainstEbitengine", "-test.benchtime=1x", fmt.Sprint("-scale=", *scale))
		child.Env = append(os.Environ(), versusChild+"=1", "DISPLAY="+display, "LIBGL_ALWAYS_SOFTWARE=1")
		out, err := child.CombinedOutput()
		if err == nil {
			_, err = fmt.Sscanf(string(out[max(0, bytes.Index(out, []byte("versus:"))):]), versusResult, &theirs, &ours, &uploaded, &usual)
		}
		if err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	for unit, value := range map[string]float64{
		"ebitengine-frames/s": theirs, "render-frames/s": ours, "uploaded-frames/s": uploaded,
		"ratio": ours / theirs, "uploaded-ratio": uploaded / theirs, "ns/op": 0,
		"usual-ebitengine-frames/s": usual, "usual-ratio": ours / usual,
	} {
		b.ReportMetric(value, unit)
	}
}

func versusDisplay(b *testing.B) string {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		b.Skip("this benchmark needs OpenGL: install Xvfb to run it")
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "320x240x24")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		b.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

// versusScene is the grid for each side, with about a texel to a pixel.
func versusScene() (f render.Frame, vertices []ebiten.Vertex, indices []uint32, picture *image.NRGBA) {
	const side = 1024
	picture = image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		picture.SetNRGBA(i%side, i/side, color.NRGBA{uint8(128 + 120*math.Sin(x/5)), uint8(128 + 120*math.Sin(y/7)), uint8(128 + 120*math.Sin((x+y)/31)), 255})
	}
	// A grid of 30,000 triangles covers each pixel once. Any overlap would favour
	// the renderer, since Ebitengine has no depth buffer.
	columns, rows := uint32(math.Ceil(150*math.Sqrt(*scale))), uint32(math.Ceil(100*math.Sqrt(*scale)))
	mesh := &model.Mesh{}
	for i := range (columns + 1) * (rows + 1) {
		column, row := i%(columns+1), i/(columns+1)
		x, y := float32(column)/float32(columns), float32(row)/float32(rows)
		u, v := 0.01+0.98*x, 0.01+0.7*y
		vertices = append(vertices, ebiten.Vertex{DstX: x * versusWidth, DstY: y * versusHeight, SrcX: u * side, SrcY: v * side, ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1})
		mesh.Positions, mesh.UVs = append(mesh.Positions, [3]float32{(2*x - 1) * versusWidth / versusHeight, 1 - 2*y, 0}), append(mesh.UVs, [2]float32{u, v})
		if above := i - (columns + 1); column > 0 && row > 0 {
			mesh.Indices = append(mesh.Indices, above-1, i, above, above-1, i-1, i)
		}
	}
	material := &model.Material{Color: [4]float32{1, 1, 1, 1}, Unlit: true, Texture: &model.Texture{Image: picture}}
	at := mgl64.Vec3{0, 10, 0}
	grid := world.Visible{
		Model: model.New(model.Part{Mesh: mesh, Material: material, Transform: mgl64.Ident4()}), Position: at,
		Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1}, Color: [3]float32{1, 1, 1},
	}
	// Neither side has a sun, and so neither draws shadows.
	scene := &world.Snapshot{Sky: &world.Sky{}, Clusters: []*world.Cluster{{Min: mgl64.Vec3{-2, 9, 0}, Max: mgl64.Vec3{2, 11, 0}, Objects: []world.Visible{grid}}}}
	camera := world.Camera{Eye: mgl64.Vec3{0, 10, 1}, LookAt: at, FieldOfView: math.Pi / 2}
	return render.Frame{Camera: camera, Layers: []render.Layer{{Snapshot: scene}}}, vertices, mesh.Indices, picture
}

// versus does all of its work in its first update.
type versus struct{}

func (*versus) Draw(*ebiten.Image)         {}
func (*versus) Layout(w, h int) (int, int) { return w, h }

func (*versus) Update() error {
	frame, vertices, indices, picture := versusScene()
	unmanaged := func(width, height int) *ebiten.Image {
		return ebiten.NewImageWithOptions(image.Rect(0, 0, width, height), &ebiten.NewImageOptions{Unmanaged: true})
	}
	texture, target, probe := ebiten.NewImageFromImage(picture), unmanaged(versusWidth, versusHeight), unmanaged(1, 1)
	// Reading one pixel that depends on the picture makes OpenGL finish it, without
	// the cost of reading it all back.
	finish := func() {
		probe.DrawImage(target, nil)
		probe.ReadPixels(make([]byte, 4))
	}
	r, ours := render.New(), image.NewRGBA(image.Rect(0, 0, versusWidth, versusHeight))
	sides := []func(){
		func() {
			// Copying spares it a clear and the blending, which opaque triangles do not need.
			target.DrawTriangles32(vertices, indices, texture, &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, Blend: ebiten.BlendCopy, DisableMipmaps: true})
			finish()
		},
		func() { r.Draw(ours, frame) },
		func() {
			r.Draw(ours, frame)
			target.WritePixels(ours.Pix)
			finish()
		},
		func() {
			target.Clear()
			target.DrawTriangles32(vertices, indices, texture, &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear})
			finish()
		},
	}
	sides[0]()
	sides[1]()
	theirs := make([]byte, len(ours.Pix))
	target.ReadPixels(theirs)
	// Only ours has mipmaps, and in a very fine grid a few of its pixels come from the second.
	allowed := uint8(8)
	if *scale > 1 {
		allowed = 16
	}
	total, worst := 0, uint8(0)
	for i, a := range ours.Pix {
		difference := max(a, theirs[i]) - min(a, theirs[i])
		total, worst = total+int(difference), max(worst, difference)
	}
	if total > len(theirs)/4 || worst > allowed {
		return fmt.Errorf("the pictures' %d bytes differ by %d in all, and by up to %d", len(theirs), total, worst)
	}

	var times [4][]time.Duration
	for turn := range versusRounds * len(sides) {
		for range versusTurn {
			start := time.Now()
			sides[turn%len(sides)]()
			times[turn%len(sides)] = append(times[turn%len(sides)], time.Since(start))
		}
	}
	rate := func(times []time.Duration) float64 {
		return 1 / slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
	}
	fmt.Printf(versusResult, rate(times[0]), rate(times[1]), rate(times[2]), rate(times[3]))
	return ebiten.Termination
}
