package commons

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
)

var update = flag.Bool("update", false, "write the fixture of the current format")

var everything = message{
	Hello: &hello{"ann", true, 9, 10}, Stance: playingIn, Ping: 1, Requests: []change{{Kind: keyKind, Name: "a", Value: []byte{1}, Serial: 1}},
	Echo: &echo{1, 2, 3}, Welcome: &welcome{4, 11}, Changes: []change{{keyKind, "a", []byte{1}, "H", true, 0, true}, {memberKind, "cyd", []byte("c"), "", false, 5, false}},
	More: true, Done: 1, Refused: []change{{Kind: keyKind, Value: []byte("no")}}, Refusal: "out",
	Lines:  []line{{Say, "hi", &mgl64.Vec3{}, 6, "bob", "b"}},
	Orders: []order{{7, &mgl64.Vec3{}, new(0.0), new(false)}}, Receipts: []uint64{8},
}

func TestTheWireFormatIsFixed(t *testing.T) {
	const path = "testdata/message-v1.hex"
	got := hex.EncodeToString(encode(&everything))
	if *update {
		newMesh(t).ok(os.WriteFile(path, []byte(got), 0o600))
	}
	if want, _ := os.ReadFile(path); got != string(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnknownKeysAndKindsAreSkipped(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	data, err := cbor.Marshal(map[int]any{
		99: []any{map[string]int{"new": 1}},
		7:  []map[int]any{{1: 99, 2: "\x00"}, {1: 1, 2: "a", 3: []byte("x"), 50: true}},
	})
	m.ok(err)
	m.ok(ps[0].Receive(0, host.seat(), data))
	ps[0].saw("a=x")
}

func TestAWardenCannotMakeAPlayerHoard(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.ok(host.forge(ps[1], message{Welcome: &welcome{}, More: true}))
	for _, p := range ps {
		var err error
		for i := 0; err == nil && i < 2000; i++ {
			err = host.forge(p, message{Changes: []change{{Kind: keyKind, Name: fmt.Sprint(i), Value: make([]byte, MaxValue)}}, More: true})
		}
		m.fails(err, "than a world may have")
	}
}

// A message from anyone to anyone may end their link, and nothing else.
func FuzzReceive(f *testing.F) {
	f.Add(encode(&everything))
	for _, m := range []message{{Stance: goodbye}, {Welcome: &welcome{}, Changes: everything.Changes, Done: 9}, {Lines: everything.Lines}, {Orders: everything.Orders}, {Requests: everything.Requests}} {
		f.Add(encode(&m))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, host, ps := hosted(t, "ann", "bob", "cyd")
		ps[1].follow.outbox.serial = 5
		m.ok(ps[1].request(change{Kind: keyKind, Name: "a", Value: []byte{1}}))
		stranger := m.add(seat.Player("zed"), "", nil)
		m.link(stranger, host)
		for _, pair := range [][2]*peer{{ps[0], host}, {ps[0], ps[1]}, {host, ps[1]}, {stranger, host}} {
			_ = pair[1].Receive(m.now, pair[0].seat(), data)
			pair[1].Flush(m.now, func(seat.ID, []byte) {})
			m.cut(pair[0], pair[1])
		}
		if m.run(4 * tick); !ps[2].Admits("bob") || len(host.Keys("")) > 0 {
			t.Errorf("the warden has %s", host.summary())
		}
	})
}

func TestAPlayerThatFloodsIsCutOff(t *testing.T) {
	for _, flood := range []message{{Ping: 1}, {Changes: make([]change, maxItems)}} {
		m, host, ps := hosted(t, "ann", "bob")
		for _, to := range []*peer{host, ps[1]} {
			var err error
			for i := 0; err == nil && i < 50_000/(1+len(flood.Changes)/2); i++ {
				err = ps[0].forge(to, flood)
			}
			m.fails(err, "faster than a player may")
		}
	}
}

func TestAWardenCannotKeepAPlayerComparingRosters(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	for i := range maxMembers {
		m.ok(host.forge(ps[0], message{Changes: []change{{Kind: memberKind, Name: fmt.Sprint(i), Value: []byte("x")}}}))
	}
	var err error
	for i := 0; err == nil && i < 100; i++ {
		err = host.forge(ps[0], message{Welcome: &welcome{Settling: 8000}})
	}
	m.fails(err, "keeps starting")
}

func TestLinkingAgainGivesNoMoreTalk(t *testing.T) {
	m, _, ps := hosted(t, "ann", "bob")
	for range 10 {
		m.cut(ps[0], ps[1])
		m.link(ps[0], ps[1])
		m.ok(ps[0].forge(ps[1], message{Lines: slices.Repeat([]line{{Manner: Say, Text: "spam"}}, 30)}))
	}
	if ps[1].note(); len(ps[1].log) != int(talkLimit.Burst) {
		t.Errorf("%d lines were heard", len(ps[1].log))
	}
}
