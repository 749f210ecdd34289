package directx

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"paranode/assets/internal/intake"
)

const (
	// headerBytes hold "xof ", a version, a format and the size of floats.
	headerBytes = 16
	// blockBytes is the most that an MSZIP block inflates to, and how far back it
	// can refer.
	blockBytes = 32 << 10
)

// Sniff reports whether data starts as a .x file does.
func Sniff(data []byte) bool {
	start := strings.TrimLeft(intake.Text(data[:min(len(data), 4*headerBytes)]), " \t\r\n")
	return strings.HasPrefix(start, "xof 03")
}

// newLexer reads the header, and returns a lexer for what follows.
func newLexer(data []byte) (lexer, error) {
	switch {
	case len(data) > intake.MaxBytes:
		return nil, intake.OverLimit(intake.MaxBytes, "bytes")
	case !Sniff(data) || len(data) < headerBytes:
		return nil, errors.New(`byte 0: the file does not start with a header such as "xof 0303txt 0032"`)
	}
	format, floats, unit := string(data[8:12]), string(data[12:headerBytes]), "byte"
	if format == "tzip" || format == "bzip" {
		var err error
		if data, err = inflate(data); err != nil {
			return nil, err
		}
		unit = "inflated byte"
	}
	if format == "bin " || format == "bzip" {
		if floats != "0032" && floats != "0064" {
			return nil, fmt.Errorf("byte 12: floats of %q bits are not supported", floats)
		}
		return &binaryLexer{data: data, offset: headerBytes, wide: floats == "0064", unitName: unit}, nil
	}
	l := &textLexer{text: intake.Text(data), line: 1}
	l.skipSpace(false)
	header := l.take(min(headerBytes, len(l.text)))
	if format != "tzip" && !strings.Contains(header, "txt") {
		return nil, fmt.Errorf("byte 8: the format in %q is none of txt, bin, tzip and bzip", header)
	}
	return l, nil
}

// inflate undoes MSZIP. After the header and a total size come blocks: two sizes,
// "CK", and a deflate stream that may refer to the blocks before it.
func inflate(data []byte) ([]byte, error) {
	const totalBytes, sizesBytes, mark = 4, 4, "CK"
	out := bytes.Clone(data[:headerBytes])
	reader := flate.NewReader(nil)
	for at, blocks := headerBytes+totalBytes, 1; at+sizesBytes <= len(data); blocks++ {
		size, packed := int(binary.LittleEndian.Uint16(data[at:])), int(binary.LittleEndian.Uint16(data[at+2:]))
		block := data[at+sizesBytes:]
		switch {
		case packed > len(block):
			return nil, fmt.Errorf("byte %d: the file ends within a compressed block", at)
		case !bytes.HasPrefix(block[:packed], []byte(mark)):
			return nil, fmt.Errorf("byte %d: this is not an MSZIP block", at)
		case len(out)+size > maxInflated:
			return nil, intake.OverLimit(maxInflated, "bytes when inflated")
		case blocks > maxBlocks:
			return nil, intake.OverLimit(maxBlocks, "compressed blocks")
		}
		start := len(out)
		err := reader.(flate.Resetter).Reset(bytes.NewReader(block[len(mark):packed]), out[max(start-blockBytes, headerBytes):])
		if out = append(out, make([]byte, size)...); err == nil {
			_, err = io.ReadFull(reader, out[start:])
		}
		if err != nil {
			return nil, fmt.Errorf("byte %d: inflating a block: %w", at, err)
		}
		at += sizesBytes + packed
	}
	return out, nil
}
