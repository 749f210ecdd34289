package assets

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ipfs/boxo/bitswap"
	"github.com/ipfs/boxo/bitswap/message"
	pb "github.com/ipfs/boxo/bitswap/message/pb"
	"github.com/ipfs/boxo/bitswap/network/bsnet"
	"github.com/ipfs/boxo/blockservice"
	"github.com/ipfs/boxo/blockstore"
	"github.com/ipfs/boxo/ipld/merkledag"
	"github.com/ipfs/go-cid"
	"github.com/ipfs/go-datastore"
	dssync "github.com/ipfs/go-datastore/sync"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/p2p/protocol/ping"
	"golang.org/x/sync/errgroup"

	"paranode/assets/internal/packs"
)

func smallWorld() tree {
	return tree{"main.npl": "print('hello')", "models/a": noise(1, 100_000), "models/b": noise(2, 100_000)}
}

// badProviders are given an honest node, whose blocks they may use.
func badProviders(honest *testNode) map[string]func(*rogue, network.Stream) {
	return map[string]func(*rogue, network.Stream){
		"never answers": deaf,
		"lies":          boasting(func(*rogue, cid.Cid) {}),
		"takes it back": boasting(func(r *rogue, c cid.Cid) {
			r.send(0, func(m message.BitSwapMessage) { m.AddDontHave(c) })
		}),
		"sends wrong blocks": boasting(func(r *rogue, _ cid.Cid) {
			r.send(0, func(m message.BitSwapMessage) { m.AddBlock(blockOf(noise(9, 70_000))) })
		}),
		"trickles": boasting(func(r *rogue, c cid.Cid) {
			block := honest.block(c)
			r.send(1+len(block.RawData())/1000, func(m message.BitSwapMessage) { m.AddBlock(block) })
		}),
		"promises for ever": boasting(func(r *rogue, _ cid.Cid) {
			for r.pause(time.Second) {
				r.send(0, func(m message.BitSwapMessage) { m.SetPendingBytes(1) })
			}
		}),
		"serves only small blocks": boasting(func(r *rogue, c cid.Cid) {
			if block := honest.block(c); len(block.RawData()) < 1000 {
				r.send(0, func(m message.BitSwapMessage) { m.AddBlock(block) })
			}
		}),
	}
}

func TestAFetchFinishesFromAnHonestProviderAmongBadOnes(t *testing.T) {
	for name := range badProviders(nil) {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := simulate(t)
				honest, player := s.node(), s.node()
				root := honest.publish(smallWorld().write(t))
				for range 6 { // which are connected before the honest one is found
					s.rogue(player, badProviders(honest)[name])
				}
				began := time.Now()
				player.get(root).mustEqual(t, smallWorld())
				if took := time.Since(began); took > 25*time.Second {
					t.Errorf("it took %v", took)
				}
				t.Log(time.Since(began))
			})
		})
	}
}

func TestAFetchFromBadProvidersAloneEnds(t *testing.T) {
	for name, within := range map[string]time.Duration{
		"never answers": 9 * time.Second, "lies": 9 * time.Second, "takes it back": 9 * time.Second,
		"sends wrong blocks": 5 * time.Minute, "promises for ever": 11 * time.Minute,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := simulate(t)
				player := s.node()
				s.rogue(player, badProviders(nil)[name])
				began := time.Now()
				_, err := player.Open(t.Context(), forge{s.node()}.dir().Cid)
				if mustBe(t, err, ErrUnavailable); time.Since(began) > within {
					t.Errorf("it took %v", time.Since(began))
				}
			})
		})
	}
}

func TestBlocksThatNobodyAskedForAreNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulate(t)
		player, gifts := s.node(), []string{"small", noise(3, 1<<20)}
		give := func(r *rogue, _ cid.Cid) {
			for _, gift := range gifts {
				r.send(0, func(m message.BitSwapMessage) { m.AddBlock(blockOf(gift)) })
			}
		}
		var once sync.Once
		give(s.rogue(player, boasting(func(r *rogue, c cid.Cid) { once.Do(func() { give(r, c) }) })), cid.Undef)
		_, err := player.Open(t.Context(), forge{s.node()}.dir().Cid)
		mustBe(t, err, ErrUnavailable)
		for _, gift := range gifts {
			key, _ := packs.KeyOf(blockOf(gift).Cid())
			if _, kept := player.store.packs.Size(key); kept {
				t.Errorf("a block of %d bytes was kept", len(gift))
			}
		}
	})
}

