package mail

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/npl"
)

func openFrame(m *mesh, channel uint64) *frame {
	return &frame{Channel: channel, Source: &end{Group: "mock"}, Target: &end{Namespace: m.charter.Namespace, Group: "server"}}
}

func rawFrame(kind frameType, payload string) []byte {
	return append(binary.AppendUvarint([]byte{byte(kind)}, uint64(len(payload))), payload...)
}

func TestABadPeerLosesItsStreamAndNobodyElseAnything(t *testing.T) {
	m := newMesh(t)
	m.timing.stall = time.Second
	host, _, server, player := hostAndPlayer(m)
	letters := func(seq uint64, l npl.Letter) *frame {
		return &frame{Channel: 1, Seq: seq, Letters: toWire([]npl.Letter{l})}
	}
	write := func(data []byte) func(*rawLine) { return func(l *rawLine) { _, _ = l.Write(data) } }
	for name, misbehave := range map[string]func(*rawLine){
		"an unknown frame":   write(rawFrame(99, "")),
		"an oversized frame": write(binary.AppendUvarint([]byte{byte(frameLetters)}, maxFrame+1)),
		"an endless length":  write(append([]byte{byte(frameAck)}, bytes.Repeat([]byte{0xff}, 20)...)),
		"a truncated frame":  write(rawFrame(frameLetters, strings.Repeat("x", 100))[:50]),
		"deep nesting":       write(rawFrame(frameLetters, "\xa1\x18\x63"+strings.Repeat("\x81", 10_000)+"\x00")),
		"not CBOR":           write(rawFrame(frameOpen, "\xff\xff")),
		"no ends":            func(l *rawLine) { l.write(frameOpen, &frame{Channel: 2}) },
		"a made-up namespace": func(l *rawLine) {
			f := openFrame(m, 2)
			f.Source.Namespace = "\x1b[2J"
			l.write(frameOpen, f)
		},
		"a forged claim": func(l *rawLine) {
			f := openFrame(m, 2)
			f.Claim = host.claim(1)
			f.Claim[len(f.Claim)-1]++
			l.write(frameOpen, f)
		},
		"a gap in the sequence": func(l *rawLine) {
			l.write(frameLetters, letters(0, numbered(1)))
			l.write(frameLetters, letters(5, numbered(1)))
		},
		"an unknown letter": func(l *rawLine) { l.write(frameLetters, letters(0, npl.Letter{Kind: 9, To: "a", From: "b"})) },
		"a flood past its credit": func(l *rawLine) {
			for seq := range uint64(100) {
				l.write(frameLetters, letters(seq, npl.Letter{To: "a", From: "b", Body: make([]byte, window/10)}))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			line := m.bare().dialRaw(host)
			line.write(frameOpen, openFrame(m, 1))
			misbehave(line)
			if err := line.ending(); !errors.Is(err, network.ErrReset) {
				t.Errorf("the stream ended with %v, want a reset", err)
			}
			server.until("drain", func() bool { return true })
			server.letters = nil
			player.post(m.server(), 1, 3)
			server.take(3)
			expectNumbered(t, server.letters, 1, 3)
		})
	}
}

func TestAFloodOfChannelsIsSlowedAndEachIsAnswered(t *testing.T) {
	const beyond = opensPerSecond / 2
	m := newMesh(t)
	host, _, _, _ := hostAndPlayer(m)
	began, line := time.Now(), m.bare().dialRaw(host)
	for channel := range uint64(openBurst + beyond) {
		line.write(frameOpen, openFrame(m, channel))
		if _, answer, err := line.read(); err != nil || answer.Channel != channel {
			t.Fatalf("channel %d got %+v, %v", channel, answer, err)
		}
	}
	if took := time.Since(began); took < beyond*time.Second/opensPerSecond {
		t.Errorf("they were all read within %v", took)
	}
}

// answer has a mock peer accept each channel, and then do what the test says.
func (p *testPeer) answer(claim []byte, then func(l *rawLine, channel uint64)) {
	p.host.SetStreamHandler(Protocol, func(s network.Stream) {
		l := newRawLine(s)
		if _, open, err := l.read(); err == nil {
			l.write(frameAccept, &frame{Channel: open.Channel, Credit: 1 << 40, Claim: claim})
			then(l, open.Channel)
		}
	})
}

