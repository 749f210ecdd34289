package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func heightsOf(t *testing.T, img image.Image) (*image.Gray16, error) {
	t.Helper()
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return DecodeHeights(file.Bytes())
}

func TestHeightsKeepEveryBitAndIgnoreAlpha(t *testing.T) {
	area := image.Rect(0, 0, 3, 2)
	clearGrey := color.NRGBA{R: 7, G: 7, B: 7}
	for name, c := range map[string]struct {
		img interface {
			image.Image
			Set(x, y int, c color.Color)
		}
		pixel color.Color
		want  uint16
	}{
		"16-bit grey":   {image.NewGray16(area), color.Gray16{Y: 0x1235}, 0x1235},
		"16-bit colour": {image.NewNRGBA64(area), color.NRGBA64{R: 0x1235, G: 0x1235, B: 0x1235, A: 1}, 0x1235},
		"8-bit grey":    {image.NewGray(area), color.Gray{Y: 200}, 200 * 257},
		"white":         {image.NewNRGBA(area), color.White, 65535},
		"red":           {image.NewNRGBA(area), color.NRGBA{R: 255, A: 255}, 19595},
		"green":         {image.NewNRGBA(area), color.NRGBA{G: 255, A: 9}, 38469},
		"palette":       {image.NewPaletted(area, color.Palette{color.Black, clearGrey}), clearGrey, 7 * 257},
	} {
		c.img.Set(2, 1, c.pixel)
		got, err := heightsOf(t, c.img)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got.Rect != area || got.Gray16At(2, 1).Y != c.want || got.Gray16At(2, 0).Y != 0 {
			t.Errorf("%s: got %v, want %d last", name, got.Pix, c.want)
		}
	}
}

func TestAHeightMapHasALimitOfItsOwn(t *testing.T) {
	largest := image.Rect(0, 0, maxHeightsSide, maxHeightsSide)
	if got, err := heightsOf(t, image.NewGray(largest)); err != nil || got.Rect != largest {
		t.Errorf("the largest was refused or shrunk: %v", err)
	}
	if _, err := heightsOf(t, image.NewGray(image.Rect(0, 0, 1, maxHeightsSide+1))); err == nil || !strings.Contains(err.Error(), "4097 a side") {
		t.Errorf("got %v", err)
	}
}
