package switchboard

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/framing"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

func TestABadOrLateGreetingEndsTheStream(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		server := a.serve("server")
		for sent, within := range map[string]time.Duration{
			"\x02\xff\xff": time.Second,
			string(binary.AppendUvarint(nil, maxGreeting+1)): time.Second,
			"\x20": handshakeTime + time.Second,
		} {
			l, start := b.raw(a), time.Now()
			must(io.WriteString(l, sent))
			if _, err := l.in.ReadByte(); err == nil || time.Since(start) > within {
				t.Errorf("%q: got %v after %v", sent, err, time.Since(start))
			}
		}
		server.quiet()
	})
}

func TestAnOversizedFrameEndsTheLink(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		server := a.serve("server")
		l, _ := b.greet(a, greeting{To: "server"})
		must(l.Write(binary.AppendUvarint(nil, maxFrame+1)))
		server.expect(presence.Up, b.player(), "")
		server.expect(presence.Down, b.player(), "")
	})
}

func TestALateJoinersStateIsReadAMebibyteATick(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		server, player := m.add().serve("server"), m.add().play()
		player.call(server)
		const frames, size = 80, 64 << 10
		for range frames {
			server.say(player, strings.Repeat("x", size))
		}
		for got := 0; got < frames; {
			time.Sleep(2 * time.Second)
			signals := player.Take()
			if len(signals) == 0 || len(signals) > maxUnread/size || signals[len(signals)-1].Kind != presence.Frame {
				t.Fatalf("after %d frames came %d signals", got, len(signals))
			}
			got += len(signals)
		}
	})
}

func TestAPeerThatStallsOrFallsFarBehindIsCut(t *testing.T) {
	for frames, after := range map[int]time.Duration{20: stallTime, maxBacklog/maxFrame + 1: 0} {
		simulate(t, func(t *testing.T, m *mesh) {
			a, b := m.add(), m.add()
			server := a.serve("server")
			b.greet(a, greeting{To: "server"})
			server.expect(presence.Up, b.player(), "")
			start := time.Now()
			for range frames {
				server.Send(b.player(), make([]byte, maxFrame))
			}
			server.Flush()
			server.expect(presence.Down, b.player(), "")
			if took := time.Since(start); took < after || took > after+time.Second || server.backlog != 0 {
				t.Errorf("%d frames: cut after %v, leaving %d bytes", frames, took, server.backlog)
			}
		})
	}
}

// callAs puts a call through as if from another node, without the cost of one.
func (n *testNode) callAs(id peer.ID) line {
	near, far := net.Pipe()
	n.pickUp(id, pipe{far})
	return newLine(pipe{near})
}

func (n *testNode) linkAs(id peer.ID, world, to string) (line, string) {
	l := n.callAs(id)
	must(l.Write(greeting{World: world, To: to}.frame()))
	return l, must(readGreeting(l.in)).Refusal
}

func stranger(i int) peer.ID { return peer.ID(fmt.Sprint("stranger", i)) }

func TestAFullPortRefusesPlayersButNotHosts(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		server, player := a.serve("server"), a.play()
		for group, limit := range map[string]int{"server": maxHostLinks, "": maxPlayerLinks} {
			for i := range limit + 1 {
				if _, refusal := a.linkAs(stranger(i), m.charter.Namespace, group); (refusal == refusedBusy) != (i == limit) {
					t.Fatalf("call %d to %q got %q", i, group, refusal)
				}
			}
		}
		zoo := a.serve("zoo")
		for _, full := range []*member{server, player} {
			full.Take()
			zoo.call(full)
		}
	})
}

func TestASeatGetsOneLinkInATick(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		server := a.serve("server")
		for range 2 {
			for _, want := range []string{"", refusedBusy} {
				if _, refusal := a.linkAs(stranger(0), m.charter.Namespace, "server"); refusal != want {
					t.Fatalf("the call got %q, want %q", refusal, want)
				}
			}
			server.Take()
		}
	})
}

