package commons

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/presence/seat"
)

func TestKeysArriveInOrderAndLateJoinersGetTheLatest(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	for _, pair := range [][2]string{{"score/red", "1"}, {"gone", "x"}, {"score/blue", "1"}, {"score/red", "2"}, {"score/red", "2"}, {"gone", ""}} {
		host.set(pair[0], pair[1])
	}
	m.run(2 * tick)
	ps[0].saw("score/red=1", "gone=x", "score/blue=1", "score/red=2", "gone=")
	if host.messages != 1 {
		t.Errorf("they took %d messages", host.messages)
	}
	bob := m.join("bob", host)
	m.run(time.Second)
	bob.saw("+bob", "+ann", "score/blue=1", "score/red=2")
	if top, under := bob.List(""), bob.List("score"); !slices.Equal(top, []string{"score"}) || !slices.Equal(under, []string{"blue", "red"}) {
		t.Errorf("the tree has %q, and then %q", top, under)
	}
}

func TestASlowPeerGetsOnlyTheLatestValues(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	slow := host.pipes[ps[1].seat()]
	host.set("old", "x")
	m.run(time.Second).forget()
	slow.backlog = 2 * slowBacklog
	host.set("old", "")
	for i := range 100 {
		host.set("n", fmt.Sprint(i))
		m.run(tick)
	}
	slow.backlog = 0
	m.run(time.Second)
	if ps[1].saw("old=", "n=99"); len(ps[0].log) != 101 {
		t.Errorf("the quick one saw %d changes", len(ps[0].log))
	}
}

func TestAStalledPeerCannotMakeTheWardenHoard(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	host.set("old", "x")
	m.run(time.Second).forget()
	slow := host.pipes[ps[0].seat()]
	slow.backlog = 2 * slowBacklog
	host.set("old", "")
	for i := range 40_000 {
		path := fmt.Sprintf("%0200d", i)
		host.set(path, "x")
		if host.set(path, ""); i%1000 == 0 {
			m.run(tick)
		}
	}
	if kept := len(host.ward.journal.records); kept > 20_000 {
		t.Errorf("it keeps %d records", kept)
	}
	slow.backlog = 0
	m.run(time.Second)
	ps[0].saw("old=")
}

func TestHostsWriteByDefaultAndOpenSubtrees(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	for path, who := range map[string]string{"wall": AllPlayers, "wall/title": HostsOnly, "desk": "ann", "votes": EachPlayer, "was": AllPlayers} {
		m.ok(host.Allow(path, who))
	}
	m.ok(host.Allow("was", ""))
	m.run(time.Second)
	m.fails(ps[0].Allow("", AllPlayers), "only a hosted group")
	for path, want := range map[string]string{
		"score": "", "wall": "ann bob", "wall/a/b": "ann bob", "walls": "", "wall/title/x": "", "desk/x": "ann",
		"votes": "", "votes/ann": "ann", "votes/bob/x": "bob", "votes/anna": "", "was": "",
	} {
		var writers []string
		for _, p := range ps {
			if p.Set(path, []byte("x")) == nil {
				writers = append(writers, p.seat().Node)
			}
		}
		if m.run(3 * tick); strings.Join(writers, " ") != want || (host.Get(path) != nil) != (want != "") {
			t.Errorf("%s: %q may write it, and the warden has %q", path, writers, host.Get(path))
		}
	}
}

func TestWithNoHostedGroupEveryPlayerWrites(t *testing.T) {
	m := newMesh(t)
	m.warden = seat.Steward
	steward := m.add(seat.ID{Node: "H", Group: seat.Steward}, "", nil)
	ann, bob := m.join("ann", steward), m.join("bob", steward)
	m.run(time.Second)
	ann.set("door", "open")
	m.run(time.Second).warden = ""
	alone := m.join("cyd")
	if alone.set("door", "shut"); string(bob.Get("door")) != "open" || string(alone.Get("door")) != "shut" {
		t.Errorf("got %q and %q", bob.Get("door"), alone.Get("door"))
	}
}