func TestPeersThatStopReadingHoldUpNobodyElse(t *testing.T) {
	m := newMesh(t)
	m.timing.stall, m.timing.hostPatience, m.timing.nodePatience = time.Second, 5*time.Second, 5*time.Second
	_, visitor, server, player := hostAndPlayer(m)
	sent := 0
	for range 3 {
		deaf := m.bare()
		deaf.answer(nil, func(*rawLine, uint64) {})
		for neuron := range 10 {
			large := npl.Letter{To: strings.Repeat("n", neuron+1), From: "a", Body: make([]byte, 1<<20)}
			for ; server.Send(deaf.player(), large); sent++ {
			}
		}
	}
	if sent<<20 > MaxBoxBytes {
		t.Errorf("the box holds %d MiB", sent)
	}
	server.post(visitor.player(), 1, 3)
	player.take(3)
	server.until("bounces", func() bool { return len(server.bounces) == sent })
}

func TestNoMailGoesToAHostThatDoesNotProveItself(t *testing.T) {
	m := newMesh(t)
	visitor, host := m.add(), m.bare()
	m.appoint(host)
	next := make(chan frameType, 1)
	host.answer(nil, func(l *rawLine, _ uint64) {
		kind, _, _ := l.read()
		next <- kind
	})
	visitor.play().post(m.server(), 1, 1)
	if kind := <-next; kind != frameClose {
		t.Errorf("the sender went on with a frame of type %d", kind)
	}
}

func TestAnAcknowledgementOfWhatWasNotSentEndsTheStream(t *testing.T) {
	m := newMesh(t)
	_, _, server, _ := hostAndPlayer(m)
	liar, ended := m.bare(), make(chan error, 1)
	liar.answer(nil, func(l *rawLine, channel uint64) {
		liar.host.RemoveStreamHandler(Protocol)
		l.write(frameAck, &frame{Channel: channel, Seq: 1000})
		ended <- l.ending()
	})
	server.post(liar.player(), 1, 1)
	if err := <-ended; !errors.Is(err, network.ErrReset) {
		t.Errorf("the stream ended with %v, want a reset", err)
	}
}

func TestAHostThatKnowsItIsSupersededRefuses(t *testing.T) {
	m := newMesh(t)
	host, _, _, _ := hostAndPlayer(m)
	m.appoint(m.add())
	line := m.bare().dialRaw(host)
	line.write(frameOpen, openFrame(m, 1))
	if kind, f, err := line.read(); err != nil || kind != frameRefuse || f.Reason != refusedSuperseded {
		t.Errorf("got frame %d, %+v, %v", kind, f, err)
	}
}

// stableFrames are version 1 of the protocol, byte for byte.
var stableFrames = []struct {
	kind  frameType
	frame frame
	hex   string
}{
	{frameOpen, frame{Channel: 1, Source: &end{Group: "a"}, Target: &end{Group: "b", Epoch: 3}},
		"01" + "0f" + "a3" + "0101" + "068360616100" + "078360616203"},
	{frameLetters, frame{Channel: 1, Seq: 2, Letters: toWire([]npl.Letter{{To: "t", From: "f", Ask: 4, Body: []byte{0xa0}}, {Kind: npl.Reply, To: "t", From: "f", Body: []byte{}}})},
		"02" + "16" + "a3" + "0101" + "0202" + "0382" + "8500617461660441a0" + "850160600040"},
	{frameClose, frame{Channel: 1}, "03" + "03" + "a10101"},
	{frameAccept, frame{Channel: 1, Seq: 2, Credit: 5, Known: true, Claim: []byte{6}, Memory: 7}, "04" + "0e" + "a6" + "0101" + "0202" + "0405" + "05f5" + "084106" + "0a07"},
	{frameAck, frame{Channel: 1, Seq: 2, Credit: 5}, "05" + "07" + "a3" + "0101" + "0202" + "0405"},
	{frameRefuse, frame{Channel: 1, Reason: refusedBusy}, "06" + "09" + "a2" + "0101" + "096462757379"},
}

func TestTheFramesAreStable(t *testing.T) {
	for _, c := range stableFrames {
		if got := hex.EncodeToString(appendFrame(nil, c.kind, &c.frame)); got != c.hex {
			t.Errorf("frame %d is %s, want %s", c.kind, got, c.hex)
		}
	}
}

func FuzzFrame(f *testing.F) {
	for _, c := range stableFrames {
		f.Add(must(hex.DecodeString(c.hex)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r := bufio.NewReader(bytes.NewReader(data))
		kind, size, err := readHeader(r)
		if err != nil {
			return
		}
		parsed, letters, err := parseFrame(kind, must(io.ReadAll(io.LimitReader(r, int64(size)))))
		if err != nil {
			return
		}
		if kind == frameOpen && (parsed.Source == nil || parsed.Target == nil) {
			t.Fatal("an open without its ends")
		}
		for _, l := range letters {
			if l.To == "" || l.From == "" || l.Kind > npl.Refusal {
				t.Fatalf("a bad letter: %+v", l)
			}
		}
	})
}
