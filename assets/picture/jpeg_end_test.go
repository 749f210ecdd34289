package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"
)

func TestAJPEGMayLackItsLastMarkerButNotItsPixels(t *testing.T) {
	source := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range source.Pix {
		source.Pix[i] = uint8(i * i)
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, source, nil); err != nil {
		t.Fatal(err)
	}
	whole, _ := Decode(file.Bytes())
	if got, err := Decode(file.Bytes()[:file.Len()-2]); err != nil || !bytes.Equal(got.Pix, whole.Pix) {
		t.Errorf("without the marker: %v", err)
	}
	if _, err := Decode(file.Bytes()[:file.Len()/2]); err == nil {
		t.Error("half a picture was taken for a whole one")
	}
}
