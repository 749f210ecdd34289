package node

import (
	"net/http"
	"sync"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multiaddr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func newAskTimes() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "paranode_ask_seconds", Help: "From an ask of another group to its reply, for a sample of them.",
		Buckets: []float64{.001, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10},
	})
}

// metricsHandler makes the node's registry at the first scrape, since most never have one.
func (n *Node) metricsHandler() http.HandlerFunc {
	handler := sync.OnceValue(func() http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(nodeMetrics{n}, n.askTimes, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
	})
	return func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) }
}

// nodeMetrics reads the node at each scrape. No label has a world, a peer or any
// other value that a stranger can choose.
type nodeMetrics struct{ *Node }

func (nodeMetrics) Describe(chan<- *prometheus.Desc) {}

func (n nodeMetrics) Collect(out chan<- prometheus.Metric) {
	family := func(kind prometheus.ValueType) func(name, help string, labels ...string) func(int64, ...string) {
		return func(name, help string, labels ...string) func(int64, ...string) {
			desc := prometheus.NewDesc("paranode_"+name, help, labels, nil)
			return func(value int64, labels ...string) {
				out <- prometheus.MustNewConstMetric(desc, kind, float64(value), labels...)
			}
		}
	}
	gauge, counter := family(prometheus.GaugeValue), family(prometheus.CounterValue)

	swarm := n.transport.Host.Network()
	gauge("peers", "Nodes that are connected.")(int64(len(swarm.Peers())))
	connections := gauge("connections", "Open connections.", "transport", "direction")
	for labels, count := range countConnections(swarm.Conns()) {
		connections(count, labels[:]...)
	}
	traffic := counter("traffic_bytes_total", "Bytes on streams.", "protocol", "direction")
	for protocol, volume := range n.transport.Volumes() {
		traffic(volume.In, protocol, "in")
		traffic(volume.Out, protocol, "out")
	}
	gauge("dht_peers", "Nodes in the routing table.")(int64(n.transport.DHT.Size()))
	gauge("store_blocks", "Blocks in the store.")(n.store.Count())
	gauge("store_bytes", "Size of the block store on disk.")(n.store.Bytes())
	gauge("cache_limit_bytes", "Room for blocks that are not pinned, published or hosted.")(n.cacheLimit())

	hosted, played, players := n.meter.Running()
	standby := 0
	for _, ns := range n.namespaceStatuses() {
		standby += len(ns.Standby)
	}
	groups := gauge("groups", "Groups that run here, or whose state is copied here.", "role")
	groups(int64(hosted), "host")
	groups(int64(played), "player")
	groups(int64(standby), "standby")
	gauge("players", "Players in the worlds that are hosted or played here.")(int64(players))
	messages := counter("messages_total", "Messages and replies between groups.", "direction")
	messages(n.meter.Received.Load(), "in")
	messages(n.meter.Sent.Load(), "out")
	counter("instructions_total", "Lua instructions, and work that is charged as such.")(n.meter.Instructions.Load())
	counter("faults_total", "Errors of scripts.")(n.meter.Faults.Load())
	counter("checkpoints_total", "Checkpoints of the groups that are hosted here.")(n.meter.Checkpoints.Load())
	counter("takeovers_total", "Groups that have come here from another host.")(n.meter.Takeovers.Load())
}

// countConnections has every pair of transport and direction, so that none is absent at zero.
func countConnections(conns []network.Conn) map[[2]string]int64 {
	counts := map[[2]string]int64{}
	for _, kind := range []string{"tcp", "quic", "relay"} {
		counts[[2]string{kind, "in"}], counts[[2]string{kind, "out"}] = 0, 0
	}
	for _, conn := range conns {
		labels := [2]string{"tcp", "out"}
		for _, part := range conn.RemoteMultiaddr() {
			switch part.Code() {
			case multiaddr.P_QUIC_V1:
				labels[0] = "quic"
			case multiaddr.P_CIRCUIT:
				labels[0] = "relay"
			}
		}
		if conn.Stat().Direction == network.DirInbound {
			labels[1] = "in"
		}
		counts[labels]++
	}
	return counts
}
