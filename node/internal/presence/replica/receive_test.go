package replica

import (
	"bytes"
	"encoding/hex"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

var aHost, aPlayer = seat.ID{Node: "h", Group: "a"}, seat.Player("p")

func linked(self seat.ID) *Table {
	table := New(Config{Self: self, Warden: "a", Signer: signer(self.Node), Terrain: strips{}})
	table.SetRules(Rules{SpeedLimit: 5})
	for _, peer := range []seat.ID{aHost, aPlayer, seat.Player("q")} {
		table.Link(0, peer)
	}
	return table
}

func shown(b wire.Buffer, handle, serial uint64) wire.Buffer {
	b = b.Record(recShow, appendForm(wire.Buffer(nil).Uint(handle).Uint(serial), crate))
	return b.Motion(handle, new(wire.State), 0, &reckon.Course{Motion: at(0.1, 0, -2)}, wire.Style{})
}

// fixture has a Show, a field, a record of an unknown kind, and a motion.
const fixture = "00" + "040d000700f403e807056372617465" + "080600016b010176" + "7f020102" + "8000c8019f1f"

func TestTheWireFormatStaysReadable(t *testing.T) {
	message, _ := hex.DecodeString(fixture)
	table, id := linked(seat.Player("me")), ID{seat.ID{Group: "a"}, 7}
	if err := table.Receive(0, aHost, message); err != nil {
		t.Fatal(err)
	}
	if e, _ := table.Get(id); !e.equal(crate) || e.Motion != at(0.1, 0, -2) || string(table.Field(id, "k")) != "v" {
		t.Error(e)
	}
}

func TestAPlayerThatBreaksTheProtocolIsAnError(t *testing.T) {
	start := func() wire.Buffer { return wire.Buffer{0} }
	forms := shown(start(), 0, 0)
	for range formBurst {
		forms = forms.Record(recForm, appendForm(wire.Buffer{0}, crate))
	}
	fields := shown(start(), 0, 0)
	for i := range MaxFields + 1 {
		fields = fields.Record(recField, appendField(wire.Buffer{0}, string(rune('0'+i)), []byte{}))
	}
	for name, message := range map[string][]byte{
		"nothing":          nil,
		"a second entity":  shown(start(), 0, 1),
		"an avatar twice":  shown(shown(start(), 0, 0), 1, 0),
		"a distant handle": shown(start(), 9, 0),
		"an unknown form":  start().Record(recShowLike, wire.Buffer{0, 0, 0}),
		"an unknown one":   append(start(), wire.MotionBit, 3, 0, 0),
		"a loan":           shown(start(), 0, 0).Record(recOwner, wire.Buffer{0}.Text("q").Uint(1)),
		"a warp":           start().Record(recWarp, wire.Buffer(nil).Text("p").Point(vec{}, 1)),
		"company":          start().Record(recCompany, wire.Buffer{companyMeet}.Text("q")),
		"crowds":           start().Record(recCrowds, wire.Buffer{0}),
		"a false ack":      start().Record(recAck, wire.Buffer{9}),
		"a long look":      start().Record(recShow, appendForm(wire.Buffer{0, 0}, Form{Look: make([]byte, MaxLook+1)})),
		"a flood of forms": forms,
		"too many fields":  fields,
	} {
		if linked(seat.Player("me")).Receive(0, aPlayer, message) == nil {
			t.Errorf("%s was taken", name)
		}
	}
	table, flood := linked(aHost), append(start(), bytes.Repeat([]byte{0x7f, 0}, 100_000)...)
	for i := range 3 {
		if err := table.Receive(0, aPlayer, flood); (err != nil) != (i == 2) {
			t.Errorf("flood %d gave %v, and only the third is too much", i, err)
		}
	}
}

func TestAHostCannotMakeAMemberHoldTooMuch(t *testing.T) {
	table := linked(seat.Player("me"))
	for i := range uint64(maxMade + 2) {
		if table.Receive(0, aHost, shown(wire.Buffer{0}, i, i)) != nil {
			if i < maxMade {
				t.Errorf("refused after %d", i)
			}
			return
		}
	}
	t.Error("there is no limit")
}

func TestWildNumbersAreTamed(t *testing.T) {
	n, host, ann := pair(t)
	wild := vec{math.NaN(), math.Inf(1), -1e300}
	other := n.host("b")
	id := host.make(1, Form{Radius: math.NaN(), Height: math.Inf(1)}, Motion{Position: wild, Velocity: wild, Rotation: mgl64.Quat{V: wild}})
	ann.SetFocus(Focus{wild, wild})
	host.SetRules(Rules{SpeedLimit: math.NaN(), Detail: -1, Range: math.Inf(1), Horizon: math.Inf(1)})
	n.settle()
	if e, _ := other.Get(id); e.Motion != at(0, 1e12, -1e12) || !ann.has(id) {
		t.Error(e)
	}
}

func FuzzReceive(f *testing.F) {
	message, _ := hex.DecodeString(fixture)
	f.Add(message, []byte(shown(wire.Buffer{0}, 0, 0)))
	for kind := recAck; kind <= recShowLike; kind++ {
		record := shown(wire.Buffer{0}, 0, 0).Record(kind, []byte{0, 1, 'a', 0, 1, 1, 0, 0, 0, 0})
		f.Add([]byte(record), []byte(record))
	}
	f.Add([]byte(shown(wire.Buffer{0}, 0, 0).Record(recOwner, wire.Buffer{0}.Text("me").Uint(1)).Record(recLease, []byte{0, 1, 0, 0})),
		[]byte(wire.Buffer{0}.Record(recReturn, wire.Buffer{0, 1, 1}.Course(&reckon.Course{Motion: at(1, 2, 3)}, false))))
	f.Fuzz(func(t *testing.T, fromHost, fromPlayer []byte) {
		for _, self := range []seat.ID{seat.Player("me"), {Node: "me", Group: "b"}, {Node: "me", Group: "a"}} {
			table := linked(self)
			id, _ := table.Make(0, person, at(0, 0, 0))
			_ = table.Lend(id, "p") // a player cannot
			for now := time.Duration(0); now < 20*time.Second; now += now + tick {
				for peer, message := range map[seat.ID][]byte{aHost: fromHost, aPlayer: fromPlayer} {
					if now <= tick && table.Receive(now, peer, message) != nil {
						table.Unlink(now, peer)
					}
				}
				table.Advance(now, func(_ ID, m Motion) {
					if sum := m.Position.Len() + m.Velocity.Len(); math.IsNaN(sum) || math.IsInf(sum, 0) || math.Abs(m.Rotation.Len()-1) > 1e-6 {
						t.Fatal(m)
					}
				})
				table.Flush(now, func(seat.ID, []byte) {})
			}
		}
	})
}
