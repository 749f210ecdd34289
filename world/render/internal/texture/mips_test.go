package texture

import (
	"image"
	"image/color"
	"testing"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
)

func TestLevelsRunFromTheSizeLimitToOneTexel(t *testing.T) {
	m := New(model.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2*maxSide-1, 5))}, 0)
	if m.Width != maxSide || m.Height != 3 || m.LastLevel != 11 {
		t.Errorf("levels run from %dx%d to number %d", m.Width, m.Height, m.LastLevel)
	}
}

func TestLevelsOfAnySizeDoNotOverlap(t *testing.T) {
	for i := range int32(maxSide * maxSide) {
		width, height := 1+i%maxSide, 1+i/maxSide
		for level, w, h := int32(0), width, height; ; level, w, h = level+1, (w+1)/2, (h+1)/2 {
			if kernel.LevelStart(width, height, level)+(w+2)*(h+2) > kernel.LevelStart(width, height, level+1) {
				t.Fatalf("level %d of %dx%d runs into the next", level, width, height)
			}
			if w == 1 && h == 1 {
				break
			}
		}
	}
}

func TestClearTexelsDoNotTintSmallerLevels(t *testing.T) {
	img := image.NewNRGBA(image.Rect(3, 3, 5, 4))
	img.SetNRGBA(3, 3, color.NRGBA{R: 255, A: 255})
	img.SetNRGBA(4, 3, color.NRGBA{G: 255})
	texel := New(model.Texture{Image: img}, 0).Texels[kernel.LevelStart(2, 1, 1)]
	if red, green, alpha := texel&0xff, texel>>8&0xff, texel>>24; red < 250 || green > 20 || alpha != 128 {
		t.Errorf("texel is %08x", texel)
	}
}
