package flipbook

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"slices"
	"testing"
)

func TestAGIFShowsItsPicturesAndHoldsOnlyWhatChanges(t *testing.T) {
	area := image.Rect(0, 0, 64, 48)
	var pictures []*image.RGBA
	var colors Census
	for _, left := range []int{0, 8, 8} {
		picture := image.NewRGBA(area)
		for i := range 64 * 48 {
			picture.SetRGBA(i%64, i/64, color.RGBA{uint8(i % 64 * 2), uint8(i / 64 * 2), 200, 255})
		}
		draw.Draw(picture, image.Rect(left, 4, left+8, 12), image.NewUniform(color.RGBA{255, 0, 0, 255}), image.Point{}, draw.Src)
		colors.Count(picture)
		pictures = append(pictures, picture)
	}
	book := New(&colors, area.Size(), 30)
	for _, picture := range pictures {
		book.Add(picture)
	}
	var file bytes.Buffer
	if err := book.Encode(&file); err != nil {
		t.Fatal(err)
	}
	read, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(read.Delay, []int{3, 7}) || read.Image[1].Rect != image.Rect(0, 4, 16, 12) {
		t.Fatalf("delays %v, and a second frame of %v", read.Delay, read.Image[1].Rect)
	}
	shown := image.NewRGBA(area)
	for i, frame := range read.Image {
		draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
		for at, want := range pictures[i].Pix {
			if off := int(shown.Pix[at]) - int(want); max(off, -off) > 12 {
				t.Fatalf("frame %d is off by %d at pixel %d", i, off, at/4)
			}
		}
	}
}
