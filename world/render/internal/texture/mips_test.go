package texture

import (
	"image"
	"image/color"
	"testing"

	"paranode/assets/model"
)

func TestLevelsRunFromTheSizeLimitToOneTexel(t *testing.T) {
	m := New(model.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2*maxSide-1, 5))})
	first, last := m.levels[0], m.levels[len(m.levels)-1]
	if first.width != maxSide || first.height != 3 || last.width != 1 || last.height != 1 {
		t.Errorf("levels run from %dx%d to %dx%d", first.width, first.height, last.width, last.height)
	}
}

func TestClearTexelsDoNotTintSmallerLevels(t *testing.T) {
	img := image.NewNRGBA(image.Rect(3, 3, 5, 4))
	img.SetNRGBA(3, 3, color.NRGBA{R: 255, A: 255})
	img.SetNRGBA(4, 3, color.NRGBA{G: 255})
	texel := New(model.Texture{Image: img}).levels[1].row(0)[0]
	if red, green, alpha := texel&0xff, texel>>8&0xff, texel>>24; red < 250 || green > 20 || alpha != 128 {
		t.Errorf("texel is %08x", texel)
	}
}
