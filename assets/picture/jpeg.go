package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"
)

const (
	// maxScanned bounds time: a scan costs a few bytes to write and a pass over
	// the whole picture to read. Encoders write about ten.
	maxScanned = 16 * maxPixels
	// maxProgressiveSamples, of 4 bytes each until the last scan, take 128 MiB.
	// The largest picture fits if its colour is subsampled, as is usual.
	maxProgressiveSamples = 32 << 20
)

// The markers that matter to a JPEG's cost.
const (
	markBaseline, markProgressive     = 0xc0, 0xc2
	markFirstRestart, markLastRestart = 0xd0, 0xd7
	markEnd, markScan                 = 0xd9, 0xda
)

func decodeJPEG(data []byte) (image.Image, error) {
	if err := checkJPEG(data); err != nil {
		return nil, err
	}
	// Some files lack only their last marker, which browsers forgive.
	return jpeg.Decode(io.MultiReader(bytes.NewReader(data), bytes.NewReader([]byte{0xff, markEnd})))
}

// checkJPEG walks the markers as image/jpeg does, to the end of the image: phones
// put a film after it. What is malformed it leaves for the decoder to refuse.
func checkJPEG(data []byte) error {
	pixels, scans := 0, 0
	for marker, body, rest := nextSegment(data[2:]); marker != markEnd; marker, body, rest = nextSegment(rest) {
		switch {
		case marker >= markBaseline && marker <= markProgressive && pixels == 0:
			var samples int
			if pixels, samples = frameSize(body); marker == markProgressive && samples > maxProgressiveSamples {
				return fmt.Errorf("it is progressive and over the limit of %d samples: save it as a baseline JPEG", maxProgressiveSamples)
			}
		case marker == markScan && pixels > 0:
			if scans++; scans > maxScanned/pixels {
				return fmt.Errorf("it has over %d scans, the limit at its size: save it as a baseline JPEG", scans-1)
			}
		}
	}
	return nil
}

// nextSegment skips coded data and padding. It gives markEnd if the data runs out.
func nextSegment(data []byte) (marker byte, body, rest []byte) {
	for {
		at := bytes.IndexByte(data, 0xff)
		if at < 0 || len(data)-at < 4 {
			return markEnd, nil, nil
		}
		data = data[at+1:]
		if marker = data[0]; marker == 0 || marker == 0xff || marker >= markFirstRestart && marker <= markLastRestart {
			continue
		}
		length := int(binary.BigEndian.Uint16(data[1:]))
		if length < 2 || length >= len(data) {
			return markEnd, nil, nil
		}
		return marker, data[3 : 1+length], data[1+length:]
	}
}

// frameSize counts a frame's pixels, and the samples of all its components, in
// the whole blocks that are decoded.
func frameSize(frame []byte) (pixels, samples int) {
	const componentsAt, componentBytes, block = 6, 3, 8
	if len(frame) < componentsAt {
		return 0, 0
	}
	across, down, blocks := 1, 1, 0
	for c := frame[componentsAt:]; len(c) >= componentBytes; c = c[componentBytes:] {
		h, v := int(c[1]>>4), int(c[1]&15)
		across, down, blocks = max(across, h), max(down, v), blocks+h*v
	}
	units := func(side []byte, each int) int {
		return (int(binary.BigEndian.Uint16(side)) + each*block - 1) / (each * block)
	}
	area := units(frame[1:], down) * units(frame[3:], across) * block * block
	return area * across * down, area * blocks
}
