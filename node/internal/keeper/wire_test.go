package keeper

import (
	"bytes"
	"encoding/binary"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/succession"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	somePeer   = must(peer.Decode("12D3KooWCz2bnCwD3ckbUN6Ss31YDWHYmRSeAdSv6UHPK7fw8ybS"))
	someMemory = succession.Memory{
		Tenure: hosting.Tenure{Epoch: 3, Host: somePeer}, Highest: 4, Served: 5, Ordered: true, Gave: true, Roamed: true, Standbys: []peer.ID{somePeer},
	}
)

func TestANoteOfTheFirstFormatOpens(t *testing.T) {
	if got, err := decodeMemory(must(os.ReadFile("testdata/note-v1"))); err != nil || !got.Equal(someMemory) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, memory := range []succession.Memory{someMemory, {}} {
		if got, err := decodeMemory(encodeMemory(memory)); err != nil || !got.Equal(memory) {
			t.Errorf("got %+v, %v; want %+v", got, err, memory)
		}
	}
}

func TestANewerOrDamagedNoteIsRefused(t *testing.T) {
	for want, note := range map[string][]byte{
		"format 2, which is newer": must(cbor.Marshal(storedMemory{Format: 2, Memory: []byte{0}})),
		"damaged":                  encodeMemory(someMemory)[:20],
	} {
		if _, err := decodeMemory(note); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func framed[T frame](f T) []byte {
	data := must(cbor.Marshal(f))
	return append(binary.BigEndian.AppendUint16(nil, uint16(len(data))), data...)
}

// rereads checks that a frame that can be read means the same when it is passed on.
func rereads[T frame](t *testing.T, data []byte) {
	first, err := readFrame[T](bytes.NewReader(data))
	if err != nil {
		return
	}
	second := must(readFrame[T](bytes.NewReader(framed(first))))
	if third := must(readFrame[T](bytes.NewReader(framed(second)))); !reflect.DeepEqual(second, third) {
		t.Errorf("%+v became %+v", second, third)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(framed(hello{Namespace: "k51", Group: "server", Purpose: toCopy, Mark: ledger.Mark{Origin: 1, Index: 2}, Heir: somePeer}))
	f.Add(framed(reply{Error: "no"}))
	f.Add(framed(succession.Status{Tenure: someMemory.Tenure, Hosting: true, Standbys: someMemory.Standbys}))
	f.Add(encodeMemory(someMemory))
	f.Fuzz(func(t *testing.T, data []byte) {
		rereads[hello](t, data)
		rereads[reply](t, data)
		rereads[succession.Status](t, data)
		if memory, err := decodeMemory(data); err == nil {
			must(decodeMemory(encodeMemory(memory)))
		}
	})
}

func TestAnOversizedFrameIsRefusedUnread(t *testing.T) {
	input := bytes.NewReader(bytes.Repeat([]byte{0xff}, 1<<17))
	if _, err := readFrame[hello](input); err == nil || input.Len() != 1<<17-2 {
		t.Errorf("got the error %v after %d bytes", err, 1<<17-input.Len())
	}
}
