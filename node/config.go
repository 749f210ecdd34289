package node

import (
	"io/fs"
	"log/slog"
	"net"

	"paranode/npl"
)

// DefaultUpload is 2 Mbit/s, which most homes can spare.
const DefaultUpload = 250_000

// Network is a network other than the machine's, such as a simulated one.
type Network interface {
	// ListenPacket opens the connection that carries all of a node's traffic, which
	// the node closes. Its LocalAddr is the *net.UDPAddr at which others reach it.
	ListenPacket() (net.PacketConn, error)
}

// Config describes a Node. The zero value is a node with a temporary home that
// listens on every interface.
type Config struct {
	// Home is the folder for the node's keys and data. If it is empty, a
	// temporary one is made, and removed by Close.
	Home string
	// Local listens on and dials loopback only.
	Local bool
	// Network, unless nil, is used in place of the machine's, and Local is ignored.
	// The node then has no control API.
	Network Network
	// Port is listened on for TCP and QUIC, and must be free. Zero is the home's last
	// port if that is free, or else any.
	Port int
	// NoLAN keeps the node from finding, and from being found by, others on the LAN.
	NoLAN bool
	// Announce are addresses that are forwarded to the node: multiaddrs, HOST:PORT, or
	// a HOST whose port is the node's own.
	Announce []string
	// NoPortMapping does not ask the router to forward the port.
	NoPortMapping bool
	// Relay bounds what the node relays for others, if it can be reached.
	Relay RelayLimits
	// Bootstrap are multiaddrs of peers, of which one must be reachable.
	Bootstrap []string
	// MeshKey closes the mesh to nodes without it. The home remembers it, so nil is
	// the home's key if it has one, and another is refused: see SetHomeMeshKey.
	MeshKey MeshKey
	// IPFS also announces and looks up names, releases and peers on the public IPFS
	// network, and uses its relays. A closed mesh refuses it.
	IPFS bool
	// IPFSBootstrap are multiaddrs that replace the standard entrances to that network.
	IPFSBootstrap []string
	// Limits are the budgets of every group that runs here.
	Limits npl.Limits
	// Upload is the bytes a second that the node may spend on movement. Zero is
	// DefaultUpload.
	Upload int64
	// ServeRate and FetchRate are the bytes a second at which the node may send and
	// fetch worlds' files, shared evenly among peers. Zero is no limit.
	ServeRate, FetchRate int64
	// MaxDownload is the bytes that playing one world may make the node fetch while it
	// runs, and the largest release that it gets or pins. Zero is DefaultMaxDownload.
	MaxDownload int64
	// Cache is the bytes of blocks that the node keeps besides what is pinned,
	// published or hosted. Zero is DefaultCache.
	Cache int64
	// Transient is for a node that will leave after one job. It does not
	// publish, host or announce, so nobody comes to depend on it.
	Transient bool
	// Examined has a transient node try to be reachable as a lasting one would, for Doctor.
	Examined bool
	// ControlPort is the control API's on loopback, and must be free. Zero is any.
	ControlPort int
	// ControlTokenFile keeps the API's token from one start to the next, and is made if
	// it is absent. If it is empty each start has a new token.
	ControlTokenFile string
	// ConsolePage, unless nil, is a web page with an index.html, which the control API
	// serves to those who come by Client.ConsoleLink.
	ConsolePage fs.FS
	// Log takes scripts' errors and logs, and what hosted groups print. Its
	// messages may hold any bytes, and docs/operating.md lists its attributes. Nil discards them.
	Log *slog.Logger
}
