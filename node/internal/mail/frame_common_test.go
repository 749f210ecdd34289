package mail

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
)

func payloadOf(whole []byte) []byte {
	r := bufio.NewReader(bytes.NewReader(whole))
	_, _, _ = readHeader(r) // the frame is our own
	return must(io.ReadAll(r))
}

// readsAlike reports whether a payload is common, and fails if package cbor reads it otherwise.
func readsAlike(t *testing.T, kind frameType, payload []byte) bool {
	t.Helper()
	got, gotLetters, ok := parseCommon(kind, payload)
	if !ok {
		return false
	}
	want, wantLetters, err := parseFrame(kind, payload)
	if err != nil {
		t.Fatalf("%.100x was taken, though %v", payload, err)
	}
	if want.Letters = nil; !reflect.DeepEqual(&got, want) || len(gotLetters)+len(wantLetters) > 0 && !reflect.DeepEqual(gotLetters, wantLetters) {
		t.Fatalf("%.100x was read as %+v %+v, not %+v %+v", payload, got, gotLetters, want, wantLetters)
	}
	return true
}

func TestCommonFramesAreWrittenAndReadAsByPackageCBOR(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() uint64 { return random.Uint64() >> random.IntN(65) }
	paths := []string{"a", "not \xff UTF-8", strings.Repeat("p", maxPath)}
	for range 500 {
		channel, seq, letters := number(), number(), make([]npl.Letter, 1+random.IntN(1<<random.IntN(6)))
		for i := range letters {
			letters[i] = npl.Letter{Kind: npl.Kind(random.IntN(3)), To: paths[random.IntN(3)], From: paths[random.IntN(3)],
				Ask: number(), Body: bytes.Repeat([]byte{byte(i)}, random.IntN(1<<random.IntN(18)))}
		}
		odd := random.IntN(10)
		switch odd {
		case 0:
			letters[0] = blank
		case 1:
			letters[0].Trace = &npl.Trace{ID: 1}
		}
		before := slices.Clip([]byte("earlier frames"))
		for _, c := range []struct {
			kind   frameType
			got    []byte
			frame  frame
			common bool
		}{
			{frameAck, appendAck(before, channel, seq), frame{Channel: channel, Seq: seq, Credit: window}, seq > 0},
			{frameLetters, appendLetters(before, channel, seq, letters),
				frame{Channel: channel, Seq: seq, Letters: toWire(letters), Marks: marksOf(letters)}, seq > 0 && odd > 1},
		} {
			if want := appendFrame(before, c.kind, &c.frame); !bytes.Equal(c.got, want) {
				t.Fatalf("wrote %.100x, not %.100x", c.got, want)
			}
			payload := payloadOf(c.got[len(before):])
			if common := readsAlike(t, c.kind, payload); common != c.common {
				t.Fatalf("%.100x is common: %v", payload, common)
			}
			payload[random.IntN(min(len(payload), 40))] = byte(random.Uint32())
			readsAlike(t, c.kind, payload)
			readsAlike(t, c.kind, payload[:random.IntN(len(payload))])
		}
	}
}

func FuzzCommonFrame(f *testing.F) {
	f.Add(payloadOf(appendAck(nil, 1, 2)))
	f.Add(payloadOf(appendLetters(nil, 1<<40, 300, []npl.Letter{numbered(1), numbered(2).Refuse(npl.Denied)})))
	f.Fuzz(func(t *testing.T, payload []byte) {
		readsAlike(t, frameAck, payload)
		readsAlike(t, frameLetters, payload)
	})
}
