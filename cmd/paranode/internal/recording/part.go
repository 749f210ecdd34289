package recording

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Magic starts every recording. Its version and a newline follow.
const Magic = "paranode recording "

const (
	firstLine  = Magic + "1\n"
	headerSize = 17
)

// kind is what a part holds. Those in lower case are assets.
type kind = byte

const (
	keyPart, morePart, visitPart, endPart      kind = 'K', 'F', 'W', 'E'
	modelPart, meshPart, skinPart, texturePart kind = 'm', 'g', 'j', 't'
	imagePart, soundPart, fontPart, tilePart   kind = 'i', 's', 'f', 'h'
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// part is one stretch of a file, which is compressed by itself.
type part struct {
	kind kind
	// first and last are the ticks of its frames.
	first, last uint32
	// offset is that of its header, and size that of its packed payload.
	offset, size int64
}

func (p part) end() int64 { return p.offset + headerSize + p.size }

// partWriter stops at its first error, so that nothing follows a torn part.
type partWriter struct {
	out     io.Writer
	written int64
	err     error
	buffer  bytes.Buffer
	flate   *flate.Writer
}

func newPartWriter(out io.Writer) *partWriter {
	w := &partWriter{out: out}
	w.flate, _ = flate.NewWriter(nil, flate.DefaultCompression) // only a level can be wrong
	w.write([]byte(firstLine))
	return w
}

func (w *partWriter) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.written += int64(len(data))
	}
}

// put gives the part's offset.
func (w *partWriter) put(p part, payload []byte) int64 {
	if len(payload) > maxPart && w.err == nil {
		w.err = fmt.Errorf("a scene or an asset is over the limit of %d MiB", maxPart>>20)
	}
	offset := w.written
	w.buffer.Reset()
	w.buffer.Write(make([]byte, headerSize))
	w.flate.Reset(&w.buffer)
	_, _ = w.flate.Write(payload) // a buffer takes everything
	_ = w.flate.Close()
	data := w.buffer.Bytes()
	data[4] = p.kind
	binary.LittleEndian.PutUint32(data[5:], p.first)
	binary.LittleEndian.PutUint32(data[9:], p.last)
	binary.LittleEndian.PutUint32(data[13:], uint32(len(data)-headerSize))
	binary.LittleEndian.PutUint32(data, crc32.Checksum(data[4:], castagnoli))
	if w.write(data); len(data) > partBytes {
		w.buffer = bytes.Buffer{}
	}
	return offset
}

// errTorn is for a part that the file does not hold all of.
var errTorn = errors.New("a part lies outside the file")

type partReader struct {
	in    io.ReaderAt
	size  int64
	flate io.ReadCloser
}

func (r *partReader) header(offset int64) (part, error) {
	var h [headerSize]byte
	if offset < 0 || offset > r.size-headerSize {
		return part{}, errTorn
	}
	if n, err := r.in.ReadAt(h[:], offset); n < len(h) {
		return part{}, err
	}
	number := binary.LittleEndian.Uint32
	p := part{kind: h[4], first: number(h[5:]), last: number(h[9:]), offset: offset, size: int64(number(h[13:]))}
	if p.end() > r.size {
		return p, errTorn
	}
	return p, nil
}

// payload takes memory as bytes come, and not on the file's word.
func (r *partReader) payload(p part, most int64) ([]byte, error) {
	if p.size > 2*most {
		return nil, errLarge
	}
	data := make([]byte, headerSize+p.size)
	if n, err := r.in.ReadAt(data, p.offset); n < len(data) {
		return nil, err
	}
	if crc32.Checksum(data[4:], castagnoli) != binary.LittleEndian.Uint32(data) {
		return nil, fmt.Errorf("the part at byte %d fails its checksum", p.offset)
	}
	if packed := bytes.NewReader(data[headerSize:]); r.flate == nil {
		r.flate = flate.NewReader(packed)
	} else if err := r.flate.(flate.Resetter).Reset(packed, nil); err != nil {
		return nil, err
	}
	payload, err := io.ReadAll(io.LimitReader(r.flate, most+1))
	if int64(len(payload)) > most {
		return nil, errLarge
	}
	return payload, err
}
