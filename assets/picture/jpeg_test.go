package picture

import (
	"bytes"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"strings"
	"testing"
)

func TestWhatFollowsAJPEGOrIsInItsCommentsIsNoScan(t *testing.T) {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8)), nil)
	scans := strings.Repeat("\xff\xda\x00\x02", 1000)
	if _, err := Decode(append(file.Bytes(), scans...)); err != nil {
		t.Error(err)
	}
	if err := checkJPEG([]byte(largeFrame("\x22") + "\xff\xfe\x0f\xa2" + scans + "\xff\xd9" + scans)); err != nil {
		t.Error(err)
	}
}

// largeFrame starts a progressive JPEG of 4,096 pixels a side.
func largeFrame(sampling string) string {
	return "\xff\xd8\xff\xc2\x00\x11\x08\x10\x00\x10\x00\x03\x01" + sampling + "\x00\x02\x11\x00\x03\x11\x00"
}

func TestAJPEGsScansAndMemoryAreBounded(t *testing.T) {
	const scan = "\xff\xff\xda\x00\x02\x01\xff\x00\xff\xd0\x02"
	if err := checkJPEG([]byte(largeFrame("\x22") + strings.Repeat(scan, 16))); err != nil {
		t.Error(err)
	}
	for want, file := range map[string]string{
		"over 16 scans": largeFrame("\x22") + strings.Repeat(scan, 17), "33554432 samples": largeFrame("\x11") + scan,
	} {
		if _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAGIFsLaterFramesAreWarnedOf(t *testing.T) {
	var film gif.GIF
	for want := range 2 {
		film.Image, film.Delay = append(film.Image, image.NewPaletted(image.Rect(0, 0, 2, 2), palette.Plan9)), append(film.Delay, 1)
		var file bytes.Buffer
		_ = gif.EncodeAll(&file, &film)
		if got := Warnings(file.Bytes()); len(got) != want {
			t.Errorf("%d frames gave %q", want+1, got)
		}
	}
}
