package picture

import (
	"fmt"
	"image"
	"image/color"
)

// DecodeHeights returns a picture's brightness from 0 to 65,535, with its top
// row first. A 16-bit PNG keeps every bit, and 8 bits are multiplied by 257.
// Colours are weighed as in Rec. 601 and alpha is ignored. The arithmetic is in
// integers, so the result is the same on every machine.
func DecodeHeights(data []byte) (*image.Gray16, error) {
	size, err := header(data)
	if err != nil {
		return nil, err
	}
	if size.X > maxHeightsSide || size.Y > maxHeightsSide {
		return nil, fmt.Errorf("a height map of %dx%d is over the limit of %d a side: split it into tiles", size.X, size.Y, maxHeightsSide)
	}
	decoded, err := decodeChecked(data)
	if err != nil {
		return nil, err
	}
	if ready, ok := decoded.(*image.Gray16); ok {
		return ready, nil
	}
	src, heights := withoutAlpha(decoded), image.NewGray16(decoded.Bounds())
	for y := range heights.Rect.Dy() {
		for x := range heights.Rect.Dx() {
			heights.SetGray16(x, y, luminance(src.RGBA64At(x, y)))
		}
	}
	return heights, nil
}

// luminance has weights that sum to 1<<16, so a grey keeps its value.
func luminance(c color.RGBA64) color.Gray16 {
	return color.Gray16{Y: uint16((19595*uint32(c.R) + 38470*uint32(c.G) + 7471*uint32(c.B) + 1<<15) >> 16)}
}

// withoutAlpha makes a picture give its colours as stored, not multiplied by alpha.
func withoutAlpha(src image.Image) image.RGBA64Image {
	switch src := src.(type) {
	case *image.NRGBA:
		return (*image.RGBA)(src)
	case *image.NRGBA64:
		return (*image.RGBA64)(src)
	case *image.Paletted:
		for i, c := range src.Palette {
			if straight, ok := c.(color.NRGBA); ok {
				src.Palette[i] = color.RGBA(straight)
			}
		}
		return src
	case image.RGBA64Image:
		return src
	}
	return (*image.RGBA)(toNRGBA(src))
}
