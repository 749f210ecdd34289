// Package picture decodes PNG, JPEG, BMP, TGA, GIF and WebP files into one pixel
// layout, or into heights. It knows only bytes, and takes them to come from
// strangers: a picture's size is checked before memory is set aside for it.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

const (
	// maxSide is the longest side that graphics tools commonly write.
	maxSide = 16384
	// maxPixels keeps one decoded picture within 64 MiB.
	maxPixels = 16 << 20
	// maxHeightsSide is 4,096 cells and their far edge, as terrain tools write.
	maxHeightsSide = 4097
)

var (
	errUnknown   = errors.New("not a PNG, JPEG, BMP, TGA, GIF or WebP picture")
	errTruncated = errors.New("the file is cut short")
)

// A codec reads one format, or with no size and decode only names it. decode
// may assume that size has been checked.
type codec struct {
	name   string
	match  func(data []byte) bool
	size   func(data []byte) (image.Point, error)
	decode func(data []byte) (image.Image, error)
}

// TGA comes last because it has no signature.
var codecs = []codec{
	{"png", hasPrefix("\x89PNG\r\n\x1a\n"), sizeBy(png.DecodeConfig), decodePNG},
	{"jpeg", hasPrefix("\xff\xd8\xff"), sizeBy(jpeg.DecodeConfig), decodeJPEG},
	{"bmp", isBMP, bmpSize, decodeBMP},
	{"gif", hasPrefix("GIF8"), sizeBy(gif.DecodeConfig), decodeGIF},
	{"webp", isWebP, sizeBy(webp.DecodeConfig), decodeWebP},
	{name: "DDS", match: hasPrefix("DDS ")},
	{name: "KTX", match: hasPrefix("\xabKTX ")},
	{name: "TIFF", match: hasPrefix("II*\x00")},
	{name: "TIFF", match: hasPrefix("MM\x00*")},
	{name: "PSD", match: hasPrefix("8BPS")},
	{name: "OpenEXR", match: hasPrefix("v/1\x01")},
	{name: "Radiance HDR", match: hasPrefix("#?RADIANCE")},
	{name: "SGI RGB", match: hasPrefix("\x01\xda")},
	{"tga", isTGA, tgaSize, decodeTGA},
}

// Format tells by content whether data is "png", "jpeg", "bmp", "tga", "gif" or
// "webp", or gives the name of a format that Decode refuses. It returns "" for anything else.
func Format(data []byte) string { return codecFor(data).name }

// Size reads a picture's width and height from its header, and refuses those
// that Decode would refuse.
func Size(data []byte) (image.Point, error) {
	size, err := header(data)
	if err == nil && (size.X > maxSide || size.Y > maxSide || size.X*size.Y > maxPixels) {
		return image.Point{}, fmt.Errorf("a picture of %dx%d is over the limit of %d a side and %d pixels: scale it down",
			size.X, size.Y, maxSide, maxPixels)
	}
	return size, err
}

// header reads a picture's size, however large.
func header(data []byte) (image.Point, error) {
	c := codecFor(data)
	if c.name == "" {
		return image.Point{}, errUnknown
	}
	if c.size == nil {
		return image.Point{}, fmt.Errorf("%s pictures are not supported: convert it to PNG or JPEG", c.name)
	}
	size, err := c.size(data)
	switch {
	case err != nil:
		return image.Point{}, fmt.Errorf("reading %s header: %w", c.name, err)
	case size.X <= 0 || size.Y <= 0:
		return image.Point{}, fmt.Errorf("a picture of %dx%d has no pixels", size.X, size.Y)
	}
	return size, nil
}

// Decode returns the picture with straight alpha and its top row first.
func Decode(data []byte) (*image.NRGBA, error) {
	if _, err := Size(data); err != nil {
		return nil, err
	}
	decoded, err := decodeChecked(data)
	if err != nil {
		return nil, err
	}
	return toNRGBA(decoded), nil
}

// decodeChecked decodes a picture whose size has been found acceptable.
func decodeChecked(data []byte) (image.Image, error) {
	c := codecFor(data)
	decoded, err := c.decode(data)
	if err != nil {
		return nil, fmt.Errorf("decoding %s picture: %w", c.name, err)
	}
	return decoded, nil
}

func toNRGBA(src image.Image) *image.NRGBA {
	if ready, ok := src.(*image.NRGBA); ok {
		return ready
	}
	dst := image.NewNRGBA(src.Bounds())
	var canvas draw.Image = dst
	if o, ok := src.(interface{ Opaque() bool }); ok && o.Opaque() {
		// Without alpha the two layouts agree, and draw is far faster into RGBA.
		canvas = (*image.RGBA)(dst)
	}
	draw.Draw(canvas, dst.Rect, src, dst.Rect.Min, draw.Src)
	return dst
}

func codecFor(data []byte) codec {
	for _, c := range codecs {
		if c.match(data) {
			return c
		}
	}
	return codec{}
}

func hasPrefix(signature string) func([]byte) bool {
	return func(data []byte) bool { return bytes.HasPrefix(data, []byte(signature)) }
}

func sizeBy(readConfig func(io.Reader) (image.Config, error)) func([]byte) (image.Point, error) {
	return func(data []byte) (image.Point, error) {
		config, err := readConfig(bytes.NewReader(data))
		return image.Pt(config.Width, config.Height), err
	}
}

func decodePNG(data []byte) (image.Image, error) { return png.Decode(bytes.NewReader(data)) }
