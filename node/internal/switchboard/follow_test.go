package switchboard

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

// roaming is three nodes on loopback, any of which may host "server".
func roaming(t *testing.T) (m *mesh, first, second, third *testNode) {
	m = &mesh{t: t}
	first, second, third = m.add(), m.add(), m.add()
	m.charter = must(hosting.Issue(newKey(), 1, first.host.ID(), []npl.HostedGroup{{Name: "server", Roaming: true, Hosts: []string{npl.AnyHost}}}))
	for _, n := range m.nodes {
		n.cfg.Hosts.Learn(m.charter)
	}
	return m, first, second, third
}

func (n *testNode) claimAt(epoch uint64) []byte {
	return must(hosting.SignClaim(n.key, n.mesh.charter, "server", epoch))
}

func (m *member) reach(to *member) {
	m.t.Helper()
	m.Dial(to.self)
	m.expect(presence.Up, to.self, "")
	to.expect(presence.Up, m.self, "")
}

func TestASupersededHostIsCutOffUntilItHasAHigherEpoch(t *testing.T) {
	_, first, second, third := roaming(t)
	old, ann := first.open("server", first.claimAt(1)), third.play()
	ann.reach(old)
	old.say(ann, "stale")
	for !ann.Pending() {
		<-ann.woken
	}
	next := second.open("server", second.claimAt(2))
	third.believe(second.claimAt(2))
	old.expect(presence.Down, ann.self, "")
	ann.expect(presence.Down, old.self, "")
	ann.expect(presence.Moved, next.self, "")
	old.Dial(ann.self)
	old.expect(presence.Down, ann.self, "")
	ann.reach(next)

	old.SetClaim(first.claimAt(3))
	old.Dial(ann.self)
	old.expect(presence.Up, ann.self, "")
	next.expect(presence.Down, ann.self, "")
	if host, epoch := third.cfg.Hosts.Host(ann.world, "server"); host != first.host.ID() || epoch != 3 {
		t.Errorf("the greeting left the table at %s, %d", host, epoch)
	}
}

func TestADialToADeadHostDoesNotDelayTheNext(t *testing.T) {
	_, first, second, third := roaming(t)
	connect, ann := third.cfg.Connect, third.play()
	third.cfg.Connect = func(ctx context.Context, id peer.ID) error {
		if id == first.host.ID() {
			<-ctx.Done()
		}
		return connect(ctx, id)
	}
	dead, began := seat.ID{Node: first.host.ID().String(), Group: "server"}, time.Now()
	ann.Dial(dead)
	next := second.open("server", second.claimAt(2))
	third.believe(second.claimAt(2))
	ann.expect(presence.Down, dead, "")
	if ann.reach(next); time.Since(began) >= dialTime {
		t.Error("the first dial was waited out")
	}
}

func TestAHostsOwnPlayerFollowsItsGroupOntoTheNetworkAndBack(t *testing.T) {
	_, first, second, _ := roaming(t)
	old, ann := first.open("server", first.claimAt(1)), first.play()
	ann.reach(old)
	next := second.open("server", second.claimAt(2))
	first.believe(second.claimAt(2))
	ann.expect(presence.Down, old.self, "")
	ann.Dial(old.self)
	ann.expect(presence.Down, old.self, "")
	old.Close()
	ann.reach(next)
	back := first.open("server", first.claimAt(3))
	ann.expect(presence.Down, next.self, "")
	ann.reach(back)
}

func TestANewClaimDisturbsNoLinkOrHandshake(t *testing.T) {
	_, first, _, third := roaming(t)
	host, ann := first.open("server", first.claimAt(1)), third.play()
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for epoch := range uint64(20) {
			host.SetClaim(first.claimAt(2 + epoch))
		}
	})
	ann.reach(host)
	renewing.Wait()
	third.believe(first.claimAt(30))
	third.follow(ann.world, "server")
	host.say(ann, "still here")
	ann.expect(presence.Frame, host.self, "still here")
}

func TestAMemberCanHaveItsNodeLookForAHost(t *testing.T) {
	m, _, _, third := roaming(t)
	sought := ""
	third.cfg.Seek = func(world, group string) { sought = world + " " + group }
	if third.play().Seek("server"); sought != m.charter.Namespace+" server" {
		t.Errorf("it looked for %q", sought)
	}
}

func TestACallThatAKilledHostNeverAnsweredDoesNotKeepOutItsNextStart(t *testing.T) {
	simulate(t, func(t *testing.T, m *mesh) {
		killed, ann := m.add(), m.add().play()
		killed.host.SetStreamHandler(Protocol, func(network.Stream) {})
		ann.Dial(seat.ID{Node: killed.host.ID().String(), Group: "server"})
		time.Sleep(2 * crossTime)
		began := time.Now()
		if m.addAs(killed.key).serve("server").reach(ann); time.Since(began) > crossTime {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}
