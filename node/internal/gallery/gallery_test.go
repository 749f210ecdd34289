package gallery

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"paranode/assets"
	"paranode/assets/model"
)

// shelf is a namespace in memory that counts reads and can be slow to answer.
type shelf struct {
	files map[string]string
	gate  chan struct{} // if set, each read waits for it

	mu       sync.Mutex
	reads    []string
	timeouts map[string]int // how many more reads of a file time out
}

var lateness = []error{context.DeadlineExceeded, assets.ErrUnavailable}

func (s *shelf) Find(_ context.Context, path string) (string, error) {
	if _, ok := s.files[path]; !ok {
		return "", fs.ErrNotExist
	}
	return path, nil
}

func (s *shelf) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	s.mu.Lock()
	s.reads = append(s.reads, path)
	left := s.timeouts[path]
	if left > 0 {
		s.timeouts[path]--
	}
	s.mu.Unlock()
	if left > 0 {
		return nil, fmt.Errorf("fetching: %w", lateness[left%len(lateness)])
	}
	if s.gate != nil {
		select {
		case <-s.gate:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return []byte(s.files[path]), nil
}

// triangle is a glTF file that refers to a buffer and a picture.
func triangle(buffer, picture string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
		"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
		"textures":[{"source":0}],"images":[{"uri":%q}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
			{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}],
		"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":%q,"byteLength":36}]}`, picture, buffer)
}

func newShelf(t *testing.T) *shelf {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewNRGBA(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	return &shelf{files: map[string]string{
		"models/good.gltf":   triangle("shape.bin", "../skin.png"),
		"models/bare.gltf":   triangle("shape.bin", "lost.png"),
		"models/hollow.gltf": triangle("lost.bin", "../skin.png"),
		"models/prying.gltf": triangle("../../secret.bin", "../skin.png"),
		"models/shape.bin":   string(make([]byte, 36)),
		"../secret.bin":      string(make([]byte, 36)),
		"skin.png":           picture.String(),
		"tree.fbx":           "Kaydara FBX Binary  \x00",
		"sky.dds":            "DDS |",
	}}
}

// open returns a gallery and the reports that it makes.
func open(t *testing.T, cfg Config) (*Gallery, chan error) {
	reports := make(chan error, 100)
	cfg.Report = func(err error) { reports <- err }
	g := New(cfg)
	t.Cleanup(g.Close)
	return g, reports
}

func load(t *testing.T, g *Gallery, kind Kind, path string) *Asset {
	t.Helper()
	a, err := g.Load(kind, path)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func textured(a *Asset) bool {
	m := a.Model()
	return m != nil && m.Parts[0].Material.Texture != nil && m.Parts[0].Material.Texture != placeholderTexture()
}

func showsStandIn(a *Asset) bool {
	want := standIn(a.kind, nil)
	return a.Model() == want.model && a.Texture() == want.texture
}

func TestAnAssetLoadsOnceAndIsShared(t *testing.T) {
	files := newShelf(t)
	g, reports := open(t, Config{Files: files})
	a, b := load(t, g, Model, "models/good.gltf"), load(t, g, Model, "models/good.gltf")
	if a != b || !textured(a) || len(files.reads) != 3 || len(reports) != 0 {
		t.Errorf("got %+v and %+v after reading %v, with %d reports", a.Model(), b.Model(), files.reads, len(reports))
	}
	if got := load(t, g, Texture, "skin.png").Texture(); got.Image.Rect.Dx() != 8 {
		t.Errorf("the texture is %v", got.Image.Rect)
	}
}

func TestABadAssetHasAStandInAndOneReport(t *testing.T) {
	for k, cause := range map[key]string{
		{Model, "nothing.glb"}:         "no such file",
		{Model, "skin.png"}:            "not a model",
		{Model, "models/hollow.gltf"}:  "lost.bin",
		{Model, "models/prying.gltf"}:  "out of the namespace",
		{Model, "builtin:teapot"}:      "box, sphere, cylinder, cone",
		{Model, "para://k51/tree.glb"}: "need the mesh",
		{Texture, "models/shape.bin"}:  "not a PNG",
		{Model, "tree.fbx"}:            "FBX is not supported",
		{Texture, "nothing.png"}:       "no such file",
		{Texture, "sky.dds"}:           "DDS pictures are not supported",
	} {
		g, reports := open(t, Config{Files: newShelf(t)})
		load(t, g, k.kind, k.path)
		if got := load(t, g, k.kind, k.path); !showsStandIn(got) || len(reports) != 1 {
			t.Fatalf("%s shows %+v, with %d reports", k.path, got.content(), len(reports))
		}
		if got := (<-reports).Error(); !strings.Contains(got, k.path) || !strings.Contains(got, cause) {
			t.Errorf("got %q, want it to name %q and %q", got, k.path, cause)
		}
	}
}

func TestAModelWithoutItsPictureShowsWithAWarning(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t)})
	if m := load(t, g, Model, "models/bare.gltf").Model(); m.Triangles() != 1 || len(reports) != 1 {
		t.Fatalf("%d triangles, %d reports", m.Triangles(), len(reports))
	}
	if err := <-reports; !errors.Is(err, ErrWarning) || !strings.Contains(err.Error(), "lost.png") {
		t.Errorf("got %v", err)
	}
}

func TestALinkedModelFindsItsFilesInItsOwnNamespace(t *testing.T) {
	theirs := newShelf(t)
	g, _ := open(t, Config{Files: &shelf{}, Open: func(_ context.Context, link string) (Files, string, error) {
		return theirs, strings.TrimPrefix(link, "para://k51/"), nil
	}})
	if !textured(load(t, g, Model, "para://k51/models/good.gltf")) {
		t.Error("the model or its picture is missing")
	}
}

func TestATimeOutIsTriedAgain(t *testing.T) {
	for _, slow := range []string{"models/good.gltf", "skin.png"} {
		synctest.Test(t, func(t *testing.T) {
			files := newShelf(t)
			files.timeouts = map[string]int{slow: 3}
			g, reports := open(t, Config{Files: files, Background: true})
			a := load(t, g, Model, "models/good.gltf")
			synctest.Wait()
			version := g.Version()
			if a.Model() == nil || textured(a) || g.Pending() != 0 {
				t.Fatalf("with %s late: %+v, %d pending", slow, a.Model(), g.Pending())
			}
			g.loaders.Wait()
			if !textured(a) || g.Version() == version || len(reports) != 1 {
				t.Errorf("after %s came: %+v, %d reports", slow, a.Model(), len(reports))
			}
		})
	}
	files := newShelf(t)
	files.timeouts = map[string]int{"skin.png": 1}
	g, _ := open(t, Config{Files: files})
	if textured(load(t, g, Model, "models/good.gltf")) || !textured(load(t, g, Model, "models/good.gltf")) {
		t.Error("with no background, the second request should be the one that succeeds")
	}
}

func TestFewLoadAtOnceAndCloseEndsThemQuietly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &shelf{files: map[string]string{}, gate: make(chan struct{})}
		for i := range 10 {
			files.files[fmt.Sprint(i)] = ""
		}
		g, reports := open(t, Config{Files: files, Background: true})
		for path := range files.files {
			load(t, g, Model, path)
		}
		synctest.Wait()
		if len(files.reads) != maxLoading || g.Pending() != 10 {
			t.Errorf("%d reading, %d pending", len(files.reads), g.Pending())
		}
		if g.Close(); g.Pending() != 0 || len(reports) != 0 {
			t.Errorf("after Close: %d pending, %d reports", g.Pending(), len(reports))
		}
	})
}

func TestCountAndMemoryAreBounded(t *testing.T) {
	g, reports := open(t, Config{Files: newShelf(t)})
	g.budget.meshes = 100
	if load(t, g, Model, "models/good.gltf").Model() != model.Placeholder() || !errors.Is(<-reports, errNoRoom) {
		t.Error("a model over the limit was kept")
	}
	g = New(Config{Files: &shelf{}})
	defer g.Close()
	for i := range maxAssets {
		load(t, g, Model, fmt.Sprint(i))
	}
	if _, err := g.Load(Model, "one more"); !errors.Is(err, errTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestResolve(t *testing.T) {
	for name, want := range map[string]string{
		`models\a.glb`: "models/a.glb", "/a.glb": "a.glb", "./a.glb": "town/a.glb", `..\a.glb`: "a.glb",
		"builtin:box": "builtin:box", "para://k51/a.glb": "para://k51/a.glb",
		"../../a.glb": "", "x/../../a.glb": "", "/../a.glb": "", "": "", strings.Repeat("a", maxPath+1): "",
	} {
		if got, err := Resolve("town/main.npl", name); got != want || (err != nil) != (want == "") {
			t.Errorf("Resolve(%.30q) = %q, %v; want %q", name, got, err, want)
		}
	}
}
