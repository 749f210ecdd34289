package swap

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/ipfs/boxo/bitswap/message"
	pb "github.com/ipfs/boxo/bitswap/message/pb"
	"github.com/ipfs/go-cid"
	"github.com/multiformats/go-multihash"
	"google.golang.org/protobuf/encoding/protowire"

	"paranode/assets/internal/packs"
)

// heard is a listener that keeps a transcript.
type heard []string

func (h *heard) add(parts ...any)             { *h = append(*h, fmt.Sprint(parts...)) }
func (h *heard) want(e entry)                 { h.add(e) }
func (h *heard) wantsEnd(full bool)           { h.add("full ", full) }
func (h *heard) presence(c cid.Cid, has bool) { h.add(c, has) }
func (h *heard) pending()                     { h.add("pending") }

func (h *heard) block(r io.Reader, size int) error {
	if size > packs.MaxBlock {
		panic("an oversized block was passed on")
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	h.add(string(data))
	return err
}

func rawCID(data string) cid.Cid {
	c, _ := cid.V1Builder{Codec: cid.Raw, MhType: multihash.SHA2_256}.Sum([]byte(data))
	return c
}

var (
	someEntry  = entry{cid: rawCID("a"), priority: urgent, onlyAsk: true, orSay: true}
	someNotes  = composeNotes([]entry{someEntry}, map[cid.Cid]bool{rawCID("b"): false}, true)
	someBlocks = slices.Concat(composeBlocks([]cid.Cid{rawCID("one"), rawCID(""), rawCID("two")}, [][]byte{[]byte("one"), nil, []byte("two")})...)
)

func TestBoxoReadsOurMessagesAndWeItsOwn(t *testing.T) {
	notes, _, err := message.FromNet(bytes.NewReader(someNotes))
	if err != nil {
		t.Fatal(err)
	}
	if want := notes.Wantlist()[0]; want.Cid != someEntry.cid || want.WantType != pb.Message_Wantlist_Have || !want.SendDontHave {
		t.Errorf("boxo read %+v", want)
	}
	blocks, _, err := message.FromNet(bytes.NewReader(someBlocks))
	if err != nil || len(blocks.Blocks()) != 3 {
		t.Fatal(blocks, err)
	}
	for _, block := range blocks.Blocks() {
		if block.Cid() != rawCID(string(block.RawData())) {
			t.Errorf("boxo read %q as %s", block.RawData(), block.Cid())
		} else if string(block.RawData()) == "two" {
			notes.AddBlock(block)
		}
	}
	var theirs bytes.Buffer
	var got heard
	if err := errors.Join(notes.ToNetV1(&theirs), readMessage(bufio.NewReader(&theirs), &got)); err != nil {
		t.Fatal(err)
	}
	if want := (heard{fmt.Sprint(someEntry), "full false", "two", fmt.Sprint(rawCID("b"), false), "pending"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOversizedMessagesAndBlocksAreRefusedUnread(t *testing.T) {
	for _, head := range [][]byte{
		protowire.AppendVarint(nil, maxMessage+1),
		composeBlocks([]cid.Cid{rawCID("")}, [][]byte{make([]byte, packs.MaxBlock+1)})[0],
	} {
		if err := readMessage(bufio.NewReader(bytes.NewReader(head)), &heard{}); !errors.Is(err, errMalformed) {
			t.Errorf("%x: %v", head, err)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(someNotes)
	f.Add(someBlocks)
	f.Fuzz(func(t *testing.T, data []byte) {
		r := bufio.NewReader(bytes.NewReader(data))
		if readMessage(r, &heard{}) != nil {
			return
		}
		size, head := protowire.ConsumeVarint(data)
		if rest, _ := io.ReadAll(r); len(rest) != len(data)-head-int(size) {
			t.Fatalf("a message of %d bytes left %d of %d", size, len(rest), len(data))
		}
	})
}
