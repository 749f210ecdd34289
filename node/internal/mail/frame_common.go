package mail

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"paranode/npl"
)

// Nearly every frame is letters or an ack. Package cbor reflects, which was the largest
// cost of ours in an ask, so their common forms are written and read here. It still defines
// the format: it reads whatever these do not, and tests hold them to its results.

// The major types of RFC 8949, as the top bits of an item's first byte.
const (
	majorUnsigned = 0 << 5
	majorBytes    = 2 << 5
	majorText     = 3 << 5
	majorArray    = 4 << 5
	majorMap      = 5 << 5
	majorMask     = 7 << 5

	oneByteFollows = 24
	itemNull       = 7<<5 | 22
	// letterFields is the length of a wireLetter.
	letterFields = 5
)

// The keys of frame.
const (
	keyChannel = 1
	keySeq     = 2
	keyLetters = 3
	keyCredit  = 4
)

func appendHead(out []byte, major byte, n uint64) []byte {
	switch {
	case n < oneByteFollows:
		return append(out, major|byte(n))
	case n <= math.MaxUint8:
		return append(out, major|oneByteFollows, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(out, major|(oneByteFollows+1)), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(out, major|(oneByteFollows+2)), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(out, major|(oneByteFollows+3)), n)
}

// appendStart writes a frame with no length as far as the value of its last key.
func appendStart(out []byte, kind frameType, channel, seq uint64, lastKey byte) []byte {
	out = append(out, byte(kind), 0, majorMap|(2+byte(min(seq, 1))), keyChannel)
	if out = appendHead(out, majorUnsigned, channel); seq > 0 {
		out = appendHead(append(out, keySeq), majorUnsigned, seq)
	}
	return append(out, lastKey)
}

// setLength completes the frame that runs from start to the end of out.
func setLength(out []byte, start int) []byte {
	payload := out[start+2:]
	width := (bits.Len(uint(len(payload))) + 6) / 7
	out = append(out, make([]byte, width-1)...)
	copy(out[start+1+width:], payload)
	binary.PutUvarint(out[start+1:], uint64(len(payload)))
	return out
}

func appendAck(out []byte, channel, seq uint64) []byte {
	return setLength(appendHead(appendStart(out, frameAck, channel, seq, keyCredit), majorUnsigned, window), len(out))
}

// appendLetters writes a frame of one letter or more.
func appendLetters(out []byte, channel, seq uint64, letters []npl.Letter) []byte {
	if marks := marksOf(letters); marks != nil {
		return appendFrame(out, frameLetters, &frame{Channel: channel, Seq: seq, Letters: toWire(letters), Marks: marks})
	}
	start := len(out)
	out = appendHead(appendStart(out, frameLetters, channel, seq, keyLetters), majorArray, uint64(len(letters)))
	var to, from string
	for i := range letters {
		l := &letters[i]
		out = appendHead(append(out, majorArray|letterFields), majorUnsigned, uint64(l.Kind))
		out = appendPath(appendPath(out, l.To, to), l.From, from)
		out = appendBody(appendHead(out, majorUnsigned, l.Ask), l.Body)
		to, from = l.To, l.From
	}
	return setLength(out, start)
}

func appendPath(out []byte, path, before string) []byte {
	if path == before {
		path = ""
	}
	return append(appendHead(out, majorText, uint64(len(path))), path...)
}

func appendBody(out, body []byte) []byte {
	if body == nil {
		return append(out, itemNull)
	}
	return append(appendHead(out, majorBytes, uint64(len(body))), body...)
}

// scanner reads items of the types that it is asked for. At any other it is lost for good.
type scanner struct {
	rest []byte
	lost bool
}

func (s *scanner) giveUp() { s.rest, s.lost = nil, true }

func (s *scanner) head(major byte) (n uint64) {
	if len(s.rest) == 0 || s.rest[0]&majorMask != major {
		s.giveUp()
		return 0
	}
	extra, rest := s.rest[0]&^majorMask, s.rest[1:]
	if extra < oneByteFollows {
		s.rest = rest
		return uint64(extra)
	}
	width := 1 << (extra - oneByteFollows)
	if width > min(8, len(rest)) {
		s.giveUp()
		return 0
	}
	for _, b := range rest[:width] {
		n = n<<8 | uint64(b)
	}
	s.rest = rest[width:]
	return n
}

func (s *scanner) upTo(limit int, major byte) int {
	n := s.head(major)
	if n > uint64(limit) {
		s.giveUp()
		return 0
	}
	return int(n)
}

func (s *scanner) bytes(major byte) (data []byte) {
	n := s.head(major)
	if n > uint64(len(s.rest)) {
		s.giveUp()
		return nil
	}
	data, s.rest = s.rest[:n], s.rest[n:]
	return data
}

func (s *scanner) expect(major byte, n uint64) {
	if s.head(major) != n {
		s.giveUp()
	}
}

func (s *scanner) path(before string) string {
	text := s.bytes(majorText)
	if len(text) > maxPath || len(text) == 0 && before == "" {
		s.giveUp()
	} else if len(text) > 0 {
		return string(text)
	}
	return before
}

func (s *scanner) letters() []npl.Letter {
	letters := make([]npl.Letter, s.upTo(min(maxLetters, len(s.rest)/(1+letterFields)), majorArray))
	var to, from string
	for i := range letters {
		s.expect(majorArray, letterFields)
		kind := npl.Kind(s.upTo(int(npl.Refusal), majorUnsigned))
		to, from = s.path(to), s.path(from)
		letters[i] = npl.Letter{Kind: kind, To: to, From: from, Ask: s.head(majorUnsigned), Body: bytes.Clone(s.bytes(majorBytes))}
	}
	return letters
}

// parseCommon reads what appendAck writes, and appendLetters if there are no marks
// and no blanks. A channel's first frame is not common either.
func parseCommon(kind frameType, payload []byte) (f frame, letters []npl.Letter, ok bool) {
	if kind != frameLetters && kind != frameAck {
		return f, nil, false
	}
	s := scanner{rest: payload}
	s.expect(majorMap, 3)
	s.expect(majorUnsigned, keyChannel)
	f.Channel = s.head(majorUnsigned)
	s.expect(majorUnsigned, keySeq)
	if f.Seq = s.head(majorUnsigned); kind == frameAck {
		s.expect(majorUnsigned, keyCredit)
		f.Credit = s.upTo(window, majorUnsigned)
	} else {
		s.expect(majorUnsigned, keyLetters)
		letters = s.letters()
	}
	return f, letters, !s.lost && len(s.rest) == 0
}
