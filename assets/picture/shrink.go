package picture

import (
	"image"
	"math"
)

// MaxShownSide is the most pixels along a texture's side that the renderer uses.
const MaxShownSide = 2048

// Halvings is how often a picture must be halved to be within MaxShownSide.
func Halvings(size image.Point) (n int) {
	for max(size.X, size.Y) > MaxShownSide<<n {
		n++
	}
	return n
}

// Halved is a size after so many halvings, each rounded up.
func Halved(size image.Point, halvings int) image.Point {
	factor := 1 << halvings
	return size.Add(image.Pt(factor-1, factor-1)).Div(factor)
}

// Halve gives a picture halved so many times, or with zero the same one.
func Halve(img *image.NRGBA, halvings int) *image.NRGBA {
	if halvings == 0 {
		return img
	}
	factor, small := 1<<halvings, image.NewNRGBA(image.Rectangle{Max: Halved(img.Rect.Size(), halvings)})
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			square := image.Rect(x*factor, y*factor, (x+1)*factor, (y+1)*factor)
			mean := average(img, square.Add(img.Rect.Min).Intersect(img.Rect))
			copy(small.Pix[small.PixOffset(x, y):], mean[:])
		}
	}
	return small
}

// average mixes as mip maps do: squares, which is close to mixing light, and
// weighed by alpha, so that what is cut out does not tint what is left.
func average(img *image.NRGBA, area image.Rectangle) [4]uint8 {
	var red, green, blue, weight int64
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for pix := img.Pix[img.PixOffset(area.Min.X, y):][:4*area.Dx()]; len(pix) >= 4; pix = pix[4:] {
			r, g, b, w := int64(pix[0]), int64(pix[1]), int64(pix[2]), int64(pix[3])+1
			red, green, blue, weight = red+w*r*r, green+w*g*g, blue+w*b*b, weight+w
		}
	}
	root := func(sum int64) uint8 { return uint8(math.Sqrt(float64(sum)/float64(weight)) + 0.5) }
	return [4]uint8{root(red), root(green), root(blue), uint8(weight/int64(area.Dx()*area.Dy()) - 1)}
}
