package intake

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestWarningsPastTheCapAreCounted(t *testing.T) {
	for distinct, want := range map[int]string{32: "31", 40: "and 8 more", 5000: "and at least 4096 more"} {
		var n Notes
		for i := range 2 * distinct {
			n.Warn("%d", i%distinct)
		}
		if got := n.Warnings(); len(got) != min(distinct, 33) || got[len(got)-1] != want {
			t.Errorf("%d gave %q", distinct, got)
		}
	}
	var n Notes
	if n.Warn("%s", strings.Repeat("a", 1<<20)); len(n.Warnings()[0]) != maxWarningBytes {
		t.Error("a long warning was kept whole")
	}
}

func TestAnAlbumKeepsHalvedPicturesAndBoundsItsWork(t *testing.T) {
	strip := func(height int) []byte {
		var file bytes.Buffer
		_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 4096, height)))
		return file.Bytes()
	}
	a := Album{kept: maxTexturePixels - 2048*2}
	img, err := a.Decode(strip(4))
	if err != nil || img.Rect.Size() != image.Pt(2048, 2) {
		t.Fatalf("with room for it halved: %v", err)
	}
	if again, _ := a.Decode(strip(4)); again != img {
		t.Error("the same file was not shared")
	}
	for want, a := range map[string]Album{"33554432 texture pixels": a, "before halving": {decoded: maxDecodedPixels - 4095}} {
		if _, err := a.Decode(strip(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
