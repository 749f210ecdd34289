package node_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multihash"

	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
)

const (
	shopIRI      = "urn:example:Shop"
	declaresShop = `NPL.declare{implements = "` + shopIRI + `", inputs = {count = "integer"}} NPL.this(function() NPL.reply({sold = msg.count}) end)` + "\n"
)

var shopKey = cid.NewCidV1(cid.Raw, must(multihash.Sum([]byte("paranode/interface/1:"+shopIRI), multihash.SHA2_256, -1)))

// stallWorld has one neuron that can be found, and two that strangers could not reach.
func stallWorld(name, shop string) string {
	return fmt.Sprintf(`print()
-- server/shop.npl --
%s
-- server/private.npl --
%s
-- players.npl --
%[2]s
-- paranode.toml --
name = %q
public = ["server/shop*", "players.npl"]
[groups.server]
files = ["server/**"]
`, shop, declaresShop, name)
}

func inSimulatedMesh(t *testing.T, test func(t *testing.T, m *mesh)) {
	synctest.Test(t, func(t *testing.T) {
		m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 40 * time.Millisecond})), t}
		t.Cleanup(func() { _ = m.Close() })
		test(t, m)
	})
}

func (p *peer) expectShops(worlds ...string) {
	p.t.Helper()
	var got []string
	for _, offer := range must(p.Find(p.t.Context(), shopIRI)) {
		if got = append(got, offer.World); offer.Address != "para://"+offer.Namespace+"/server/shop.npl" {
			p.t.Errorf("it found %+v", offer)
		}
	}
	if slices.Sort(got); !slices.Equal(got, worlds) {
		p.t.Fatalf("it found %q, want %q", got, worlds)
	}
}

// hint has a node provide the interface, and answer with any names.
func (p *peer) hint(names ...string) { p.hintAfter(0, names...) }

func (p *peer) hintAfter(delay time.Duration, names ...string) {
	t := node.TransportOf(p.Node)
	t.Host.SetStreamHandler("/paranode/find/1.0.0", func(s network.Stream) {
		defer s.Close()
		_ = cbor.NewDecoder(s).Skip()
		time.Sleep(delay)
		_ = cbor.NewEncoder(s).Encode(map[int][]string{2: names})
	})
	if err := t.DHT.Provide(p.t.Context(), shopKey); err != nil {
		p.t.Fatal(err)
	}
}

func TestAStrangersNeuronIsFoundAndAskedUntilAReleaseDropsIt(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		owner, seeker, dir := m.add(), m.add(), folder(t, stallWorld("stall", declaresShop))
		seeker.expectShops()
		name := owner.publish(dir).Name
		seeker.expectShops("stall")
		owner.expectShops("stall")
		if known := seeker.Status().Namespaces; len(known) > 0 {
			t.Errorf("the search left %+v in the home", known)
		}

		_, printed := seeker.play(seeker.publish(folder(t, `NPL.find("`+shopIRI+`", function(found)
			  NPL.activate(found[1], {count = true})
			  NPL.ask(found[1], {count = "2"}, print)
			  NPL.ask(found[1], {count = 2}, function(reply) print(#found, reply.sold) end)
			end)`)).Name)
		printed.expect("nil denied count: wanted an integer, got a string", "1 2")
		seeker.log.awaitText("count: wanted an integer, got a boolean")

		// The provider record is still there, and so is one who names the world.
		m.add().hint(name)
		write(t, dir, stallWorld("stall", `NPL.declare{implements = "urn:example:Museum"}`))
		owner.publish(dir)
		seeker.expectShops()
		m.add().expectShops()
	})
}

func TestAWorldIsFoundWhileItIsPinned(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		owner, pinner, player := m.add(), m.add(), m.add()
		link := owner.publish(folder(t, stallWorld("stall", declaresShop))).Link
		must(pinner.Pin(t.Context(), link, nil))
		must(player.Get(t.Context(), link, t.TempDir(), nil))
		owner.stop()
		m.add().expectShops("stall")

		// A node that starts again lists what it has pinned.
		pinner.stop()
		pinner = m.addAt(pinner.home)
		time.Sleep(time.Second)
		m.add().expectShops("stall")
		must(pinner.Unpin(t.Context(), link))
		m.add().expectShops()
	})
}

