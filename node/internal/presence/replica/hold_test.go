package replica

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func withFields(b wire.Buffer, handle uint64, count, size int) wire.Buffer {
	value := make([]byte, size)
	for i := range count {
		b = b.Record(recField, appendField(wire.Buffer(nil).Uint(handle), string(rune('0'+i)), value))
	}
	return b
}

func TestAWorldCannotFillAPlayersMemory(t *testing.T) {
	for _, c := range []struct{ count, fields, size int }{{maxMade, 0, 0}, {6000, MaxFields, 0}, {200, MaxFields, MaxFieldValue}} {
		table, before := New(Config{Self: seat.Player("me")}), heap()
		for group := range 5 {
			host := seat.ID{Node: "h", Group: fmt.Sprint(group)}
			table.Link(0, host)
			for i := range uint64(c.count) {
				if table.Receive(0, host, withFields(shown(wire.Buffer{0}, i, i), i, c.fields, c.size)) != nil {
					break
				}
				table.Events()
			}
		}
		if held := heap() - before; held > 200<<20 || table.Stats().Ghosts < 400 {
			t.Errorf("%v: %d MiB for %d ghosts", c, held>>20, table.Stats().Ghosts)
		}
	}
}

func TestPlayersWhoFillTheTableCutNobodyOff(t *testing.T) {
	table, full := linked(seat.Player("me")), withFields(shown(wire.Buffer{0}, 0, 0), 0, MaxFields, MaxFieldValue)
	for i := range 2100 {
		peer := seat.Player(fmt.Sprint(i))
		table.Link(0, peer)
		if err := table.Receive(0, peer, full); err != nil {
			t.Fatalf("player %d: %v", i, err)
		}
	}
	if err := table.Receive(0, aHost, shown(wire.Buffer{0}, 0, 1)); err != nil || table.find(ID{aHost.Name(), 1}) == nil {
		t.Error("the host's entity was not taken:", err)
	}
}

func TestWarpsOfStrangersDoNotSpoilTheSpeedLimit(t *testing.T) {
	n, host, ann, bob, avatar := limited(t)
	for i := range maxTrails {
		host.Warp(fmt.Sprint(i), vec{})
	}
	n.run(time.Second)
	ann.Remove(avatar)
	n.run(time.Second)
	ann.make(0, person, at(500, 0, 0))
	if n.run(time.Second); bob.where(avatar)[0] > 70 {
		t.Error(bob.where(avatar))
	}
}

func TestAGiantAvatarDoesNotSwellACrowd(t *testing.T) {
	n, _, ann := pair(t)
	n.player("eve", vec{500, 0, 0}).make(0, Form{Character: true, Radius: maxSize}, at(500, 0, 0))
	if n.run(2 * crowdPeriod); len(ann.Crowds()) != 1 || ann.Crowds()[0].Radius > cellSize {
		t.Error(ann.Crowds())
	}
}

func TestAReflectorIsNoAmplifier(t *testing.T) {
	table, ask := linked(seat.Player("me")), wire.Buffer{0}
	var slots slotSet
	for i := range maxAudience {
		table.Link(0, seat.Player(fmt.Sprint(i)))
		ask = ask.Record(recAudience, wire.Buffer(nil).Uint(uint64(i)).Text(fmt.Sprint(i)))
		slots.add(i)
	}
	sent := 0
	for now := tick; now <= 4*time.Second; now += tick {
		ask = ask.Record(recReflect, wire.Buffer(nil).Bytes(make([]byte, maxUpdate)).Bytes(make([]byte, maxSignature)).Bytes(slots))
		if err := table.Receive(now, aPlayer, ask); err != nil {
			t.Fatal(err)
		}
		table.Flush(now, func(_ seat.ID, message []byte) { sent += len(message) })
		for _, l := range table.order {
			l.acked = l.sent
		}
		ask = wire.Buffer{0}
	}
	if sent > 2<<20 {
		t.Errorf("it sent %d bytes in 4 s", sent)
	}
}