func TestOnePeerHasOnlySoManyLinks(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		for i := range maxPeerLinks + 1 {
			world := fmt.Sprint("k", i)
			must(a.Open(world, "", nil, func() {}))
			if _, refusal := a.linkAs(stranger(0), world, ""); (refusal == refusedBusy) != (i == maxPeerLinks) {
				t.Fatalf("call %d got %q", i, refusal)
			}
		}
	})
}

func TestOnlySoManyCallsWaitForAnAnswer(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		waits := func(id peer.ID) bool {
			_, err := a.callAs(id).Write([]byte{1})
			return err == nil
		}
		for caller := range maxHandshakes / maxPeerHandshakes {
			for i := range maxPeerHandshakes + 1 {
				if waits(stranger(caller)) != (i < maxPeerHandshakes) {
					t.Fatalf("call %d of peer %d was misjudged", i, caller)
				}
			}
		}
		if !waits(stranger(-1)) || waits(stranger(-1)) {
			t.Error("a newcomer should have just one call waiting")
		}
		if time.Sleep(handshakeTime + time.Second); !waits(stranger(0)) {
			t.Error("calls that timed out still count")
		}
	})
}

func TestAFloodDoesNotSilenceTheOthers(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		server, player := a.serve("server"), a.play()
		player.call(server)
		flood := framing.Append(nil, make([]byte, ioChunk))
		for i := range 64 {
			l, _ := a.linkAs(stranger(i), m.charter.Namespace, "server")
			go func() {
				for err := error(nil); err == nil; {
					_, err = l.Write(flood)
				}
			}()
		}
		time.Sleep(time.Second)
		player.say(server, "one", "two")
		time.Sleep(time.Second)
		unread, heard := 0, 0
		for _, s := range server.Take() {
			if unread += len(s.Frame); s.Peer == player.self {
				heard++
			}
		}
		if heard != 2 || unread > maxPortUnread+64*ioChunk {
			t.Errorf("%d of 2 frames were heard among %d bytes", heard, unread)
		}
	})
}

func TestThePeerFurthestBehindIsCutWhenAllAreTooFar(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		server := a.serve("server")
		const peers = 40
		for i := range peers {
			a.linkAs(stranger(i), m.charter.Namespace, "server")
		}
		server.Take()
		frame, slowest := make([]byte, maxFrame), seat.Player(stranger(0).String())
		server.Send(slowest, frame)
		server.Send(slowest, frame)
		for i := 0; !server.Pending(); i++ {
			if server.Send(seat.Player(stranger(i%peers).String()), frame); i > maxPortBacklog/maxFrame {
				t.Fatal("nobody was cut")
			}
		}
		server.expect(presence.Down, slowest, "")
	})
}

func FuzzReadGreeting(f *testing.F) {
	f.Add(greeting{World: "k51", From: "server", Claim: []byte{1}, Session: 2, Serial: 3}.frame())
	f.Add(greeting{Refusal: refusedBusy}.frame())
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := readGreeting(bufio.NewReader(bytes.NewReader(data)))
		if err != nil {
			return
		}
		if len(g.Claim) == 0 {
			g.Claim = nil
		}
		if again, err := readGreeting(bufio.NewReader(bytes.NewReader(g.frame()))); err != nil || !reflect.DeepEqual(g, again) {
			t.Errorf("%+v came back as %+v, %v", g, again, err)
		}
	})
}

func TestTheGreetingsFormatStaysAndUnknownKeysAreSkipped(t *testing.T) {
	const body = "\x01\x61k\x02\x61a\x03\x61b\x04\x41\x09\x05\x07\x06\x08"
	want := greeting{World: "k", From: "a", To: "b", Claim: []byte{9}, Session: 7, Serial: 8}
	if got := string(want.frame()); got != "\x11\xa6"+body {
		t.Errorf("it is written as %q", got)
	}
	if got := must(readGreeting(bufio.NewReader(strings.NewReader("\x13\xa7" + body + "\x17\x00")))); !reflect.DeepEqual(got, want) {
		t.Errorf("it is read as %+v", got)
	}
}
