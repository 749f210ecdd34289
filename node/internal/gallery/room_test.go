package gallery

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"
	"testing/synctest"

	"paranode/assets/model"
	"paranode/assets/picture"
)

func TestPicturesShrinkAsRoomRunsOut(t *testing.T) {
	files := newShelf(t)
	g, reports := open(t, Config{Files: files})
	g.budget.pictures = pictureShare * 8 * 8 * 4
	if side := load(t, g, Texture, "skin.png").Texture().Image.Rect.Dx(); side != 8 || len(reports) != 0 {
		t.Errorf("with room: %d wide, %d reports", side, len(reports))
	}
	skin := load(t, g, Model, "models/good.gltf").Model().Parts[0].Material.Texture
	if side := skin.Image.Rect.Dx(); side != 4 || !errors.Is(<-reports, ErrWarning) {
		t.Errorf("with less: %d wide", side)
	}
	g.budget.pictures, files.files["last.png"] = g.used.pictures+3, files.files["skin.png"]
	if !showsStandIn(load(t, g, Texture, "last.png")) || !errors.Is(<-reports, errNoRoom) {
		t.Error("with none, a picture was kept")
	}
}

func TestAPictureKeepsNoMoreDetailThanIsDrawn(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 2*picture.MaxShownSide-1, 1))
	img.SetNRGBA(0, 0, color.NRGBA{R: 255, A: 255})
	img.SetNRGBA(1, 0, color.NRGBA{G: 255})
	c := &content{texture: &model.Texture{Image: img}}
	if err := c.fit(weight{pictures: maxPictureBytes}); err != nil || c.blurred || c.weight.pictures != 4*picture.MaxShownSide || c.texture.Halvings != 1 {
		t.Errorf("got %+v, %v", c, err)
	}
	if got := img.NRGBAAt(0, 0); got.R < 250 || got.G > 20 || got.A != 127 {
		t.Errorf("red and clear green gave %v", got)
	}
}

func TestAModelWeighsItsRigAsMeshAndItsGlowAsAPicture(t *testing.T) {
	glow := &model.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 100, 100))}
	mesh := &model.Mesh{Positions: make([][3]float32, 1000), Targets: []model.Target{{Positions: make([][3]float32, 1000)}}}
	part := model.Part{Mesh: mesh, Material: &model.Material{EmissiveTexture: glow}}
	c := &content{model: &model.Model{
		Parts: []model.Part{part, part},
		Rig:   &model.Rig{Clips: []model.Clip{{Channels: []model.Channel{{Values: make([]float32, 1000)}}}}},
	}}
	const lists, slack = 12_000 + 12_000 + 4_000, 2_000
	err := c.fit(weight{meshes: maxMeshBytes, pictures: maxPictureBytes})
	if w := c.weight; err != nil || w.meshes < lists || w.meshes > lists+slack || w.pictures != 40_000 {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestABuiltInShapeDoesNotWaitForTheNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &shelf{files: map[string]string{}, gate: make(chan struct{})}
		for i := range maxLoading {
			files.files[fmt.Sprint(i)] = ""
		}
		g, _ := open(t, Config{Files: files, Background: true})
		for path := range files.files {
			load(t, g, Model, path)
		}
		synctest.Wait()
		if load(t, g, Model, "builtin:box").Model() == nil || g.Pending() != maxLoading {
			t.Errorf("it came with %d still pending", g.Pending())
		}
	})
}

// slowBuffers never deliver a .bin file, which a model asks for as it decodes.
type slowBuffers struct {
	*shelf
	asked chan string
}

func (s slowBuffers) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	if !strings.HasSuffix(path, ".bin") {
		return s.shelf.ReadFile(ctx, path, limit)
	}
	s.asked <- path
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestOneAssetDecodesAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := slowBuffers{newShelf(t), make(chan string, maxLoading)}
		g, _ := open(t, Config{Files: files, Background: true})
		load(t, g, Model, "models/bare.gltf")
		synctest.Wait() // which decodes first decides whether a picture is read
		load(t, g, Model, "models/good.gltf")
		if synctest.Wait(); len(files.reads) != 2 || len(files.asked) != 1 {
			t.Errorf("%d fetched, %d decoding", len(files.reads), len(files.asked))
		}
	})
}
