package picture

import (
	"errors"
	"fmt"
	"image"
	"image/color"
)

const (
	tgaHeaderSize = 18
	tgaLongestRun = 128

	tgaMapped    = 1
	tgaTrueColor = 2
	tgaGrey      = 3
)

type tgaHeader struct {
	idSize                        int
	kind                          byte
	runLength, hasMap, hasAlpha   bool
	mapFirst, mapLength, mapDepth int
	size                          image.Point
	depth                         int
	rightToLeft, topDown          bool
}

// readTGAHeader reports whether data starts with a header that makes sense,
// which is all that tells a TGA file from any other.
func readTGAHeader(data []byte) (tgaHeader, bool) {
	if len(data) < tgaHeaderSize || data[1] > 1 || data[17]&0xc0 != 0 {
		return tgaHeader{}, false
	}
	h := tgaHeader{
		idSize:      int(data[0]),
		hasMap:      data[1] == 1,
		kind:        data[2] &^ 8,
		runLength:   data[2]&8 != 0,
		mapFirst:    int(le.Uint16(data[3:])),
		mapLength:   int(le.Uint16(data[5:])),
		mapDepth:    int(data[7]),
		size:        image.Pt(int(le.Uint16(data[12:])), int(le.Uint16(data[14:]))),
		depth:       int(data[16]),
		hasAlpha:    data[17]&0x0f != 0,
		rightToLeft: data[17]&0x10 != 0,
		topDown:     data[17]&0x20 != 0,
	}
	narrow := h.depth == 8 || h.depth == 16
	switch h.kind {
	case tgaMapped:
		return h, narrow && h.hasMap && h.channels(h.mapDepth) != channels{}
	case tgaTrueColor:
		return h, h.channels(h.depth) != channels{}
	default:
		return h, narrow && h.kind == tgaGrey
	}
}

// channels is zero for a depth that the format lacks.
func (h tgaHeader) channels(depth int) channels {
	switch {
	case h.kind == tgaGrey && depth == 8:
		return grey8
	case h.kind == tgaGrey:
		return greyAlpha
	case depth == 16 && h.hasAlpha:
		return argb1555
	case depth == 15 || depth == 16:
		return rgb555
	case depth == 24:
		return rgb888
	case depth == 32:
		return argb8888
	}
	return channels{}
}

func isTGA(data []byte) bool {
	_, ok := readTGAHeader(data)
	return ok
}

func tgaSize(data []byte) (image.Point, error) {
	h, _ := readTGAHeader(data)
	return h.size, nil
}

func decodeTGA(data []byte) (image.Image, error) {
	h, _ := readTGAHeader(data)
	mapStart, entrySize := tgaHeaderSize+h.idSize, (h.mapDepth+7)/8
	start := mapStart
	if h.hasMap {
		start += h.mapLength * entrySize
	}
	if start > len(data) {
		return nil, errTruncated
	}
	pixels, count, pixelSize := data[start:], h.size.X*h.size.Y, (h.depth+7)/8
	if h.runLength {
		var err error
		if pixels, err = expandTGARuns(pixels, count, pixelSize); err != nil {
			return nil, err
		}
	}
	if len(pixels) < count*pixelSize {
		return nil, errTruncated
	}

	img := image.NewNRGBA(image.Rectangle{Max: h.size})
	layout := h.channels(h.depth)
	if h.kind == tgaMapped {
		layout = h.channels(h.mapDepth)
	}
	for i := range count {
		pixel := pixels[i*pixelSize:][:pixelSize]
		if h.kind == tgaMapped {
			entry := int(littleEndian(pixel)) - h.mapFirst
			if entry < 0 || entry >= h.mapLength {
				return nil, fmt.Errorf("colour %d is not in the colour map", entry+h.mapFirst)
			}
			pixel = data[mapStart+entry*entrySize:][:entrySize]
		}
		h.set(img, i, layout.color(pixel))
	}
	showIfClear(img)
	return img, nil
}

// set stores the file's i-th pixel.
func (h tgaHeader) set(img *image.NRGBA, i int, c color.NRGBA) {
	x, y := i%h.size.X, i/h.size.X
	if h.rightToLeft {
		x = h.size.X - 1 - x
	}
	if !h.topDown {
		y = h.size.Y - 1 - y
	}
	img.SetNRGBA(x, y, c)
}

func expandTGARuns(packets []byte, count, pixelSize int) ([]byte, error) {
	if len(packets)/(1+pixelSize)*tgaLongestRun < count {
		return nil, errTruncated
	}
	pixels := make([]byte, 0, count*pixelSize)
	for len(pixels) < cap(pixels) {
		if len(packets) == 0 {
			return nil, errTruncated
		}
		repeats, size := 1, (int(packets[0]&0x7f)+1)*pixelSize
		if packets[0]&0x80 != 0 {
			repeats, size = size/pixelSize, pixelSize
		}
		if len(packets) <= size {
			return nil, errTruncated
		}
		if len(pixels)+repeats*size > cap(pixels) {
			return nil, errors.New("a run goes past the last pixel")
		}
		for range repeats {
			pixels = append(pixels, packets[1:1+size]...)
		}
		packets = packets[1+size:]
	}
	return pixels, nil
}
