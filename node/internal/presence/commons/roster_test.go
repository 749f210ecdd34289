package commons

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/presence/seat"
)

func TestOnlookersAreAdmittedButAreNotPlayers(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	bob := m.add(seat.Player("bob"), "bob", nil)
	if m.link(bob, host); bob.Welcomed() || host.Admits("bob") {
		t.Error("bob is in before a word was said")
	}
	m.run(time.Second)
	if !bob.Welcomed() || !ps[0].Admits("bob") || len(host.Players()) != 1 || host.Nick("bob") != "bob" {
		t.Errorf("the players are %v", host.Players())
	}
	bob.Enter(true)
	m.run(time.Second)
	bob.Enter(false)
	m.run(time.Second)
	host.saw("+bob", "-bob")
	ps[0].saw("+bob", "-bob")
	bob.saw("+ann", "+bob", "-bob")
}

func TestAPlayerSeesItselfWithNoWarden(t *testing.T) {
	for _, warden := range []string{"", "a"} {
		m := newMesh(t)
		m.warden = warden
		ann := m.join("ann")
		if ann.saw("+ann"); len(ann.Players()) != 1 || ann.Welcomed() != (warden == "") {
			t.Errorf("with the warden %q the players are %v", warden, ann.Players())
		}
	}
}

func TestAGoodbyeIsHeardAtOnce(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.quit(ps[1])
	m.run(tick)
	host.saw("-bob")
	ps[0].saw("-bob")
}

func TestALostOrSilentPlayerLeavesWithinTenSeconds(t *testing.T) {
	for _, silent := range []bool{false, true} {
		for phase := time.Duration(0); phase < pingInterval; phase += 10 * tick {
			m, host, ps := hosted(t, "ann", "bob")
			m.delay = 4 * tick
			if m.run(phase); silent {
				ps[1].frozen = true
			} else {
				m.kill(ps[1])
			}
			m.run(5 * time.Second)
			host.saw()
			m.run(4500 * time.Millisecond)
			host.saw("-bob")
			ps[0].saw("-bob")
		}
	}
}

func TestAPlayerWhoIsSoonBackNeverLeft(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.cut(ps[1], host)
	m.cut(ps[1], ps[0])
	m.run(4*time.Second).link(ps[1], host)
	m.run(time.Minute)
	for _, p := range m.peers {
		p.saw()
	}
}

func TestAPlayerWhoRestartsLeavesAndJoins(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	host.pipes[ps[0].seat()].backlog = 2 * slowBacklog
	m.kill(ps[1])
	m.join("bob", host)
	m.run(time.Second)
	host.saw("-bob", "+bob")
	host.pipes[ps[0].seat()].backlog = 0
	m.run(time.Minute)
	ps[0].saw("-bob", "+bob")
}

func TestPlayersCarryOnFromOneWardenToTheNext(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob", "cyd", "dee", "eve")
	ann, bob, cyd := ps[0], ps[1], ps[2]
	m.cut(ann, ps[4])
	m.run(20 * time.Second).kill(host)
	m.kill(ps[3])
	m.cut(ann, cyd)
	if m.run(time.Second); !slices.Equal(ann.Wanted(), []seat.ID{cyd.seat(), ps[3].seat()}) {
		t.Errorf("ann wants %v", ann.Wanted())
	}
	m.link(ann, cyd)
	m.run(8 * time.Second)
	ann.saw("-dee")
	m.kill(ps[4])
	next := m.run(time.Minute).add(seat.ID{Node: "H2", Group: "a"}, "", nil)
	ann.saw() // it had no link with eve to go by
	for _, p := range []*peer{ann, cyd, bob} {
		m.link(p, next)
		m.run(3 * time.Second)
	}
	m.run(time.Minute)
	ann.saw("-eve")
	bob.saw("-dee", "-eve")
	next.saw("+ann", "+cyd", "+bob")
}

func TestAGoodbyeIsHeardWithNoWarden(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.kill(host)
	m.quit(ps[1])
	ps[0].saw("-bob")
}

func TestASilentWardenIsCut(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	host.frozen = true
	if m.run(7 * time.Second); len(ps[0].pipes) != 1 || len(ps[0].Players()) != 2 {
		t.Errorf("ann has %d links and knows %v", len(ps[0].pipes), ps[0].Players())
	}
}

