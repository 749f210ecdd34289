// Package label sets plain text as small pictures: white on a dark rounded
// plate, which is legible over anything. Its font is Go Medium, which covers
// Latin, Greek and Cyrillic.
package label

import (
	"image"
	"image/color"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// plateAlpha lets a little of the scene through.
const plateAlpha = 185

var typeface = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gomedium.TTF)) })

// must is for errors that only a damaged embedded font could cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic("label: the built-in font is unusable: " + err.Error())
	}
	return value
}

// Spec is all that decides how a label looks.
type Spec struct {
	Text string
	// Size is the font's, and Width the most for the whole plate, in pixels.
	Size, Width int
}

// Area is the most pixels that the label's picture can have.
func (s Spec) Area() int { return max(s.Width, 3*s.Size) * (maxLines + 1) * lineHeight(s.Size) }

func lineHeight(size int) int { return size * 5 / 4 }

// Draw sets the text in centred lines. It returns nil if the text is blank.
func (s Spec) Draw() *image.RGBA {
	face := must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(s.Size), DPI: 72, Hinting: font.HintingFull}))
	padX, padY := s.Size*3/5, s.Size/4
	measure := func(text string) int { return font.MeasureString(face, text).Ceil() }
	lines := wrap(s.Text, s.Width-2*padX, measure)
	if len(lines) == 0 {
		return nil
	}
	widest := 0
	for _, line := range lines {
		widest = max(widest, measure(line))
	}
	img := plate(widest+2*padX, len(lines)*lineHeight(s.Size)+2*padY, float64(s.Size)/2)
	pen := font.Drawer{Dst: img, Src: image.White, Face: face}
	for i, line := range lines {
		pen.Dot = fixed.P((img.Rect.Dx()-measure(line))/2, padY+i*lineHeight(s.Size)+s.Size*19/20)
		pen.DrawString(line)
	}
	return img
}

func plate(width, height int, radius float64) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	// past is how far a pixel's centre lies into the rounded zone at either end.
	past := func(at, size int) float64 { return max(0, radius-0.5-float64(min(at, size-1-at))) }
	for y := range height {
		for x := range width {
			cover := min(1, max(0, radius+0.5-math.Hypot(past(x, width), past(y, height))))
			img.SetRGBA(x, y, color.RGBA{R: uint8(18 * cover), G: uint8(18 * cover), B: uint8(24 * cover), A: uint8(plateAlpha * cover)})
		}
	}
	return img
}
