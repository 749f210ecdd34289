package picture

import (
	"fmt"
	"image"
	"image/color"
	"slices"
)

// BMP is read here because x/image/bmp lacks run lengths and 16-bit pixels.

const (
	bmpFileHeader = 14
	bmpCoreHeader = 12 // OS/2: 16-bit sizes and three-byte palette entries
	bmpInfoHeader = 40
	bmpAlphaInfo  = 56 // the shortest header that holds an alpha mask

	bmpPlain     = 0
	bmpRLE8      = 1
	bmpRLE4      = 2
	bmpBitFields = 3
)

type bmpFile struct {
	size        image.Point
	topDown     bool
	depth       int
	compression uint32
	channels    channels
	palette     [256]color.NRGBA
	pixels      []byte
}

func isBMP(data []byte) bool {
	return len(data) >= bmpFileHeader+4 && string(data[:2]) == "BM" &&
		slices.Contains([]uint32{bmpCoreHeader, bmpInfoHeader, 52, bmpAlphaInfo, 64, 108, 124}, le.Uint32(data[bmpFileHeader:]))
}

func readBMPHeader(data []byte) (*bmpFile, error) {
	start, infoSize := le.Uint32(data[10:]), le.Uint32(data[bmpFileHeader:])
	if start < bmpFileHeader+infoSize || uint64(start) > uint64(len(data)) {
		return nil, errTruncated
	}
	f := &bmpFile{pixels: data[start:]}
	info, entrySize := data[bmpFileHeader:start], 4
	if infoSize == bmpCoreHeader {
		f.size = image.Pt(int(le.Uint16(info[4:])), int(le.Uint16(info[6:])))
		f.depth, entrySize = int(le.Uint16(info[10:])), 3
	} else {
		f.size = image.Pt(int(int32(le.Uint32(info[4:]))), int(int32(le.Uint32(info[8:]))))
		f.depth, f.compression = int(le.Uint16(info[14:])), le.Uint32(info[16:])
	}
	if f.size.Y < 0 {
		f.size.Y, f.topDown = -f.size.Y, true
	}

	switch plain := f.compression == bmpPlain; {
	case plain && slices.Contains([]int{1, 2, 4, 8}, f.depth),
		f.compression == bmpRLE8 && f.depth == 8, f.compression == bmpRLE4 && f.depth == 4:
		entries := info[infoSize:]
		for i := range f.palette {
			f.palette[i].A = 255
			if len(entries) >= (i+1)*entrySize {
				f.palette[i] = rgb888.color(entries[i*entrySize:][:3])
			}
		}
	case plain && f.depth == 16:
		f.channels = rgb555
	case plain && (f.depth == 24 || f.depth == 32):
		f.channels = rgb888
	case f.compression == bmpBitFields && (f.depth == 16 || f.depth == 32):
		masks := 3
		if infoSize >= bmpAlphaInfo {
			masks = 4
		}
		if len(info) < bmpInfoHeader+4*masks {
			return nil, errTruncated
		}
		for i := range masks {
			f.channels[i] = le.Uint32(info[bmpInfoHeader+4*i:])
		}
	default:
		return nil, fmt.Errorf("compression %d at %d bits a pixel is not supported: save it as PNG", f.compression, f.depth)
	}
	return f, nil
}

func bmpSize(data []byte) (image.Point, error) {
	f, err := readBMPHeader(data)
	if err != nil {
		return image.Point{}, err
	}
	return f.size, nil
}

func decodeBMP(data []byte) (image.Image, error) {
	f, err := readBMPHeader(data)
	if err != nil {
		return nil, err
	}
	if f.compression == bmpRLE8 || f.compression == bmpRLE4 {
		return f.decodeRuns()
	}
	// Rows are padded to four bytes, but some writers leave the last one short.
	rowBits := f.size.X * f.depth
	stride := (rowBits + 31) / 32 * 4
	if len(f.pixels) < stride*(f.size.Y-1)+(rowBits+7)/8 {
		return nil, errTruncated
	}
	img := image.NewNRGBA(image.Rectangle{Max: f.size})
	for y := range f.size.Y {
		for x := range f.size.X {
			f.set(img, x, y, f.pixel(f.pixels[y*stride:], x))
		}
	}
	showIfClear(img)
	return img, nil
}

// decodeRuns leaves transparent the pixels that the runs skip.
func (f *bmpFile) decodeRuns() (image.Image, error) {
	const endOfRow, endOfPicture, jump = 0, 1, 2
	img := image.NewNRGBA(image.Rectangle{Max: f.size})
	x, y, rest := 0, 0, f.pixels
	for y < f.size.Y {
		if len(rest) < 2 {
			return nil, errTruncated
		}
		repeats, value := int(rest[0]), rest[1:2]
		rest = rest[2:]
		switch code := int(value[0]); {
		case repeats > 0:
			for i := range min(repeats, f.size.X-x) {
				f.set(img, x+i, y, f.pixel(value, i%(8/f.depth)))
			}
			x += repeats
		case code == endOfRow:
			x, y = 0, y+1
		case code == endOfPicture:
			return img, nil
		case code == jump:
			if len(rest) < 2 {
				return nil, errTruncated
			}
			x, y, rest = x+int(rest[0]), y+int(rest[1]), rest[2:]
		default: // that many pixels as they are, padded to two bytes
			size := (code*f.depth + 15) / 16 * 2
			if len(rest) < size {
				return nil, errTruncated
			}
			for i := range code {
				f.set(img, x+i, y, f.pixel(rest, i))
			}
			x, rest = x+code, rest[size:]
		}
	}
	return img, nil
}

func (f *bmpFile) pixel(row []byte, x int) color.NRGBA {
	bit := x * f.depth
	if f.depth > 8 {
		return f.channels.color(row[bit/8:][:f.depth/8])
	}
	return f.palette[row[bit/8]<<(bit%8)>>(8-f.depth)]
}

// set stores a pixel of the file's y-th row.
func (f *bmpFile) set(img *image.NRGBA, x, y int, c color.NRGBA) {
	if !f.topDown {
		y = f.size.Y - 1 - y
	}
	img.SetNRGBA(x, y, c)
}
