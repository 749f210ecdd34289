package picture

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/gif"

	"golang.org/x/image/webp"
)

// decodeGIF gives the first frame, which need not fill the picture.
func decodeGIF(data []byte) (image.Image, error) {
	size, err := sizeBy(gif.DecodeConfig)(data)
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	whole := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(whole, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return whole, nil
}

// Warnings name what Decode leaves out of a picture.
func Warnings(data []byte) []string {
	if Format(data) == "gif" && isAnimatedGIF(data) {
		return []string{"only the first frame of an animated GIF is shown"}
	}
	return nil
}

// isAnimatedGIF looks for a second frame, without decoding the first.
func isAnimatedGIF(data []byte) bool {
	const screenFlags, screenBytes, frameBytes, extension, frame = 10, 13, 10, 0x21, 0x2c
	palette := func(flags byte) int { return int(flags>>7) * (6 << (flags & 7)) }
	if len(data) < screenBytes {
		return false
	}
	for at, framed := screenBytes+palette(data[screenFlags]), false; at+frameBytes < len(data); at++ {
		switch {
		case data[at] == extension:
			at += 2
		case data[at] == frame && !framed:
			at, framed = at+frameBytes+palette(data[at+frameBytes-1])+1, true
		default:
			return data[at] == frame
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	return false
}

func isWebP(data []byte) bool {
	return len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP"
}

func decodeWebP(data []byte) (image.Image, error) {
	const flagsAt, animated = 20, 2
	if len(data) > flagsAt && string(data[12:16]) == "VP8X" && data[flagsAt]&animated != 0 {
		return nil, errors.New("animated WebP is not supported: save one frame")
	}
	decoded, err := webp.Decode(bytes.NewReader(data))
	switch lossy := decoded.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return decoded, err
}

// widenRange takes video's levels, which lossy WebP has, to JPEG's, which
// image.YCbCr assumes. Left alone, black and white would both be grey.
func widenRange(img *image.YCbCr) {
	stretch := func(plane []byte, from, span, to int) {
		for i, v := range plane {
			plane[i] = uint8(min(max(((int(v)-from)*255+to*span+span/2)/span, 0), 255))
		}
	}
	stretch(img.Y, 16, 219, 0)
	stretch(img.Cb, 128, 224, 128)
	stretch(img.Cr, 128, 224, 128)
}
