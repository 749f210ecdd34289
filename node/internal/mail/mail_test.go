package mail

import (
	"strings"
	"testing"
	"time"

	"paranode/npl"
)

// hostAndPlayer starts the usual two.
func hostAndPlayer(m *mesh) (host, visitor *testPeer, server, player *group) {
	host, visitor = m.add(), m.add()
	m.appoint(host)
	return host, visitor, host.hostGroup(1), visitor.play()
}

func (p *testPeer) mailStreams() (streams int) {
	for _, conn := range p.host.Network().Conns() {
		for _, s := range conn.GetStreams() {
			if s.Protocol() == Protocol {
				streams++
			}
		}
	}
	return streams
}

func TestLettersGoBothWaysInOrderOnOneStream(t *testing.T) {
	m := newMesh(t)
	host, visitor, server, player := hostAndPlayer(m)
	player.post(m.server(), 1, 100_000)
	server.take(100_000)
	server.post(visitor.player(), 1, 10)
	player.take(10)
	player.until("acknowledgement", player.Settled)

	expectNumbered(t, server.letters, 1, 100_000)
	expectNumbered(t, player.letters, 1, 10)
	if want := (npl.Sender{Endpoint: visitor.player()}); server.from != want {
		t.Errorf("the host saw %+v, want %+v", server.from, want)
	}
	if !player.from.Is(m.server()) || player.from.Node != host.host.ID().String() {
		t.Errorf("the player saw %+v, want the host", player.from)
	}
	if streams := host.mailStreams(); streams != 1 {
		t.Errorf("%d streams, want 1", streams)
	}
}

func TestGroupsOnOneNodeUseTheSameChannels(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	m.appoint(host)
	server, player := host.hostGroup(1), host.play()
	player.post(m.server(), 1, 3)
	server.take(3)
	server.post(host.player(), 1, 3)
	player.take(3)
	if server.from.Hosted || !player.from.Hosted {
		t.Errorf("the host saw %+v, and the player %+v", server.from, player.from)
	}
}

func TestBothSpellingsOfAHostKeepOneOrder(t *testing.T) {
	m := newMesh(t)
	host, _, server, player := hostAndPlayer(m)
	spellings := []npl.Endpoint{m.server(), m.server()}
	spellings[1].Node = host.host.ID().String()
	for n := 1; n <= 100; n++ {
		player.Send(spellings[n%2], numbered(n))
	}
	player.Flush()
	server.take(100)
	expectNumbered(t, server.letters, 1, 100)
}

func TestANodeThatMerelyClaimsToBeTheHostIsNotBelieved(t *testing.T) {
	m := newMesh(t)
	host, visitor, _, player := hostAndPlayer(m)
	for name, claim := range map[string]func(*testPeer) []byte{
		"the host's claim": func(*testPeer) []byte { return host.claim(2) },
		"no claim":         func(*testPeer) []byte { return nil },
	} {
		rogue := m.add()
		impostor := &group{Box: must(rogue.Open(m.charter.Namespace, "server", claim(rogue), 2)), t: t}
		impostor.post(visitor.player(), 1, 1)
		player.take(len(player.letters) + 1)
		if player.from.Hosted || player.from.Node != rogue.host.ID().String() {
			t.Errorf("with %s, the player saw %+v", name, player.from)
		}
	}
}

func TestAFullQueuePushesBackOnItsOwnSendersAlone(t *testing.T) {
	m := newMesh(t)
	host, _, server, player := hostAndPlayer(m)
	large := npl.Letter{To: "slow.npl", From: "main.npl", Body: make([]byte, 100_000)}
	sent := 0
	for ; player.Send(m.server(), large); sent++ {
		player.Flush()
	}
	if want := MaxNeuronBytes/Cost(large) + 1; sent != want {
		t.Errorf("%d letters were taken, want %d", sent, want)
	}
	if !player.Send(m.server(), numbered(1)) {
		t.Error("mail for another neuron was refused")
	}
	neighbour := host.play()
	player.post(host.player(), 1, 1)
	neighbour.take(1)

	server.take(sent + 1)
	player.until("room", player.Settled)
	if !player.Send(m.server(), large) {
		t.Error("the queue is still full")
	}
}

