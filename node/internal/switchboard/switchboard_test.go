package switchboard

import (
	"strings"
	"testing"
	"time"

	"paranode/node/internal/framing"
	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

func TestFramesArriveWholeAndInOrderBeforeAHangup(t *testing.T) {
	m := &mesh{t: t} // TCP
	a, b := m.add(), m.add()
	server := a.serve("server")
	frames := []string{"x", "", strings.Repeat("y", maxFrame), "z"}
	for _, player := range []*member{a.play(), b.play()} {
		for range 50 {
			server.Dial(player.self)
			player.call(server)
			player.say(server, frames[:3]...)
			player.Send(server.self, []byte(frames[3]))
			player.Hangup(server.self)
			player.expect(presence.Down, server.self, "")
			for _, frame := range frames {
				server.expect(presence.Frame, player.self, frame)
			}
			server.expect(presence.Down, player.self, "")
		}
	}
}

func TestAFrameWaitsForFlushCostsItsLengthAndIsStamped(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		server, player := m.add().serve("server"), m.add().play()
		player.call(server)
		player.Send(server.self, []byte("hello"))
		if server.quiet(); player.Backlog(server.self) != 6 {
			t.Errorf("5 bytes are a backlog of %d", player.Backlog(server.self))
		}
		sent := time.Now()
		player.Flush()
		time.Sleep(time.Second)
		if took := server.expect(presence.Frame, player.self, "hello").Arrived.Sub(sent); took != oneWay || player.Backlog(server.self) != 0 {
			t.Errorf("it took %v and left a backlog of %d", took, player.Backlog(server.self))
		}
	})
}

func TestCallsThatCrossMakeOneLinkAndLoseNothing(t *testing.T) {
	for _, connected := range []bool{false, true} {
		for lead := -6 * oneWay; lead <= 6*oneWay; lead += oneWay * 3 / 4 {
			simulate(t, func(t *testing.T, m *mesh) {
				a, b := m.add(), m.add()
				if connected {
					drop(a.raw(b))
				}
				first, second := a.serve("server"), b.play()
				if lead < 0 {
					first, second = second, first
				}
				first.Dial(second.self)
				time.Sleep(lead.Abs())
				second.Dial(first.self)
				first.expect(presence.Up, second.self, "")
				first.say(second, "one")
				second.expect(presence.Up, first.self, "")
				second.say(first, "two")
				first.expect(presence.Frame, second.self, "two")
				second.expect(presence.Frame, first.self, "one")
				first.quiet()
				second.quiet()
			})
		}
	}
}

func TestANewCallReplacesTheLinkAndAnOvertakenOneDoesNot(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		server := a.serve("server")
		old, _ := b.greet(a, greeting{To: "server", Session: 1, Serial: 5})
		server.expect(presence.Up, b.player(), "")
		if _, answer := b.greet(a, greeting{To: "server", Session: 1, Serial: 4}); answer.Refusal != refusedCrossed {
			t.Fatalf("an overtaken call got %+v", answer)
		}
		server.quiet()

		fresh, _ := b.greet(a, greeting{To: "server", Session: 2, Serial: 1})
		server.Send(b.player(), []byte("for the old link"))
		server.expect(presence.Down, b.player(), "")
		server.expect(presence.Up, b.player(), "")
		server.Send(b.player(), []byte("for the new link"))
		server.Flush()
		if frame := must(framing.Read(fresh.in, maxFrame)); string(frame) != "for the new link" {
			t.Errorf("the new link carried %q", frame)
		}
		if frame, err := framing.Read(old.in, maxFrame); err == nil {
			t.Errorf("the old link carried %q", frame)
		}
	})
}

