package directx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The 16-bit codes of binary tokens.
const (
	codePadding     = 0 // the upper half of a string's terminator, where that has 32 bits
	codeName        = 1
	codeString      = 2
	codeInteger     = 3
	codeGUID        = 5
	codeIntegerList = 6
	codeFloatList   = 7
	codeOpenBrace   = 10
	codeCloseBrace  = 11
	codeSemicolon   = 20 // the last of the punctuation
	codeTemplate    = 31
	codeFirstType   = 40 // WORD
	codeLastType    = 52 // array
)

var errCut = errors.New("the file ends within a token: it may have been cut short")

type binaryLexer struct {
	data          []byte
	start, offset int
	wide          bool // floats have 64 bits
	unitName      string
}

func (l *binaryLexer) position() int { return l.start }
func (l *binaryLexer) unit() string  { return l.unitName }

func (l *binaryLexer) next(dst *numbers) (t token, err error) {
	for err == nil && l.offset+2 <= len(l.data) {
		code := binary.LittleEndian.Uint16(l.data[l.offset:])
		l.start, l.offset = l.offset, l.offset+2
		var b []byte
		switch code {
		case codeOpenBrace:
			return token{openBrace, "{"}, nil
		case codeCloseBrace:
			return token{closeBrace, "}"}, nil
		case codeTemplate:
			return token{word, "template"}, nil
		case codeName, codeString:
			if t.kind = word; code == codeString {
				t.kind = quoted
			}
			b, err = l.list(1)
			t.text = strings.TrimRight(string(b), "\x00")
			return t, err
		case codeGUID:
			_, err = l.take(16)
		case codeInteger, codeIntegerList, codeFloatList:
			err = l.numbers(dst, code)
		default:
			if code != codePadding && (code < codeCloseBrace || code > codeSemicolon) && (code < codeFirstType || code > codeLastType) {
				err = fmt.Errorf("%d is not a token's code", code)
			}
		}
	}
	return token{}, err
}

func (l *binaryLexer) take(n uint64) ([]byte, error) {
	if n > uint64(len(l.data)-l.offset) {
		return nil, errCut
	}
	l.offset += int(n)
	return l.data[l.offset-int(n) : l.offset], nil
}

// list reads a count, and as many items of a size.
func (l *binaryLexer) list(size int) ([]byte, error) {
	count, err := l.take(4)
	if err != nil {
		return nil, err
	}
	return l.take(uint64(binary.LittleEndian.Uint32(count)) * uint64(size))
}

func (l *binaryLexer) numbers(dst *numbers, code uint16) (err error) {
	size := 4
	if code == codeFloatList && l.wide {
		size = 8
	}
	var b []byte
	if code == codeInteger {
		b, err = l.take(4)
	} else {
		b, err = l.list(size)
	}
	if err != nil || dst == nil {
		return err
	}
	if err := dst.spend(len(b) / size); err != nil {
		return err
	}
	dst.list = slices.Grow(dst.list, len(b)/size)
	for item := range slices.Chunk(b, size) {
		switch low := binary.LittleEndian.Uint32(item); {
		case code != codeFloatList:
			dst.list = append(dst.list, float64(low))
		case l.wide:
			dst.list = append(dst.list, math.Float64frombits(binary.LittleEndian.Uint64(item)))
		default:
			dst.list = append(dst.list, float64(math.Float32frombits(low)))
		}
	}
	return nil
}
