package ledger

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Every file and stream starts with its format.
const (
	format      = 1
	formatName  = "paranode ledger "
	formatLine  = formatName + "1\n"
	frameHeader = 4 + 8 + 1 // the checksum of all that follows, the payload's length, the kind
)

// The kinds of frame.
const (
	beginFrame   = 'S'
	recordsFrame = 'R'
	endFrame     = 'E'
	batchFrame   = 'B'
	noteFrame    = 'N'
)

var (
	order      = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// flaw is what is wrong with bytes that were read without trouble.
type flaw string

func (f flaw) Error() string { return string(f) }

const (
	errCutShort  flaw = "it is cut short"
	errChecksum  flaw = "a checksum does not match"
	errMalformed flaw = "a frame is malformed"
	errMisplaced flaw = "a frame is out of place"
	errTooLong   flaw = "a frame is too long"
	errNoLedger  flaw = "it is not a ledger"
)

func isFlaw(err error) bool {
	_, is := errors.AsType[flaw](err)
	return is
}

type frame []byte

func newFrame(kind byte, room int) frame {
	f := make(frame, frameHeader, frameHeader+room)
	f[frameHeader-1] = kind
	return f
}

func (f frame) kind() byte      { return f[frameHeader-1] }
func (f frame) payload() []byte { return f[frameHeader:] }

func (f frame) finish() frame {
	order.PutUint64(f[4:], uint64(len(f.payload())))
	order.PutUint32(f, crc32.Checksum(f[4:], castagnoli))
	return f
}

func (f frame) with(numbers ...uint64) frame {
	for _, n := range numbers {
		f = order.AppendUint64(f, n)
	}
	return f
}

// cutNumbers reads what with has written.
func cutNumbers(data []byte, into ...*uint64) (rest []byte, ok bool) {
	if len(data) < 8*len(into) {
		return nil, false
	}
	for i, n := range into {
		*n = order.Uint64(data[8*i:])
	}
	return data[8*len(into):], true
}

type frameReader struct {
	r      *bufio.Reader
	limit  int64
	buffer frame
	// offset is the end of the last whole frame.
	offset int64
}

func newFrameReader(r io.Reader, limit int64) *frameReader {
	return &frameReader{r: bufio.NewReaderSize(r, int(min(limit, chunkBytes))), limit: limit}
}

func (r *frameReader) readFormat() error {
	line, err := r.r.ReadSlice('\n')
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
		return cutShort(err)
	}
	r.offset += int64(len(line))
	if string(line) == formatLine {
		return nil
	}
	number, named := strings.CutPrefix(strings.TrimSpace(string(line)), formatName)
	if found, err := strconv.Atoi(number); named && err == nil && found > format {
		return fmt.Errorf("it has ledger format %d, which is newer than this version reads (%d): upgrade paranode", found, format)
	}
	return errNoLedger
}

// next gives a frame that lasts until the next call, or io.EOF between two.
func (r *frameReader) next() (frame, error) {
	if _, err := r.r.Peek(1); err != nil {
		return nil, err
	}
	r.buffer = r.buffer[:0]
	if cap(r.buffer) > logSlack {
		r.buffer = nil // a follower would hold it for ever
	}
	if err := r.fill(frameHeader); err != nil {
		return nil, err
	}
	length := order.Uint64(r.buffer[4:])
	if length > uint64(r.limit) {
		return nil, errTooLong
	}
	if err := r.fill(int(length)); err != nil {
		return nil, err
	}
	if order.Uint32(r.buffer) != crc32.Checksum(r.buffer[4:], castagnoli) {
		return nil, errChecksum
	}
	r.offset += int64(len(r.buffer))
	return r.buffer, nil
}

// keep makes the last frame the caller's.
func (r *frameReader) keep() (f frame) {
	f, r.buffer = r.buffer, nil
	return f
}

// fill takes memory for bytes that have come, and not for those that are promised.
func (r *frameReader) fill(n int) error {
	for n > 0 {
		have := len(r.buffer)
		step := min(n, max(3*have, chunkBytes))
		r.buffer = slices.Grow(r.buffer, step)[:have+step]
		if _, err := io.ReadFull(r.r, r.buffer[have:]); err != nil {
			return cutShort(err)
		}
		n -= step
	}
	return nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}
