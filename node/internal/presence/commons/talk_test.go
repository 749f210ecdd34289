package commons

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
)

// room has ann, with bob beside her, cyd across the room and dee far away.
func room(t *testing.T) (m *mesh, host, ann, bob, cyd, dee *peer) {
	m, host, ps := hosted(t, "ann", "bob", "cyd", "dee")
	m.places = map[string]mgl64.Vec3{"bob": {2}, "cyd": {0, 0, 19}, "dee": {25}}
	return m, host, ps[0], ps[1], ps[2], ps[3]
}

func TestEachMannerHasItsReach(t *testing.T) {
	m, host, ann, bob, cyd, dee := room(t)
	second, onlooker := m.add(secondSeat, "", nil), m.add(seat.Player("eve"), "eve", nil)
	for _, pair := range [][2]*peer{{second, host}, {second, ann}, {onlooker, host}, {onlooker, ann}} {
		m.link(pair[0], pair[1])
	}
	m.run(time.Second).forget()
	m.fails(ann.Speak(Whisper, "cyd", "psst"), "cyd is too far away")
	m.fails(ann.Speak(Tell, "eve", "psst"), "no player")
	m.fails(ann.Speak(Announce, "", "obey"), "only a hosted group")
	m.fails(ann.Speak(Say, "", " \n"), "nothing to say")
	for manner, to := range []string{Say: "", Emote: "", Whisper: "bob", Shout: "", Tell: "dee"} {
		if manner > 0 {
			m.ok(ann.Speak(Manner(manner), to, "x"))
			m.run(time.Second)
		}
	}
	m.run(time.Minute)
	ann.saw("ann says x", "ann emotes x", "ann whispers x", "ann shouts x", "ann tells x")
	bob.saw("ann says x", "ann emotes x", "ann whispers x", "ann shouts x")
	dee.saw("ann shouts x", "ann tells x")
	for _, p := range []*peer{cyd, host, second} {
		p.saw("ann says x", "ann emotes x", "ann shouts x")
	}
	onlooker.saw()
}

func TestTalkStaysInNeighbouringLocalesButPassesWalls(t *testing.T) {
	m, _, ann, bob, cyd, dee := room(t)
	m.adjoin = func(a, b mgl64.Vec3) bool { return a[2] == b[2] }
	ann.blind, bob.blind, dee.blind = true, true, true
	m.ok(ann.Speak(Say, "", "x"))
	m.run(time.Second)
	bob.saw("ann says x")
	cyd.saw()
	dee.saw()
}

func TestHearersEnforceReachAndVoice(t *testing.T) {
	m, host, ann, bob, cyd, dee := room(t)
	bob.blind = true
	m.ok(ann.forge(dee, message{Lines: []line{{Manner: Say, Text: "x", At: &mgl64.Vec3{25}}}}))
	m.ok(ann.forge(cyd, message{Lines: []line{{Manner: Whisper, Text: "x", ID: 1}, {Manner: Announce, Text: "x"}, {Manner: Shout, Text: "x", Node: "dee"}, {Manner: 77, Text: "x"}}}))
	m.ok(ann.forge(bob, message{Lines: []line{{Manner: Say, Text: "x", At: &mgl64.Vec3{math.NaN()}}, {Manner: Say, Text: "x"}}}))
	m.ok(ann.forge(host, message{Lines: []line{{Manner: Tell, Text: "x", ID: 1}, {Manner: Announce, Text: "x"}}}))
	m.ok(host.forge(ann, message{Lines: []line{{Manner: Tell, Text: "x", Node: "bob", ID: 1}}}))
	m.run(time.Second)
	for _, p := range m.peers {
		p.saw()
	}
}

func TestTextIsOnePlainLineAtBothEnds(t *testing.T) {
	m, _, ann, bob, _, _ := room(t)
	const dirty, clean = " a\r\nb\x1b[2J\u202ec\xff\u2028<b>👩\u200d🚀\u009b", "a  b[2Jc\ufffd <b>👩\u200d🚀"
	m.ok(ann.Speak(Say, "", dirty))
	m.fails(ann.Speak(Say, "", strings.Repeat("x", MaxText+1)), "the limit is 512")
	m.ok(ann.forge(bob, message{Lines: []line{{Manner: Say, Text: dirty}, {Manner: Say, Text: strings.Repeat("é", 9999)}}}))
	ann.saw("ann says " + clean)
	bob.saw("ann says "+clean, "ann says "+strings.Repeat("é", MaxText/2))
}

func TestQuickTalkIsPacedAndAFloodIsDropped(t *testing.T) {
	m, _, ann, bob, cyd, _ := room(t)
	said := 0
	for ann.Speak(Say, "", "x") == nil {
		said++
	}
	if m.run(20 * time.Second); said != 10+maxUnsaid || len(bob.log) != said {
		t.Errorf("ann said %d and bob heard %d", said, len(bob.log))
	}
	m.forget()
	m.ok(cyd.forge(bob, message{Lines: slices.Repeat([]line{{Manner: Say, Text: "x"}}, 2000)}))
	if bob.note(); len(bob.log) != 25 {
		t.Errorf("bob heard %d", len(bob.log))
	}
}

