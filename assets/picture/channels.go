package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"
)

var le = binary.LittleEndian

// channels holds the bit masks of red, green, blue and alpha in a packed
// little-endian pixel. With no alpha mask the pixel is opaque.
type channels [4]uint32

var (
	rgb555    = channels{0x7c00, 0x03e0, 0x001f}
	argb1555  = channels{0x7c00, 0x03e0, 0x001f, 0x8000}
	rgb888    = channels{0xff0000, 0xff00, 0xff}
	argb8888  = channels{0xff0000, 0xff00, 0xff, 0xff000000}
	grey8     = channels{0xff, 0xff, 0xff}
	greyAlpha = channels{0xff, 0xff, 0xff, 0xff00}
)

func (c channels) color(pixel []byte) color.NRGBA {
	packed := littleEndian(pixel)
	out := [4]uint8{3: 255}
	for i, mask := range c {
		if mask != 0 {
			shift := bits.TrailingZeros32(mask)
			out[i] = uint8(uint64(packed&mask>>shift) * 255 / uint64(mask>>shift))
		}
	}
	return color.NRGBA{R: out[0], G: out[1], B: out[2], A: out[3]}
}

func littleEndian(data []byte) uint32 {
	var value uint32
	for i, b := range data {
		value |= uint32(b) << (8 * i)
	}
	return value
}

// showIfClear makes a wholly transparent picture opaque. Many BMP and TGA
// writers declare an alpha channel and then leave it zero.
func showIfClear(img *image.NRGBA) {
	for i := 3; i < len(img.Pix); i += 4 {
		if img.Pix[i] != 0 {
			return
		}
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
}