func TestFloodsOfWantsCostLittleMemoryAndOthersAreServed(t *testing.T) {
	for _, c := range []struct {
		peers, wants int
		memory       int64
	}{{1, 60_000, 5 << 20}, {24, 8_000, 45 << 20}} {
		synctest.Test(t, func(t *testing.T) {
			s := simulate(t)
			publisher := s.node()
			root := publisher.publish(smallWorld().write(t))
			var rogues []*rogue
			for range c.peers {
				rogues = append(rogues, s.rogue(publisher, deaf))
			}
			flood := message.New(false)
			for i := range c.wants {
				flood.AddEntry(blockOf(fmt.Sprint(i)).Cid(), 1, pb.Message_Wantlist_Block, false)
			}
			var encoded bytes.Buffer
			check(t, flood.ToNetV1(&encoded))
			before := liveHeap()
			for _, r := range rogues {
				r.write(0, encoded.Bytes())
			}
			time.Sleep(time.Second)
			grown := liveHeap() - before
			if t.Logf("%d peers: %d KiB", c.peers, grown>>10); grown > c.memory {
				t.Errorf("%d wants from each of %d peers took %d MiB", c.wants, c.peers, grown>>20)
			}
			runtime.KeepAlive(&encoded)
			s.node().get(root).mustEqual(t, smallWorld())
		})
	}
}

func TestPeersThatDoNotReadHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulate(t)
		publisher := s.node()
		root, bait := publisher.publish(smallWorld().write(t)), forge{publisher}.raw(noise(4, 1<<20)).Cid
		for range 40 { // more than are ever served at once
			r := s.rogue(publisher, func(r *rogue, _ network.Stream) { r.pause(time.Hour) })
			r.SetStreamHandler(ping.ID, func(network.Stream) {}) // so that little is sent
			r.send(0, func(m message.BitSwapMessage) { m.AddEntry(bait, 1, pb.Message_Wantlist_Block, false) })
		}
		began := time.Now()
		s.node().get(root).mustEqual(t, smallWorld())
		if t.Log(time.Since(began)); time.Since(began) > 20*time.Second {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}

func TestBoxoFetchesFromUsAndWeFromIt(t *testing.T) {
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	root := publisher.publish(world().write(t))

	h, store := newHost(t), blockstore.NewBlockstore(dssync.MutexWrap(datastore.NewMapDatastore()))
	theirs := bitswap.New(t.Context(), bsnet.NewFromIpfsHost(h), nil, store)
	defer theirs.Close()
	check(t, h.Connect(t.Context(), *host.InfoFromHost(publisher.host)))
	check(t, merkledag.FetchGraph(t.Context(), root, merkledag.NewDAGService(blockservice.New(store, theirs))))
	publisher.stop()
	m.provide(root, h)
	player.get(root).mustEqual(t, world())
}

func TestStrangersWhoFetchOneReleaseFindEachOtherMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const players, files, size, rate = 6, 20, 70_000, 200_000
		s, world := simulate(t), tree{}
		join := func(serveRate int64) *testNode {
			n := &testNode{tb: t, mesh: s.mesh, host: s.host()}
			n.Exchange = NewExchange(n.host, openStore(t, t.TempDir()), ExchangeConfig{
				Providers: s.mesh, ServeRate: serveRate,
				Announce: func(_ context.Context, key cid.Cid) error { s.provide(key, n.host); return nil },
			})
			t.Cleanup(n.stop)
			return n
		}
		for i := range files {
			world[fmt.Sprint(i)] = noise(byte(i), size)
		}
		root, began := join(rate).publish(world.write(t)), time.Now()
		var fetching errgroup.Group
		for range players {
			release := join(0).open(root)
			fetching.Go(func() error { return release.Fill(t.Context(), nil, nil) })
		}
		check(t, fetching.Wait())
		if copies := time.Since(began).Seconds() * rate / (files * size); copies > players/2 {
			t.Errorf("the publisher had time to send %.1f copies", copies)
		} else {
			t.Logf("%.1f copies", copies)
		}
	})
}