func TestABrokenStreamLosesAndRepeatsNothing(t *testing.T) {
	m := newMesh(t)
	host, visitor, server, player := hostAndPlayer(m)
	const rounds, each = 20, 3000
	for round := range rounds {
		player.post(m.server(), round*each+1, (round+1)*each)
		server.quota = round*each + 1 + round*100
		server.take(server.quota)
		_ = []*testPeer{host, visitor}[round%2].host.Network().ClosePeer([]*testPeer{visitor, host}[round%2].host.ID())
	}
	server.quota = 0
	server.take(rounds * each)
	player.until("acknowledgement", player.Settled)
	expectNumbered(t, server.letters, 1, rounds*each)
	if len(player.bounces) > 0 {
		t.Errorf("bounced: %+v", player.bounces[0])
	}
}

func TestWhatACrashedHostMayHaveRunIsNotSentAgain(t *testing.T) {
	m := newMesh(t)
	host, _, server, player := hostAndPlayer(m)
	player.post(m.server(), 1, 1)
	server.arrive()
	host.Close()
	successor := host.start().hostGroup(2)
	player.until("bounce", func() bool { return len(player.bounces) > 0 })
	player.post(m.server(), 2, 2)
	successor.take(1)
	expectNumbered(t, successor.letters, 2, 2)
	if len(player.bounces) != 1 || player.bounces[0].why != npl.Failed {
		t.Errorf("bounces: %+v", player.bounces)
	}
}

func TestMailThatCannotBeDeliveredComesBack(t *testing.T) {
	m := newMesh(t)
	m.timing.hostPatience, m.timing.nodePatience = time.Second, time.Second
	host, visitor, gone := m.add(), m.add(), m.bare()
	m.appoint(host)
	_ = gone.host.Close()
	player := visitor.play()
	for cause, to := range map[string]npl.Endpoint{
		"is not running that group": host.player(),
		"is not running that":       m.server(),
		"dial":                      gone.player(),
		"no host of group":          {Namespace: m.charter.Namespace, Group: "unknown"},
	} {
		player.bounces = nil
		player.post(to, 1, 2)
		player.until("bounce", func() bool { return len(player.bounces) == 2 })
		if b := player.bounces[0]; b.why != npl.Unreachable || !strings.Contains(b.cause, cause) || string(b.letter.Body) != "1" {
			t.Errorf("got %+v, want unreachable with %q", b, cause)
		}
	}
}

func TestAnAskCanBeRecalledOnlyBeforeItLeaves(t *testing.T) {
	m := newMesh(t)
	host, visitor := m.add(), m.add()
	m.appoint(host)
	player := visitor.play()
	for ask := range uint64(2) {
		player.Send(m.server(), npl.Letter{To: "a.npl", From: "b.npl", Ask: ask + 1})
	}
	player.Flush()
	if !player.Recall(m.server(), 1) {
		t.Error("an ask for a group that is not running could not be recalled")
	}
	server := host.hostGroup(1)
	server.take(1)
	player.until("acknowledgement", player.Settled)
	if len(server.letters) != 1 || server.letters[0].Ask != 2 || player.Recall(m.server(), 2) {
		t.Errorf("the host got %+v", server.letters)
	}
}

func TestIdleRoutesMakeRoomForNewOnes(t *testing.T) {
	m := newMesh(t)
	_, visitor, server, _ := hostAndPlayer(m)
	for n := range 2 * maxRoutesPerPeer {
		name := "send-" + strings.Repeat("x", n%8) + string(rune('a'+n/8))
		errand := &group{Box: must(visitor.Open("", name, nil, 0)), t: t}
		server.post(npl.Endpoint{Node: visitor.host.ID().String(), Group: name}, n, n)
		errand.take(1)
		errand.stop()
		server.until("acknowledgement", server.Settled)
	}
}
