package sound

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
)

func packed(values ...any) string {
	var data []byte
	for _, v := range values {
		data, _ = binary.Append(data, le, v)
	}
	return string(data)
}

func chunk(id, body string) string { return id + packed(uint32(len(body))) + body }

// wave has a RIFF size of zero, which must not matter.
func wave(chunks ...string) []byte {
	return []byte("RIFF\x00\x00\x00\x00WAVE" + strings.Join(chunks, ""))
}

func format(tag, channels, bits uint16, extension ...any) string {
	return chunk("fmt ", packed(tag, channels, uint32(8000), uint32(0), channels*bits/8, bits)+packed(extension...))
}

func extensible(tag, channels, bits uint16, mask uint32) string {
	return format(tagExtensible, channels, bits, uint16(22), bits, mask, tag, [14]byte{})
}

var (
	mono16 = format(tagPCM, 1, 16)
	two16  = packed([]int16{1, -2})
)

var waves = []struct {
	name     string
	file     []byte
	channels int
	want     []int16
}{
	{"8 bits", wave(format(tagPCM, 1, 8), chunk("data", "\x00\x80\xff")), 1, []int16{-32768, 0, 32512}},
	{"16 bits", wave(format(tagPCM, 2, 16), chunk("data", packed([]int16{-32768, 32767, 5}))), 2, []int16{-32768, 32767}},
	{"24 bits", wave(format(tagPCM, 1, 24), chunk("data", "\x00\x34\x12\x00\x00\x80\xff\xff\x7f")), 1, []int16{0x1234, -32768, 32767}},
	{"32 bits", wave(format(tagPCM, 1, 32), chunk("data", packed([]int32{5 << 16, -7 << 16}))), 1, []int16{5, -7}},
	{"floats", wave(format(tagFloat, 1, 32), chunk("data", packed([]float32{0.5, -9, float32(math.NaN())}))), 1, []int16{16384, -32768, 0}},
	{"extensible doubles", wave(extensible(tagFloat, 1, 64, 4), chunk("data", packed(-0.25, math.Inf(1)))), 1, []int16{-8192, 32767}},
	{"A-law", wave(format(tagALaw, 1, 8), chunk("data", "\xd5\x55\xaa\x2a")), 1, []int16{8, -8, 32256, -32256}},
	{"mu-law", wave(format(tagMuLaw, 1, 8), chunk("data", "\xff\x7e\x80\x00")), 1, []int16{0, -8, 32124, -32124}},
	{"5.1", wave(format(tagPCM, 6, 16), chunk("data", packed([]int16{1000, 0, 1000, 9999, 1000, 0}))), 2, []int16{1000, 293}},
	{"a channel mask", wave(extensible(tagPCM, 3, 16, 0xb), chunk("data", packed([]int16{1, 2, 9999}))), 2, []int16{1, 2}},
	{"an odd chunk", wave(chunk("LIST", "abc")+"\x00", mono16, chunk("data", two16)), 1, []int16{1, -2}},
	{"an odd chunk with no padding", wave(chunk("LIST", "abc"), mono16, chunk("data", two16)), 1, []int16{1, -2}},
	{"data first", wave(chunk("data", two16), mono16, chunk("LIST", "ab")), 1, []int16{1, -2}},
	{"data of too great a size", wave(mono16, "data\xff\xff\xff\xff"+two16), 1, []int16{1, -2}},
	{"data of no size", wave(mono16, "data\x00\x00\x00\x00"+two16), 1, []int16{1, -2}},
}

func TestWAV(t *testing.T) {
	for _, c := range waves {
		s, err := Decode(t.Context(), c.file)
		if err != nil || s.Rate != 8000 || s.Channels != c.channels || !slices.Equal(s.Samples, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, s, err, c.want)
		}
	}
}