func TestIdleChatterIsTiny(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	host.Date(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	m.run(time.Minute)
	if ann := ps[0]; ann.messages != 30 || ann.bytes != 3*30 || host.bytes > 2*30*20 || ann.Busy() || host.Busy() {
		t.Errorf("in a minute ann sent %d messages of %d bytes, and the host %d bytes", ann.messages, ann.bytes, host.bytes)
	}
}

func TestInLockstepNothingIsSentOrTimesOutAsTheClockLeaps(t *testing.T) {
	m := newMesh(t)
	m.lockstep = true
	host := m.add(wardenSeat, "", nil)
	ann := m.join("ann", host)
	m.run(3 * tick).forget()
	m.now += 100 * time.Hour
	if m.run(time.Minute); host.bytes+ann.bytes > 0 || host.Busy() || ann.Busy() || len(host.Players()) != 1 || ann.Time(m.now) != m.now {
		t.Errorf("%d bytes were sent, and the players are %v", host.bytes+ann.bytes, host.Players())
	}
}

func TestAFullWorldSaysSo(t *testing.T) {
	m, host, _ := hosted(t)
	// Slow links spare the test a roster for each.
	for i := range MaxPlayers {
		p := m.add(seat.Player(fmt.Sprintf("12D3KooW%044d", i)), "", nil)
		m.link(p, host)
		p.frozen, host.pipes[p.seat()].backlog = true, 2*slowBacklog
		m.ok(p.forge(host, message{Hello: &hello{}, Stance: playingIn}))
	}
	late := m.add(seat.Player("late"), "late", nil)
	m.link(late, host)
	if m.run(4 * tick); len(late.Players()) != MaxPlayers || host.bytes > 200<<10 {
		t.Errorf("a roster of %d took %d bytes", len(late.Players()), host.bytes)
	}
	t.Logf("a roster of %d takes %d bytes in %d messages", MaxPlayers, host.bytes, host.messages)
	late.Enter(true)
	if m.run(4 * tick); !strings.Contains(late.Refusal(), "is full") || len(host.Players()) != MaxPlayers {
		t.Errorf("the refusal is %q", late.Refusal())
	}
}

func TestGoingInAndOutIsPaced(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	for i := range 201 {
		ps[0].Enter(i%2 == 1)
		m.run(tick)
	}
	if m.run(2 * time.Second); len(host.log) > 18 || len(host.Players()) != 0 {
		t.Errorf("the host saw %q", host.log)
	}
}

func TestAKickedPlayerIsToldAndStaysOut(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	m.fails(ps[0].Kick("bob", ""), "only a hosted group")
	m.ok(ps[0].forge(host, message{Requests: []change{{Kind: kickKind, Name: "bob", Value: []byte("x"), Serial: 1}}}))
	m.ok(host.Kick("bob", "be\nnice"))
	m.run(time.Second)
	ps[1].saw("-ann")
	if host.saw("-bob"); ps[0].Admits("bob") || host.Admits("bob") || ps[1].Refusal() != "kicked from the world: be nice" {
		t.Error("bob is still admitted")
	}
	m.fails(ps[1].Speak(Say, "", "hi"), "be nice")
	m.kill(ps[1])
	again := m.join("bob", host)
	if m.run(kickTime); again.Refusal() != "kicked from the world: be nice" {
		t.Errorf("at once, the refusal is %q", again.Refusal())
	}
	m.link(again, host)
	m.run(time.Second).kill(again)
	host.saw()
	m.join("bob", host)
	m.run(time.Second)
	host.saw("+bob")
}

func TestABanLastsUntilItIsLifted(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	second := m.add(secondSeat, "", nil)
	m.link(second, host)
	m.ok(second.Ban("bob", "cheating"))
	if m.run(time.Second); !host.Banned("bob") || !second.Banned("bob") || ps[0].Banned("bob") || ps[0].Admits("bob") {
		t.Error("the ban is not known to hosts alone")
	}
	m.kill(ps[1])
	m.kill(host)
	host = m.run(time.Hour/10).add(wardenSeat, "", host.save())
	bob := m.join("bob", host)
	if m.run(time.Second); bob.Refusal() != "banned from the world: cheating" || !bob.Welcomed() {
		t.Errorf("the refusal is %q", bob.Refusal())
	}
	m.kill(bob)
	m.ok(host.Unban("bob"))
	m.join("bob", host)
	m.run(time.Second)
	host.saw("+bob")
}

func TestAPlayerWhoKeepsLinkingIsPutOff(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	knock := func() error {
		m.link(ps[0], host)
		return ps[0].forge(host, message{Hello: &hello{Again: true}})
	}
	var err error
	for i := 0; i < 20 && err == nil; i++ {
		err = knock()
	}
	m.fails(err, "keeps linking")
	m.cut(ps[0], host)
	m.run(3 * time.Second).ok(knock())
}
