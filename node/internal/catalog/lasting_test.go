package catalog

import (
	"flag"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"
	"github.com/multiformats/go-multiaddr"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
)

// stretch outlasts the DHT's memory. Each costs some seconds, so the tests run one.
const stretch = 49 * time.Hour

var stretches = flag.Int("stretches", 1, "how many times 49 hours a pinned link must last")

// quietMesh has real DHTs and catalogs on connections that need no keep-alives, so
// that virtual time passes quickly.
type quietMesh struct {
	t   *testing.T
	net mocknet.Mocknet
}

type resident struct {
	*Catalog
	stop func()
}

func (r resident) addrs() peer.AddrInfo { return *host.InfoFromHost(r.cfg.Transport.Host) }

func (m quietMesh) start(dir string, mode dht.Mode, through ...peer.AddrInfo) resident {
	h := must(home.Open(dir))
	peerHost := must(m.net.AddPeer(must(h.NodeKey()), multiaddr.StringCast("/ip4/198.18.0.1/tcp/4001")))
	must(0, m.net.LinkAll())
	d := must(dht.New(peerHost, dht.Config{Mode: mode}))
	must(0, d.Join(m.t.Context(), through))
	tr := &transport.Transport{Host: peerHost, DHT: d}
	c := must(New(Config{Home: h, Transport: tr, Hosts: &hosting.Table{}, Quiet: mode == dht.Client}, nil))
	return resident{c, func() {
		for _, other := range m.net.Peers() {
			_ = m.net.UnlinkPeers(peerHost.ID(), other) // there is no link to one that has left
		}
		c.Close()
		_, _, _ = d.Close(), peerHost.Close(), h.Close()
	}}
}

// finds reports whether a newcomer can resolve a name, and whom it finds to have the release.
func (m quietMesh) finds(name dht.Name, through resident) (providers []peer.ID, found bool) {
	visitor := m.start(m.t.TempDir(), dht.Client, through.addrs())
	defer visitor.stop()
	record, err := visitor.resolve(m.t.Context(), name, nil)
	if err != nil {
		return nil, false
	}
	for p := range visitor.cfg.Transport.DHT.FindProvidersAsync(m.t.Context(), record.Release, 0) {
		if len(p.Addrs) > 0 {
			providers = append(providers, p.ID)
		}
	}
	return providers, true
}

func TestALinkKeepsResolvingWithThePublisherOffAndOneNodePinning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := quietMesh{t, mocknet.New()}
		defer m.net.Close()
		others := []resident{m.start(t.TempDir(), dht.Server)}
		join := func(dir string) resident { return m.start(dir, dht.Server, others[len(others)-1].addrs()) }
		others = append(others, join(t.TempDir()))
		pinned, evicted, pinnerHome := must(home.NewKey("")), must(home.NewKey("")), t.TempDir()
		publisher, pinner := join(t.TempDir()), join(pinnerHome)
		for _, key := range []home.Key{pinned, evicted} {
			must(0, publisher.Adopt(sign(key, 1)))
			must(0, publisher.Announce(t.Context(), key.Name.String()))
		}
		for _, key := range []home.Key{pinned, evicted} {
			id := must(pinner.resolve(t.Context(), key.Name, nil)).Name.String()
			must(0, pinner.Update(id, func(ns *home.Namespace) bool { ns.Held, ns.Pinned = root, key.Name == pinned.Name; return true }))
			if ns, _ := pinner.Get(id); must(pinner.Evict(ns)) == ns.Pinned {
				t.Errorf("pinned: %v, and evicted too", ns.Pinned)
			}
		}
		publisher.stop()

		began := time.Now()
		expect := func(when string) {
			providers, found := m.finds(pinned.Name, others[len(others)-1])
			if !found || !slices.Equal(providers, []peer.ID{pinner.addrs().ID}) {
				t.Errorf("after %v, %s: resolved: %v; providers: %v", time.Since(began), when, found, providers)
			}
		}
		for i := range *stretches {
			time.Sleep(stretch)
			expect("at rest")
			if _, found := m.finds(evicted.Name, others[0]); found {
				t.Error("a name that nobody holds has not expired")
			}
			if i%2 == 0 {
				pinner.stop()
				pinner = join(pinnerHome)
			}
			others = append(others, join(t.TempDir()))
			others[0].stop()
			others = others[1:]
			time.Sleep(time.Minute)
			expect("with nodes replaced")
		}
		for _, r := range append(others, pinner) {
			r.stop()
		}
	})
}