// Watching a folder cannot be done in virtual time.
func TestAWorldUnderDevIsNotAnnounced(t *testing.T) {
	m := newMesh(t)
	author := m.add()
	author.develop(folder(t, stallWorld("draft", declaresShop)), false).reports.expect("release 1")
	author.develop(folder(t, stallWorld("live", declaresShop)), true).reports.expect("release 1")
	seeker, found := m.add(), []npl.Offer(nil)
	eventually(t, func() bool {
		found, _ = seeker.Find(t.Context(), shopIRI)
		return len(found) > 0
	}, func() any { return found })
	if len(found) != 1 || found[0].World != "live" {
		t.Errorf("it found %+v", found)
	}
}

func TestALiarCanNeitherFakeAnEntryNorMakeANodeFetchMuch(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		owner, liar, seeker := m.add(), m.add(), m.add()
		honest := owner.publish(folder(t, stallWorld("stall", declaresShop))).Name
		plain := owner.publish(folder(t, stallWorld("plain", "")))
		heavy, noise := folder(t, stallWorld("heavy", "")), rand.NewChaCha8([32]byte{})
		for i := range 8 {
			script := make([]byte, 1<<20)
			_, _ = noise.Read(script)
			if err := os.WriteFile(filepath.Join(heavy, fmt.Sprintf("server/shop%d.npl", i)), fmt.Appendf(nil, "--%x", script[:1<<19]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		liar.hint(liar.publish(heavy).Name, plain.Name, plain.Release, "k51qzi5uqu5dlo6vzp5x3w7mt8iokaqbegrbynggjngl4mzusc9apbos949z4w", "?peer=", honest)
		flooder := m.add()
		flooder.hint(slices.Repeat([]string{plain.Name}, 10_000)...)

		before, began := m.Traffic(seeker.Node), time.Now()
		seeker.expectShops("stall")
		if got := m.Traffic(seeker.Node).Since(before).BytesIn; got > 3<<20 || time.Since(began) > 8*time.Second {
			t.Errorf("the search took %d bytes and %v of virtual time", got, time.Since(began))
		}
	})
}

func TestOneWorldCannotFillTheResults(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		owner, mall := m.add(), stallWorld("mall", declaresShop)
		for i := range 40 {
			mall += fmt.Sprintf("-- server/shop%d.npl --\n%s", i, declaresShop)
		}
		for i := range 5 {
			owner.publish(folder(t, strings.Replace(mall, "mall", fmt.Sprint("mall", i), 1)))
		}
		owner.publish(folder(t, stallWorld("stall", declaresShop)))
		counts, offers := map[string]int{}, must(m.add().Find(t.Context(), shopIRI))
		for _, offer := range offers {
			counts[offer.World]++
		}
		if len(offers) != 32 || len(counts) != 6 {
			t.Errorf("it found %v", counts)
		}
	})
}

func TestQuickAnnouncersOfManyWorldsCannotCrowdOutASlowOne(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		crowd, owner := m.add(), m.add()
		var names []string
		for i := range npl.MaxFound {
			names = append(names, crowd.publish(folder(t, stallWorld(fmt.Sprint("clone", i), declaresShop))).Name)
		}
		for i := range 17 {
			m.add().hint(names[2*i%len(names):][:2]...)
		}
		owner.hintAfter(3*time.Second, owner.publish(folder(t, stallWorld("stall", declaresShop))).Name)
		offers := must(m.add().Find(t.Context(), shopIRI))
		if len(offers) != npl.MaxFound || !slices.ContainsFunc(offers, func(o npl.Offer) bool { return o.World == "stall" }) {
			t.Errorf("it found %d, and they should be %d with the stall: %v", len(offers), npl.MaxFound, offers)
		}
	})
}

// A newcomer to a small mesh causes the same announcement as the passing of hours does.
func TestInterfacesAreAnnouncedAgain(t *testing.T) {
	inSimulatedMesh(t, func(t *testing.T, m *mesh) {
		owner := m.Nodes()[0]
		must(owner.Publish(t.Context(), folder(t, stallWorld("stall", declaresShop)), node.PublishOptions{}))
		newcomer := m.add()
		time.Sleep(10 * time.Second)
		_ = owner.Close()
		for provider := range node.TransportOf(newcomer.Node).DHT.FindProvidersAsync(t.Context(), shopKey, 0) {
			if provider.ID.String() == owner.ID() {
				return
			}
		}
		t.Error("the newcomer was not told")
	})
}
