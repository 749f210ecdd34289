package node_test

import (
	"flag"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/crypto"

	"paranode/dht"
	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
)

var resolvers = flag.Int("resolvers", 6, "nodes in TestAResolveIsQuickAndNeverStaleAfterAPublish")

func TestAResolveIsQuickAndNeverStaleAfterAPublish(t *testing.T) {
	const roundTrip = 50 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		m := &mesh{must(testnet.Simulate(t.Context(), *resolvers, testnet.Link{RoundTrip: roundTrip})), t}
		t.Cleanup(func() { _ = m.Close() })
		nodes, publisher := m.Nodes(), m.add()
		// All names lead to a release that the askers have, so that opening only resolves.
		release, mesh := publisher.publish(folder(t, "local nothing")).Release, node.TransportOf(publisher.Node).DHT
		var waits []time.Duration
		var traffic int64
		for _, asker := range nodes[:min(len(nodes), 30)] {
			open := func(id string) uint64 {
				return must(node.CatalogOf(asker).Open(t.Context(), npl.Link{Namespace: id})).Record.Seq
			}
			open(release)
			key, _, _ := crypto.GenerateEd25519Key(nil)
			for seq := range uint64(2) {
				record := must(dht.Sign(key, cid.MustParse(release), seq+1, nil, time.Now()))
				must(mesh.Put(t.Context(), record))
				began, before := time.Now(), m.Traffic(asker)
				if got := open(record.Name.String()); got != record.Seq {
					t.Errorf("resolved to sequence %d just after %d was put", got, record.Seq)
				}
				if seq == 0 {
					waits = append(waits, time.Since(began))
					time.Sleep(10 * roundTrip) // the lookup goes on to its end
					used := m.Traffic(asker).Since(before)
					traffic += used.BytesIn + used.BytesOut
				}
			}
		}
		slices.Sort(waits)
		median := waits[len(waits)/2]
		t.Logf("a cold resolve: median %v, longest %v, %d bytes on the wire", median, slices.Max(waits), traffic/int64(len(waits)))
		if median > 3*roundTrip {
			t.Error("that is more than 3 round trips")
		}
	})
}
