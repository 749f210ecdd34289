package directory

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
)

const aName = "k51qzi5uqu5dlo6vzp5x3w7mt8iokaqbegrbynggjngl4mzusc9apbos949z4w"

func encode(f frame) []byte {
	data, _ := cbor.Marshal(f)
	return data
}

func TestAFrameHoldsTheLargestAnswerAndLittleMore(t *testing.T) {
	f, err := readFrame(bytes.NewReader(encode(frame{Names: append([]string{"../x"}, slices.Repeat([]string{aName}, maxNames)...)})))
	if names := parseNames(f.Names); err != nil || len(names) != 1 || names[0].String() != aName {
		t.Errorf("read %v, %v", names, err)
	}
	if _, err := readFrame(bytes.NewReader(encode(frame{Interface: strings.Repeat("x", maxFrame)}))); err == nil {
		t.Error("an oversized frame was read")
	}
}

func FuzzFrame(f *testing.F) {
	f.Add(encode(frame{Interface: "urn:a", Names: []string{aName}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if answer, err := readFrame(bytes.NewReader(data)); err == nil && len(parseNames(answer.Names)) > maxNames {
			t.Errorf("it took too many of %q", answer.Names)
		}
	})
}
