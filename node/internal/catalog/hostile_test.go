package catalog

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
)

func TestABadPushIsNeverTaken(t *testing.T) {
	key, other := must(home.NewKey("")), must(home.NewKey(""))
	victim := newCatalog(t, nil)
	liar := newCatalog(t, victim.cfg.Transport)
	must(victim.learn(sign(key, 5)))
	after := func(record []byte) uint64 {
		_, _ = liar.swapRecord(t.Context(), victim.cfg.Transport.Host.ID(), key.Name, record)
		ns, _ := victim.Get(key.Name.String())
		return ns.Record.Seq
	}
	for name, record := range map[string][]byte{
		"another key's":    sign(other, 9).Bytes(),
		"altered":          bytes.ReplaceAll(sign(key, 9).Bytes(), []byte("bafybeiczs"), []byte("bafybeiczt")),
		"stale":            sign(key, 4).Bytes(),
		"expired":          must(dht.Sign(key.Private, root, 9, nil, time.Now().AddDate(-2, 0, 0))).Bytes(),
		"a stolen charter": must(dht.Sign(key.Private, root, 9, must(hosting.Issue(other.Private, 1, "", nil)).Bytes(), time.Now())).Bytes(),
		"oversized":        append(sign(key, 9).Bytes(), make([]byte, 1<<20)...),
	} {
		if seq := after(record); seq != 5 {
			t.Fatalf("%s: it went to sequence %d", name, seq)
		}
	}
	if after(sign(key, 6).Bytes()) != 6 {
		t.Error("a sound record was not taken")
	}
}

// amongSilentPeers runs a test on two catalogs, of which the first is connected to peers
// that take calls and never answer.
func amongSilentPeers(t *testing.T, test func(t *testing.T, a, b resident, silent []peer.ID, calls func() int)) {
	synctest.Test(t, func(t *testing.T) {
		m := quietMesh{t, mocknet.New()}
		defer m.net.Close()
		b := m.start(t.TempDir(), dht.Server)
		defer b.stop()
		a := m.start(t.TempDir(), dht.Client, b.addrs())
		defer a.stop()
		host := a.cfg.Transport.Host
		var silent []peer.ID
		for range 3 * maxParallel {
			h := must(m.net.AddPeer(must(home.NewKey("")).Private, b.addrs().Addrs[0]))
			h.SetStreamHandler(recordProtocol, func(s network.Stream) { _, _ = readRecordFrame(s) })
			must(m.net.LinkPeers(host.ID(), h.ID()))
			must(m.net.ConnectPeers(host.ID(), h.ID()))
			silent = append(silent, h.ID())
		}
		time.Sleep(time.Second)
		test(t, a, b, silent, func() (open int) {
			synctest.Wait()
			for _, conn := range host.Network().Conns() {
				open += len(conn.GetStreams())
			}
			return open
		})
	})
}

func TestSilentPeersHoldUpNoPushAndPushesDoNotPileUp(t *testing.T) {
	amongSilentPeers(t, func(t *testing.T, a, b resident, silent []peer.ID, calls func() int) {
		key := must(home.NewKey(""))
		must(b.learn(sign(key, 1)))
		for seq := uint64(2); seq < 8; seq++ {
			must(a.learn(sign(key, seq)))
			a.Push(key.Name.String())
			time.Sleep(10 * time.Millisecond)
			if ns, _ := b.Get(key.Name.String()); ns.Record.Seq != seq || calls() > len(silent) {
				t.Fatalf("after push %d the follower is at %d, and %d calls are open", seq, ns.Record.Seq, calls())
			}
		}
	})
}

func TestAFloodOfSoundPushesIsThinnedToItsNewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := quietMesh{t, mocknet.New()}
		defer m.net.Close()
		victim := m.start(t.TempDir(), dht.Server)
		defer victim.stop()
		liar := m.start(t.TempDir(), dht.Client, victim.addrs())
		defer liar.stop()
		flooder, honest := must(home.NewKey("")), must(home.NewKey(""))
		after := func(key home.Key, seq uint64) uint64 {
			_, _ = liar.swapRecord(t.Context(), victim.cfg.Transport.Host.ID(), key.Name, sign(key, seq).Bytes())
			ns, _ := victim.Get(key.Name.String())
			return ns.Record.Seq
		}
		must(victim.learn(sign(flooder, 1)))
		must(victim.learn(sign(honest, 1)))
		time.Sleep(time.Second)
		const last = takeBurst + 10
		for seq := uint64(2); seq <= last; seq++ {
			if got, want := after(flooder, seq), min(seq, 1+takeBurst); got != want {
				t.Fatalf("after push %d it is at %d, want %d", seq, got, want)
			}
		}
		after(honest, 2)
		time.Sleep(2*time.Second/takeRate + time.Millisecond)
		if a, b := after(flooder, 1), after(honest, 1); a != last || b != 2 {
			t.Errorf("after a turn each they are at %d and %d", a, b)
		}
	})
}

func TestASilentPeerOfALinkDelaysAResolveByTheGraceAlone(t *testing.T) {
	amongSilentPeers(t, func(t *testing.T, a, b resident, silent []peer.ID, _ func() int) {
		key := must(home.NewKey(""))
		must(b.cfg.Transport.DHT.Put(t.Context(), sign(key, 1)))
		began := time.Now()
		if r, err := a.resolve(t.Context(), key.Name, silent[:1]); err != nil || r.Seq != 1 || time.Since(began) != freshGrace {
			t.Errorf("sequence %d after %v: %v", r.Seq, time.Since(began), err)
		}
	})
}
