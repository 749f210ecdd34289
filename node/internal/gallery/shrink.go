package gallery

import (
	"image"
	"math"
)

func shrunk(img *image.NRGBA, factor int) image.Point {
	return img.Rect.Size().Add(image.Pt(factor-1, factor-1)).Div(factor)
}

func pictureBytes(img *image.NRGBA, factor int) int64 {
	size := shrunk(img, factor)
	return 4 * int64(size.X) * int64(size.Y)
}

// shrink makes one pixel of each square of factor by factor.
func shrink(img *image.NRGBA, factor int) *image.NRGBA {
	small := image.NewNRGBA(image.Rectangle{Max: shrunk(img, factor)})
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
