package codec

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func randomValue(r *rand.Rand, depth int) lua.LValue {
	switch r.IntN(4 + min(depth, 1)) {
	case 0:
		return lua.LBool(r.IntN(2) == 0)
	case 1:
		return lua.LNumber(r.Int64()>>r.IntN(64)) * lua.LNumber(1-2*r.IntN(2))
	case 2:
		return lua.LNumber([]float64{0.1, math.Copysign(0, -1), math.Inf(-1), 1e300, maxExact, -maxExact, 1, 2, 3}[r.IntN(9)])
	case 3:
		return lua.LString(strings.Repeat("\xff\x00é", r.IntN(1<<r.IntN(9))))
	}
	return randomTable(r, depth-1)
}

func randomTable(r *rand.Rand, depth int) *lua.LTable {
	t := sandbox.NewTable(0, 0)
	for i := range r.IntN(4) {
		sandbox.Set(t, lua.LNumber(i+1), randomValue(r, depth))
	}
	for range r.IntN(4) {
		sandbox.Set(t, randomValue(r, 0), randomValue(r, depth))
	}
	return t
}

// spell shows a value exactly, in the order of pairs.
func spell(v lua.LValue) string {
	switch v := v.(type) {
	case *lua.LTable:
		text := "{"
		sandbox.Entries(v, func(key, value lua.LValue) { text += spell(key) + "=" + spell(value) + "," })
		return text + "}"
	case lua.LNumber:
		return fmt.Sprintf("%x", float64(v))
	}
	return fmt.Sprintf("%s %q", v.Type(), v)
}

func TestAMessageIsTheSameCopiedOrSent(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		original := randomTable(r, 3)
		size, err := Measure(original)
		if err != nil {
			t.Fatal(err)
		}
		encoded := Encode(original, size)
		if err := cbor.Wellformed(encoded); err != nil {
			t.Fatalf("%x is not CBOR: %v", encoded, err)
		}
		sent, sentSize, err := Decode(encoded)
		if want := spell(original); err != nil || spell(sent) != want || spell(Copy(original, size)) != want || sentSize != size {
			t.Fatalf("%s of size %v arrived as %s of size %v, %v", want, size, spell(sent), sentSize, err)
		}
	}
}

func TestTheEncodingIsStable(t *testing.T) {
	msg, err := FromJSON([]byte(`{"n": -2, "list": [true, 0.5, "é"], "none": {}}`))
	if err != nil {
		t.Fatal(err)
	}
	size, _ := Measure(msg)
	const want = "a3" + "416e21" + "446c697374" + "83f5fb3fe000000000000042c3a9" + "446e6f6e65a0"
	if got := hex.EncodeToString(Encode(msg, size)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnotherEncodersCBORIsRead(t *testing.T) {
	data, err := cbor.Marshal(struct {
		Text   string
		Small  float32
		Absent *int
		Holes  []*bool
	}{"hi", 1.5, nil, []*bool{nil, new(true)}})
	if err != nil {
		t.Fatal(err)
	}
	msg, _, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(AppendJSON(nil, msg)), `{"Text":"hi","Small":1.5,"Holes":{"2":true}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func nested(depth int) *lua.LTable {
	t := sandbox.NewTable(0, 0)
	if depth > 1 {
		sandbox.Set(t, lua.LNumber(1), nested(depth-1))
	}
	return t
}

func list(n int, v lua.LValue) *lua.LTable {
	t := sandbox.NewTable(n, 0)
	for i := range n {
		t.RawSetInt(i+1, v)
	}
	return t
}

func TestSenderAndReceiverAgreeOnEachLimit(t *testing.T) {
	for want, sized := range map[error]func(over int) *lua.LTable{
		errTooDeep:  func(over int) *lua.LTable { return nested(MaxDepth + over) },
		errTooMany:  func(over int) *lua.LTable { return list(MaxValues+over, lua.LTrue) },
		errTooLarge: func(over int) *lua.LTable { return list(1, lua.LString(make([]byte, MaxBytes-valueBytes+over))) },
	} {
		for over, want := range []error{nil, want} {
			msg := sized(over)
			size, sending := Measure(msg)
			_, _, receiving := Decode(Encode(msg, size))
			if !errors.Is(sending, want) || !errors.Is(receiving, want) {
				t.Errorf("sending: %v; receiving: %v; want %v", sending, receiving, want)
			}
		}
	}
}

func TestSharedTablesCannotMultiplyTheWork(t *testing.T) {
	bomb := sandbox.NewTable(0, 0)
	for range 60 {
		bomb = list(2, bomb)
	}
	if _, err := Measure(bomb); !errors.Is(err, errTooMany) {
		t.Errorf("got %v, want %v", err, errTooMany)
	}
}

var malformed = map[string]string{
	"":                       "cut short",
	"9bffffffffffffffff":     "cut short",
	"a1416e":                 "cut short",
	"815affffffff":           "cut short",
	"01":                     "not a table",
	"a000":                   "bytes follow",
	"9f01ff":                 "not data",
	"81c001":                 "not data",
	"a1a001":                 "table as a key",
	"a1f601":                 "nil as a key",
	"a1fb7ff800000000000001": "NaN as a key",
}

func TestMalformedCBORIsRefused(t *testing.T) {
	for text, want := range malformed {
		data, _ := hex.DecodeString(text)
		if _, _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestJSON(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff {\"b\": 1e3, \"a\": [\"<é>\", false], \"c\": null}\r\n": `{"b":1000,"a":["<é>",false]}`,
		`[]`: `{}`, `5`: "", `{"a": 1} x`: "", `{"a":`: "", `{a: 1}`: "", `[1e999]`: "", strings.Repeat("[", 1e5): "",
	} {
		got := ""
		if msg, err := FromJSON([]byte(text)); err == nil {
			got = string(AppendJSON(nil, msg))
		}
		if got != want {
			t.Errorf("%.40q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for text := range malformed {
		data, _ := hex.DecodeString(text)
		f.Add(data)
	}
	f.Add(Encode(randomTable(rand.New(rand.NewPCG(3, 4)), 3), Size{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		msg, _, err := Decode(data)
		if err != nil {
			return
		}
		size, err := Measure(msg)
		if err != nil || cbor.Wellformed(data) != nil && size.tables < 16 {
			t.Fatalf("took what it should not: %v, %v", err, cbor.Wellformed(data))
		}
		if _, again, err := Decode(Encode(msg, size)); err != nil || again.tables != size.tables || again.text != size.text {
			t.Fatalf("size %v came back as %v, %v", size, again, err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a": [1, "x", {"b": null}], "c": -0.5e3}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		msg, err := FromJSON(text)
		if err != nil {
			return
		}
		written := AppendJSON(nil, msg)
		again, err := FromJSON(written)
		if err != nil || !bytes.Equal(AppendJSON(nil, again), written) {
			t.Fatalf("%s does not read back: %v", written, err)
		}
	})
}

func TestEveryNaNIsEncodedAlike(t *testing.T) {
	for _, bits := range []uint64{0x7ff8 << 48, 0xfff8 << 48, 0x7ff8<<48 | 1} {
		if got := hex.EncodeToString(appendNumber(nil, math.Float64frombits(bits))); got != "fb7ff8000000000000" {
			t.Errorf("%x is encoded as %s", bits, got)
		}
	}
}