func TestAHostedSeatNeedsItsOwnBelievedClaim(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b, c := m.add(), m.add(), m.add()
		player := c.play()
		elsewhere := must(hosting.Issue(newKey(), 1, a.host.ID(), []npl.HostedGroup{{Name: "server"}}))
		c.cfg.Hosts.Learn(elsewhere)
		for name, bad := range map[string]struct {
			node  *testNode
			claim []byte
		}{
			"garbage":         {a, []byte("claim")},
			"another group's": {a, a.claim("zoo")},
			"another world's": {a, must(hosting.SignClaim(a.key, elsewhere, "server", 1))},
			"another node's":  {b, a.claim("server")},
			"not allowed":     {b, b.claim("server")},
		} {
			if _, answer := bad.node.greet(c, greeting{From: "server", Claim: bad.claim}); answer.Refusal != refusedUnproven {
				t.Errorf("%s: the call got %+v", name, answer)
			}
			pretender := bad.node.open("server", bad.claim)
			player.Dial(pretender.self)
			player.expect(presence.Down, pretender.self, "")
			pretender.Close()
		}
		a.serve("server").call(player)
	})
}

func TestAGroupWithNoClaimIsReachedOnlyFromItsNode(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		server, stranger := a.open("server", nil), b.play()
		if _, answer := b.greet(a, greeting{To: "server"}); answer.Refusal != refusedAbsent {
			t.Errorf("the call got %+v", answer)
		}
		server.Dial(stranger.self)
		server.expect(presence.Down, stranger.self, "")
		a.play().call(server)
		must(a.Open("bafyrelease", "", nil, func() {}))
		if _, answer := b.greet(a, greeting{World: "bafyrelease"}); answer.Refusal != refusedAbsent {
			t.Errorf("the call to a release's player got %+v", answer)
		}
	})
}

func TestADialThatFailsEndsInOneDown(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		player, idle, gone := m.add().play(), m.add(), m.add()
		if err := gone.host.Close(); err != nil {
			t.Fatal(err)
		}
		for _, to := range []seat.ID{idle.player(), gone.player(), player.self, {Node: "nobody"}, {Node: player.self.Node, Group: "zoo"}} {
			player.Dial(to)
			player.expect(presence.Down, to, "")
			player.quiet()
		}
	})
}

func TestAGoodbyeGetsOutBeforeTheNodeCloses(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		server, b := m.add().serve("server"), m.add()
		player := b.play()
		player.call(server)
		goodbye := strings.Repeat("bye", 50_000) // several round trips' worth
		player.Send(server.self, []byte(goodbye))
		player.Close()
		b.Close()
		_ = b.host.Close()
		server.expect(presence.Frame, player.self, goodbye)
		server.expect(presence.Down, player.self, "")
		if _, err := b.Open(m.charter.Namespace, "", nil, func() {}); err == nil {
			t.Error("a closed board gave a port")
		}
	})
}

func TestClosingWaitsOnlyAMomentForAPeerThatDoesNotRead(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		a.serve("server")
		b.greet(a, greeting{To: "server"})
		start := time.Now()
		if a.Close(); time.Since(start) != closeTime {
			t.Errorf("closing took %v", time.Since(start))
		}
	})
}

func TestASeatIsTakenUntilItsPortCloses(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a := m.add()
		player := a.play()
		if _, err := a.Open(m.charter.Namespace, "", nil, func() {}); err == nil {
			t.Error("two ports have one seat")
		}
		player.Close()
		again := a.play()
		player.Close()
		a.serve("server").call(again)
	})
}

func TestOnlyLinksToOtherNodesShareTheUploadAndProtectThem(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		server, zoo, near, far := a.serve("server"), a.serve("zoo"), a.play(), b.play()
		check := func(upload int64, protected bool) {
			t.Helper()
			time.Sleep(time.Second)
			if got := a.host.ConnManager().IsProtected(b.host.ID(), ""); server.Upload() != upload || got != protected {
				t.Errorf("the upload is %d and protection %v, want %d and %v", server.Upload(), got, upload, protected)
			}
		}
		near.call(server)
		check(1200, false)
		far.call(server)
		check(1200, true)
		far.call(zoo)
		check(600, true)
		zoo.Close()
		check(1200, true)
		far.Close()
		check(1200, false)
	})
}

func TestASettledMemberIsWokenOnlyByUpAndDown(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		server, player := m.add().serve("server"), m.add().play()
		server.Settle()
		player.call(server)
		player.say(server, "x")
		if time.Sleep(time.Second); len(server.woken) > 0 || !server.Pending() {
			t.Error("the frame woke the member, or did not come")
		}
		player.Close()
		server.expect(presence.Frame, player.self, "x")
	})
}