func TestAWriterReadsItsOwnWriteUntilItIsRefused(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.ok(host.Allow("a", AllPlayers))
	m.run(time.Second)
	m.ok(host.Allow("a", ""))
	host.set("a", "host's")
	ps[0].set("a", "ann's")
	ps[0].saw("a=ann's")
	m.run(time.Second)
	ps[0].saw("a=host's", `refused: this player may not write "a": a hosted group can open it with ParaWorld.Allow`)
	ps[1].saw("a=host's")
}

func TestTheWardenEnforcesWhatAPlayerIgnores(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.ok(host.Allow("open", AllPlayers))
	x := []byte("x")
	requests := []change{
		{Kind: keyKind, Name: "score", Value: x, By: "H", Hosted: true}, {Kind: grantKind, Value: []byte(AllPlayers)},
		{Kind: memberKind, Name: "bob"}, {Kind: banKind, Name: "bob", Value: x}, {Kind: muteKind, Name: "bob", Value: x}, {Kind: 99},
		{Kind: keyKind, Name: "open//x", Value: x}, {Kind: keyKind, Name: "open/big", Value: make([]byte, MaxValue+1)},
		{Kind: keyKind, Name: "open/x", Value: x, By: "bob"},
	}
	for i := range requests {
		requests[i].Serial = uint64(i + 1)
	}
	m.ok(ps[0].forge(host, message{Requests: requests}))
	m.ok(ps[0].forge(ps[1], message{Welcome: &welcome{}, Changes: requests[:1], Refusal: "go"}))
	m.run(time.Second)
	if ps[1].saw("open/x=x"); ps[1].Keys("")[0].By != "ann" || len(host.rules) != 1 {
		t.Errorf("the keys are %v, and the rules %v", ps[1].Keys(""), host.rules)
	}
}

func TestWritesWaitForTheWardenAndAreMadeOnce(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	ann := ps[0]
	m.ok(host.Allow("", AllPlayers))
	m.run(time.Second).delay = 4 * tick
	ann.set("a", "1")
	m.run(5*tick).cut(ann, host) // the warden has it, but ann has not heard so
	host.set("a", "2")
	ann.set("b", "1")
	ann.set("b", "2")
	m.run(time.Second).link(ann, host)
	m.run(time.Second)
	host.saw("a=1", "a=2", "b=2")
	ann.saw("a=1", "b=1", "b=2", "a=2")
}

func TestOnePlayerCannotFillTheTree(t *testing.T) {
	m, host, _ := hosted(t)
	m.ok(host.Allow("", AllPlayers))
	value := make([]byte, MaxValue)
	for i := range 20 {
		p := m.join(fmt.Sprint("p", i), host)
		m.run(3 * tick)
		var err error
		for n := 0; err == nil; n++ {
			err = p.Set(fmt.Sprint(i, "/", n), value)
		}
		if m.run(3 * tick); i == 0 {
			m.fails(err, "this player's keys may take 128 KiB")
		} else if i == 19 {
			m.fails(err, "all players' keys")
		}
	}
	var err error
	for n := 0; err == nil; n++ {
		err = host.Set(fmt.Sprint("host/", n), value)
	}
	m.fails(err, "the world's keys")
	late := m.join("late", host)
	if m.run(4 * tick); len(late.List("host")) < 127 || !reflect.DeepEqual(late.Keys(""), host.Keys("")) {
		t.Errorf("the host had room for %d", len(late.List("host")))
	}
}

func TestAPlayersWritesArePacedAndNoneStarves(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	m.ok(host.Allow("", AllPlayers))
	m.run(time.Second).forget()
	for i := range 400 {
		for _, path := range []string{"a", "b", "c"} {
			ps[0].set(path, fmt.Sprintf("%04d%2000s", i, ""))
		}
		m.run(tick)
	}
	if got := string(host.Get("c")[:4]); got < "0370" || ps[0].bytes > 220<<10 {
		t.Errorf("after 10 s the warden has %s, for %d bytes", got, ps[0].bytes)
	}
	if m.run(time.Second); !bytes.Equal(host.Get("c"), ps[0].Get("c")) || ps[0].Busy() {
		t.Error("the last write never arrived")
	}
}