func TestATellMakesItsLinkOrIsReported(t *testing.T) {
	m, _, ann, bob, cyd, dee := room(t)
	m.cut(ann, bob)
	m.cut(ann, cyd)
	dee.frozen = true
	for _, to := range []string{"bob", "cyd", "dee"} {
		m.ok(ann.Speak(Tell, to, "hi"))
	}
	m.run(time.Second).forget()
	if wanted := ann.Wanted(); len(wanted) != 3 {
		t.Errorf("ann wants %v", wanted)
	}
	m.link(ann, bob)
	m.run(tick).cut(ann, bob) // the receipt is lost
	m.link(ann, bob)
	m.run(tellTime)
	bob.saw("ann tells hi", "-dee")
	ann.saw("-dee", "notice: could not reach cyd with: hi", "notice: could not reach dee with: hi")
	if len(ann.Wanted()) > 0 || ann.Busy() {
		t.Errorf("ann still wants %v", ann.Wanted())
	}
}

func TestTalkThatOutrunsTheRosterWaitsForIt(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	bob := m.add(seat.Player("bob"), "bob", nil)
	m.link(bob, host)
	m.link(bob, ps[0])
	m.run(time.Second)
	m.ok(bob.Speak(Say, "", "first"))
	bob.Enter(true)
	host.frozen = true
	m.run(time.Second)
	host.frozen = false
	m.run(time.Second)
	ps[0].saw("+bob", "bob says first")
}

func TestOnlyAShoutNeedsTheWarden(t *testing.T) {
	m, host, ann, bob, _, _ := room(t)
	m.kill(host)
	m.fails(m.join("newcomer").Speak(Shout, "", "x"), "cannot be reached")
	m.ok(ann.Speak(Shout, "", "x"))
	m.ok(ann.Speak(Say, "", "x"))
	m.run(tellTime + time.Second)
	bob.saw("ann says x")
	ann.saw("ann shouts x", "ann says x", "notice: "+hostAway)
}

func TestAMutedPlayerIsHeardByNobody(t *testing.T) {
	m, host, ann, bob, _, _ := room(t)
	m.ok(host.Mute("ann", true))
	m.run(time.Second).fails(ann.Speak(Say, "", "x"), "muted you")
	m.ok(ann.forge(bob, message{Lines: []line{{Manner: Say, Text: "x"}, {Manner: Tell, Text: "x", ID: 1}}}))
	m.ok(ann.forge(host, message{Lines: []line{{Manner: Shout, Text: "x"}}}))
	m.ok(host.Mute("ann", false))
	m.run(time.Second).ok(ann.Speak(Say, "", "sorry"))
	m.run(time.Second)
	bob.saw("ann says sorry")
}

func TestAHostAnnouncesToAllOrToOne(t *testing.T) {
	m, host, ann, bob, _, _ := room(t)
	m.ok(host.Speak(Announce, "", "all"))
	m.ok(host.Speak(Announce, "bob", "one"))
	m.fails(host.Speak(Announce, "zed", "one"), "no such player")
	m.run(time.Second)
	ann.saw("announces all")
	bob.saw("announces all", "announces one")
}

func TestOrdersWaitForALinkAndAreObeyedOnce(t *testing.T) {
	m, host, ps := hosted(t, "ann", "bob")
	ann, second := ps[0], m.add(secondSeat, "", nil)
	m.link(second, host)
	m.run(time.Second)
	m.ok(second.Teleport("ann", mgl64.Vec3{9}, nil))
	m.ok(second.SetMovable("ann", false))
	m.ok(second.Teleport("ann", mgl64.Vec3{1, 2, 3}, nil))
	m.fails(second.Teleport("zed", mgl64.Vec3{}, nil), "no such player")
	m.run(5*time.Second).link(ann, second)
	m.run(2*tick).cut(ann, second) // the receipt is lost
	m.link(ann, second)
	m.run(time.Second)
	if ann.saw("to [1 2 3]"); ann.Movable() || len(second.post.parcels) > 0 {
		t.Error("ann may still walk, or the orders are still kept")
	}
	m.ok(host.SetMovable("ann", true))
	if m.run(time.Second); !ann.Movable() {
		t.Error("ann may not walk")
	}
	m.fails(ps[1].forge(ann, message{Orders: []order{{ID: 1, To: &mgl64.Vec3{}}}}), "may not")
	m.fails(host.forge(ann, message{Orders: []order{{ID: 1, To: &mgl64.Vec3{math.Inf(1)}}}}), "no place")
}
