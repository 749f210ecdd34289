package transport

import (
	"net/netip"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
	rcmgr "github.com/libp2p/go-libp2p/p2p/host/resource-manager"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/proto"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"
	"github.com/libp2p/go-libp2p/p2p/protocol/holepunch"
	"github.com/libp2p/go-libp2p/p2p/protocol/identify"
	"github.com/libp2p/go-libp2p/x/rate"
	"github.com/multiformats/go-multiaddr"
)

// What a machine with ample memory allows. libp2p's own limits would let one with
// 8 GiB be called by 128 peers, and by 8 from one address.
const (
	// maxConns has room for a world's players and onlookers, and for the DHT.
	maxConns = 2560
	// maxArriving connections are in their handshake, as when a host has restarted
	// and all its players call at once.
	maxArriving = 512
	// streamsPerConn covers presence, mail, the DHT and Bitswap in both directions.
	streamsPerConn = 8
	// maxPeerStreams of one protocol join every pair of two nodes' groups.
	maxPeerStreams = 256
	// maxWindows is memory promised and seldom used: 256 KiB for each stream on TCP.
	maxWindows = 2 << 30
	// A classroom shares one address, and may come again after a minute.
	connsPerAddress   = 64
	addressCallsBurst = 2 * connsPerAddress
	addressCallsRate  = 2
)

// What peers' streams may take. Each is a pool, which a flood cannot keep from others.
const (
	// maxIncoming leaves a part of maxWindows for the node's own streams.
	maxIncoming = 7168
	// maxUnnamed streams have yet to name their protocol, for which they have namingTime.
	maxUnnamed = 512
	namingTime = 10 * time.Second
	// maxBrief streams of one protocol each last for a request.
	maxBrief = 256
	// maxFrameBytes holds about 90 blocks on their way. Only frames over smallFrame count.
	maxFrameBytes = 96 << 20
	smallFrame    = 32 << 10
	// largestFrame is more than any reader takes.
	largestFrame = 8 << 20
)

// streamRule is for the protocols whose IDs have a prefix. Any other may have maxConns.
type streamRule struct {
	prefix  string
	streams int
	// framed protocols send large frames, whose varint length follows lead bytes.
	framed bool
	lead   int
}

var streamRules = []streamRule{
	{prefix: "/ipfs/id/", streams: maxBrief},
	{prefix: "/paranode/kad/", streams: maxBrief},
	{prefix: "/paranode/record/", streams: maxBrief},
	{prefix: "/paranode/find/", streams: maxBrief},
	{prefix: "/paranode/claim/", streams: maxBrief},
	{prefix: "/paranode/insight/", streams: maxBrief},
	{prefix: "/paranode/dis/", streams: maxBrief},
	{prefix: "/ipfs/bitswap", streams: maxConns, framed: true},
	{prefix: "/paranode/mail/", streams: maxConns, framed: true, lead: 1},
	{prefix: "/paranode/presence/", streams: 2 * maxConns},
	{prefix: "/paranode/movable/", streams: maxIncoming}, // what it carries has its own rule
}

// The address book.
const (
	// maxBookPeers, beside those connected or in the routing table, cover many lookups.
	maxBookPeers = 4096
	// maxBookAddrs cover two transports on many interfaces, and relays.
	maxBookAddrs     = 32
	maxBookProtocols = 64
	// maxBookText and maxAddrParts hold a relayed address with a DNS name.
	maxBookText, maxAddrParts = 256, 12
)