func TestTheWardenRefusesAFloodOfWrites(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	m.ok(host.Allow("", AllPlayers))
	for i := range 200 {
		m.ok(ps[0].forge(host, message{Requests: []change{{Kind: keyKind, Name: "a", Value: fmt.Appendf(nil, "%-16000d", i), Serial: uint64(i + 1)}}}))
	}
	if m.run(time.Second); len(host.log) > 41 || ps[0].log[len(ps[0].log)-1] != "refused: this player writes too fast" {
		t.Errorf("it took %d", len(host.log))
	}
}

func TestWritesForAnAbsentWardenAreBounded(t *testing.T) {
	m := newMesh(t)
	ann := m.join("ann")
	for i := range 50_000 {
		ann.set("same", fmt.Sprint(i))
	}
	var err error
	for i := 0; err == nil && i < 50_000; i++ {
		err = ann.Set(fmt.Sprint(i), nil)
	}
	m.fails(err, "too many writes are waiting")
}

func TestBadPathsAreRefused(t *testing.T) {
	m, host, _ := hosted(t)
	for path, why := range map[string]string{
		"": "is empty", "a//b": "empty part", "/a": "empty part", "a\n": "not plain", "\xff": "not plain",
		strings.Repeat("a/", maxDepth) + "a": "too many parts", strings.Repeat("a", MaxPath+1): "the limit is 256",
	} {
		m.fails(host.Set(path, []byte("x")), why)
	}
}

// Members write, links break and stall, and the warden restarts from an old save.
func TestAllCopiesConverge(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		m, host, ps := hosted(t, "ann", "bob", "cyd")
		m.delay = time.Duration(r.IntN(5)) * tick
		followers := append(slices.Clip(ps), m.add(secondSeat, "", nil))
		var stored records
		for step := range 200 {
			p, path := followers[r.IntN(4)], []string{"a", "a/x", "b", "b/x/y", "c"}[r.IntN(5)]
			value := [][]byte{nil, []byte("same"), fmt.Append(nil, step)}[r.IntN(3)]
			switch linked, choice := p.pipes[wardenSeat] != nil, r.IntN(40); {
			case choice < 16:
				_ = p.Set(path, value) // it may not be allowed
			case choice < 20:
				m.ok(host.Set(path, value))
			case choice < 24:
				m.ok([]*peer{host, followers[3]}[r.IntN(2)].Allow(Parent(path), []string{"", AllPlayers, AllPlayers, "ann"}[r.IntN(4)]))
			case choice < 26:
				p.Enter(r.IntN(2) == 0)
			case !linked:
				m.link(p, host)
			case choice < 30:
				m.cut(p, host)
			case choice < 36:
				host.pipes[p.seat()].backlog = r.IntN(2) * 2 * slowBacklog
			case choice < 39:
				stored = host.save()
			default:
				m.kill(host)
				host = m.add(wardenSeat, "", stored)
			}
			m.run(time.Duration(r.IntN(4)) * tick)
		}
		for _, p := range followers {
			if p.pipes[wardenSeat] == nil {
				m.link(p, host)
			}
			host.pipes[p.seat()].backlog = 0
		}
		m.run(10 * time.Second)
		for _, p := range followers {
			if got, want := p.summary(), host.summary(); got != want || p.Busy() || len(p.follow.shadows) > 0 {
				t.Fatalf("seed %d: %v has\n%s\nand the warden\n%s", seed, p.seat(), got, want)
			}
		}
	}
}

func (p *peer) summary() string {
	players := p.Players()
	slices.SortFunc(players, func(a, b Player) int { return strings.Compare(a.Node, b.Node) })
	return fmt.Sprint(p.Keys(""), p.tree.weight, p.tree.shares, p.rules, players)
}

func BenchmarkAWriteToAThousandPlayers(b *testing.B) {
	host, _ := New(Config{Self: wardenSeat, Warden: wardenSeat.Group})
	for i := range 1000 {
		p := seat.Player(fmt.Sprint(i))
		host.Link(0, p)
		_ = host.Receive(0, p, encode(&message{Hello: &hello{}, Stance: playingIn}))
	}
	drop := func(seat.ID, []byte) {}
	for host.Events(); host.Busy(); {
		host.Flush(0, drop)
	}
	for i := 0; b.Loop(); i++ {
		_ = host.Set("score/red", fmt.Append(nil, i))
		host.Flush(0, drop)
		host.Events()
	}
}
