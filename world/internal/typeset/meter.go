package typeset

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
)

var errIntricate = errors.New("it is too intricate")

// meter is a font's file, whose reads fail once a budget is spent. sfnt reads
// again for each subroutine and each part of a compound glyph, so this bounds it.
type meter struct {
	data []byte
	left int
	// directory stands in for the list of tables, which is at start in data.
	directory []byte
	start     int64
	// outlines is where TrueType's glyphs start. sfnt lets them run past their table.
	outlines int64
}

func newMeter(data []byte) meter {
	const header, record, maxTables = 12, 16, 256
	m := meter{data: data, outlines: math.MaxInt64}
	if m.collection() {
		m.start = min(int64(binary.BigEndian.Uint32(data[header:])), int64(len(data)))
	}
	first := data[m.start:]
	if len(first) < header {
		return m
	}
	tables := min(int(binary.BigEndian.Uint16(first[4:])), maxTables, (len(first)-header)/record)
	m.directory = slices.Clone(first[:header+tables*record])
	for table := range slices.Chunk(m.directory[header:], record) {
		switch string(table[:4]) {
		case "GPOS":
			// Kerning is not used, and sfnt refuses a whole font for a form of it that it lacks.
			table[3]++
		case "glyf":
			m.outlines = int64(binary.BigEndian.Uint32(table[8:]))
		}
	}
	return m
}

func (m *meter) collection() bool { return len(m.data) >= 16 && string(m.data[:4]) == "ttcf" }

// parse gives the first font of a collection.
func (m *meter) parse() (*sfnt.Font, error) {
	if !m.collection() {
		return sfnt.ParseReaderAt(m)
	}
	fonts, err := sfnt.ParseCollectionReaderAt(m)
	if err != nil {
		return nil, err
	}
	return fonts.Font(0)
}

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	if at < 0 || at > int64(len(m.data)) || int64(len(p)) > int64(len(m.data))-at {
		return 0, io.ErrUnexpectedEOF
	}
	if m.left -= readCost + len(p); m.left < 0 {
		return 0, errIntricate
	}
	copy(p, m.data[at:])
	if into := at - m.start; into >= 0 && into < int64(len(m.directory)) {
		copy(p, m.directory[into:])
	}
	if at >= m.outlines {
		if m.left -= pointCost * points(p); m.left < 0 {
			return 0, errIntricate
		}
	}
	return len(p), nil
}

// points counts those of a TrueType glyph, where two bytes can stand for 256.
func points(glyph []byte) int {
	const header = 10
	if len(glyph) < header {
		return 0
	}
	contours := int(int16(binary.BigEndian.Uint16(glyph)))
	if end := header + 2*contours; contours > 0 && end <= len(glyph) {
		return 1 + int(binary.BigEndian.Uint16(glyph[end-2:]))
	}
	return 0
}
