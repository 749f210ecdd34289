package mail

import (
	"bytes"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"paranode/npl"
)

func TestOnlyATracedLetterCarriesAMark(t *testing.T) {
	letters := []npl.Letter{{To: "a", From: "b"}, {To: "a", From: "b", Trace: &npl.Trace{ID: 7, Hop: 8, Withheld: true}}, {To: "a", From: "b"}}
	encode := func(marks []wireMark) []byte {
		payload, _ := cbor.Marshal(&frame{Letters: toWire(letters), Marks: marks})
		return payload
	}
	if !bytes.Equal(encode(marksOf(letters)), encode(nil)) {
		t.Error("a withheld mark is on the wire")
	}
	letters[2].Trace = &npl.Trace{ID: 7, Hop: 9}
	_, got, err := parseFrame(frameLetters, encode(marksOf(letters)))
	if err != nil || got[0].Trace != nil || got[1].Trace != nil || *got[2].Trace != *letters[2].Trace {
		t.Errorf("%+v, %v", got, err)
	}
	if _, _, err := parseFrame(frameLetters, encode([]wireMark{{Letter: 3}})); err == nil {
		t.Error("a mark with no letter was taken")
	}
}
