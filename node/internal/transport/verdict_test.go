package transport

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/event"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	"golang.org/x/time/rate"
)

type fakeConn struct {
	network.Conn
	from multiaddr.Multiaddr
	way  network.Direction
}

func (c fakeConn) RemoteMultiaddr() multiaddr.Multiaddr { return c.from }
func (c fakeConn) RemotePeer() peer.ID                  { return peer.ID(c.from.String()) }
func (c fakeConn) Stat() network.ConnStats {
	return network.ConnStats{Stats: network.Stats{Direction: c.way}}
}

// atHome is a scout with no host, which is only told things.
func atHome() *scout {
	s, _ := newScout(Config{}) // it has nothing to parse
	s.subnets = []netip.Prefix{netip.MustParsePrefix("192.168.1.5/24"), netip.MustParsePrefix("3fff::5/64")}
	s.doors = []door{{false, 4001}, {true, 4001}}
	return s
}

func (s *scout) hear(way network.Direction, from, seen string) {
	conn := &fakeConn{from: multiaddr.StringCast(from + "/tcp/1"), way: way}
	s.sight(event.EvtPeerIdentificationCompleted{Peer: conn.RemotePeer(), Conn: conn, ObservedAddr: multiaddr.StringCast(seen)})
}

func (s *scout) called(at string, reached bool) {
	v := &verdict{reached: reached, at: time.Now()}
	if !reached {
		v.failed = []peer.ID{"someone"}
	}
	s.verdicts[placeOf(multiaddr.StringCast(at))] = v
}

func TestReachabilityFollowsTheCallsFromOutside(t *testing.T) {
	const overTCP, overQUIC = "/ip4/11.0.0.1/tcp/4001", "/ip4/11.0.0.1/udp/4001/quic-v1"
	s := atHome()
	for _, step := range []struct {
		rule, want string
		happen     func()
	}{
		{"neighbours prove nothing", Unknown, func() {
			s.hear(network.DirInbound, "/ip4/192.168.1.6", "/ip4/192.168.1.5/tcp/4001")
			s.hear(network.DirInbound, "/ip6/3fff::6", "/ip6/3fff::5/tcp/4001")
		}},
		{"a peer outside has yet to try", Unknown, func() { s.hear(network.DirOutbound, "/ip4/11.9.0.1", overTCP) }},
		{"one peer's failure is enough", Private, func() { s.called(overTCP, false) }},
		{"QUIC alone may have come through a hole", Private, func() { s.called(overQUIC, true) }},
		{"so may a peer that has punched", Private, func() {
			s.punched["/ip4/11.8.0.1/tcp/1"] = time.Now()
			s.hear(network.DirInbound, "/ip4/11.8.0.1", overTCP)
		}},
		{"a visitor outweighs a failure", Unknown, func() { s.hear(network.DirInbound, "/ip4/11.7.0.1", overTCP) }},
		{"a LAN that has lost the internet serves its DHT", Unknown, func() { clear(s.sightings) }},
		{"one peer's call is enough", Public, func() { s.called(overTCP, true) }},
	} {
		if step.happen(); s.judge() != step.want {
			t.Errorf("%s: got %s", step.rule, s.judge())
		}
	}
}

func TestTheKindOfNATFollowsThePortsThatPeersSee(t *testing.T) {
	for want, cases := range map[string][][]string{
		Unknown:      {{}, {"5"}},
		ConeNAT:      {{"4001"}, {"5", "5"}},
		SymmetricNAT: {{"5", "6"}},
	} {
		for _, ports := range cases {
			s := atHome()
			for _, port := range ports {
				s.hear(network.DirOutbound, "/ip4/11.9.0.1", "/ip4/11.0.0.1/tcp/"+port)
			}
			if got := s.natType(); got != want {
				t.Errorf("%v: got %s", ports, got)
			}
		}
	}
}

func TestAPunchAimsAtTheLANOnlyBehindTheSameRouter(t *testing.T) {
	s := atHome()
	s.hear(network.DirOutbound, "/ip4/11.9.0.1", "/ip4/11.0.0.1/tcp/4001")
	for router, want := range map[string]bool{"/ip4/11.0.0.1/tcp/7": true, "/ip4/11.0.0.2/tcp/7": false} {
		kept := s.FilterRemote("", parseAll(router+" /ip4/192.168.1.9/tcp/4001"))
		if got := slices.ContainsFunc(kept, func(addr multiaddr.Multiaddr) bool { return !isPublic(addr) }); got != want {
			t.Errorf("behind %s: kept %v", router, kept)
		}
	}
}

func TestACallBackCountsOnlyIfItReachesTheNodeThatAsked(t *testing.T) {
	asker, other, helper := startLocal(t, Config{}), startLocal(t, Config{}), startLocal(t, Config{})
	c := &caller{ctx: context.Background(), calls: rate.NewLimiter(0, 2)}
	helper.Host.SetStreamHandler(callbackProtocol, c.serve)
	enter(t, asker, helper)
	ask := func(at *Transport) (bool, error) {
		return askForCall(t.Context(), asker.Host.Network().ConnsToPeer(helper.Host.ID())[0], door{port: uint16(at.Port())})
	}
	for _, at := range []*Transport{asker, other} {
		if reached, err := ask(at); err != nil || reached != (at == asker) {
			t.Errorf("got %v, %v", reached, err)
		}
	}
	if _, err := ask(asker); err == nil {
		t.Error("a call was made beyond the limit")
	}
}