func scalingLimits(room capacity) rcmgr.ScalingLimitConfig {
	limits := rcmgr.DefaultLimits
	libp2p.SetDefaultServiceLimits(&limits)
	allow := func(l *rcmgr.BaseLimit, conns, streams int) {
		l.Conns, l.ConnsInbound, l.ConnsOutbound, l.FD = conns, conns, conns, conns
		l.Streams, l.StreamsInbound, l.StreamsOutbound = streams, streams, streams
	}
	allow(&limits.SystemBaseLimit, room.conns, room.conns*streamsPerConn)
	limits.SystemBaseLimit.Memory, limits.SystemLimitIncrease = room.windows, rcmgr.BaseLimitIncrease{}
	// The limits on streams are above the pools, which must be the first to fill.
	allow(&limits.TransientBaseLimit, maxArriving, 4*maxUnnamed)
	allow(&limits.ProtocolBaseLimit, 0, 4*maxConns)
	allow(&limits.ProtocolPeerBaseLimit, 0, maxPeerStreams)
	arriving := rcmgr.BaseLimit{Memory: 32 << 20}
	allow(&arriving, 0, 2*maxArriving+2*maxBrief)
	limits.AddServiceLimit(identify.ServiceName, arriving, rcmgr.BaseLimitIncrease{})
	limits.AddProtocolLimit(identify.ID, arriving, rcmgr.BaseLimitIncrease{})
	limits.AddProtocolLimit(identify.IDPush, arriving, rcmgr.BaseLimitIncrease{})
	// A relay has two streams for each circuit, and may be asked for several punches at once.
	circuits, peerShare := rcmgr.BaseLimit{Memory: 128 << 20}, rcmgr.BaseLimit{Memory: 16 << 20}
	allow(&circuits, 0, 2*maxConns)
	allow(&peerShare, 0, maxPeerStreams)
	for _, service := range []string{relay.ServiceName, holepunch.ServiceName} {
		limits.AddServiceLimit(service, circuits, rcmgr.BaseLimitIncrease{})
	}
	limits.AddServicePeerLimit(relay.ServiceName, peerShare, rcmgr.BaseLimitIncrease{})
	limits.AddProtocolLimit(holepunch.Protocol, circuits, rcmgr.BaseLimitIncrease{})
	for _, name := range []protocol.ID{proto.ProtoIDv2Hop, proto.ProtoIDv2Stop} {
		limits.AddProtocolLimit(name, circuits, rcmgr.BaseLimitIncrease{})
		limits.AddProtocolPeerLimit(name, peerShare, rcmgr.BaseLimitIncrease{})
	}
	return limits
}

func newResources(limits rcmgr.ConcreteLimitConfig) (network.ResourceManager, error) {
	calls := rate.Limit{RPS: addressCallsRate, Burst: addressCallsBurst}
	site := rate.Limit{RPS: 4 * addressCallsRate, Burst: 4 * addressCallsBurst}
	resources, err := rcmgr.NewResourceManager(rcmgr.NewFixedLimiter(limits),
		rcmgr.WithMetricsDisabled(),
		rcmgr.WithLimitPerSubnet(
			[]rcmgr.ConnLimitPerSubnet{{PrefixLength: 32, ConnCount: connsPerAddress}},
			[]rcmgr.ConnLimitPerSubnet{{PrefixLength: 56, ConnCount: connsPerAddress}, {PrefixLength: 48, ConnCount: 4 * connsPerAddress}}),
		rcmgr.WithConnRateLimiters(&rate.Limiter{
			NetworkPrefixLimits: []rate.PrefixLimit{{Prefix: netip.MustParsePrefix("127.0.0.0/8")}, {Prefix: netip.MustParsePrefix("::1/128")}},
			SubnetRateLimiter: rate.SubnetLimiter{
				IPv4SubnetLimits: []rate.SubnetLimit{{PrefixLength: 32, Limit: calls}},
				IPv6SubnetLimits: []rate.SubnetLimit{{PrefixLength: 56, Limit: calls}, {PrefixLength: 48, Limit: site}},
				GracePeriod:      time.Minute,
			},
		}))
	return circuitsApart{resources}, err
}

// circuitsApart does not count the peers who come through a relay as sharing its address.
type circuitsApart struct{ network.ResourceManager }

func (r circuitsApart) OpenConnection(dir network.Direction, fd bool, from multiaddr.Multiaddr) (network.ConnManagementScope, error) {
	if isRelayed(from) {
		from = multiaddr.StringCast("/ip4/127.0.0.1/tcp/0") // which alone has no limit
	}
	return r.ResourceManager.OpenConnection(dir, fd, from)
}
