package main

import (
	"strings"

	"github.com/spf13/pflag"

	"paranode/node"
)

const (
	// maxRelayed circuits or reservations are what a node's connections have room for.
	maxRelayed = 2048

	lanOnlyAdvice = "Friends elsewhere need one node that can be reached: give its address with --bootstrap, or forward a port to this machine and give --port and --announce."
)

// reachFlags say how a node is reached, and what it relays for others.
type reachFlags struct {
	announce               announced
	noPortMapping, noRelay bool
	circuits, reservations count
	rate                   rate
}

func (r *reachFlags) add(flags *pflag.FlagSet) {
	r.circuits = count{value: node.DefaultRelayCircuits, least: 1, most: maxRelayed}
	r.reservations = count{value: node.DefaultRelayReservations, least: 1, most: maxRelayed}
	flags.Var(&r.announce, "announce", "`HOST[:PORT]` or multiaddr that is forwarded to this node (repeatable)")
	flags.BoolVar(&r.noPortMapping, "no-port-mapping", false, "do not ask the router to forward the port by UPnP or NAT-PMP")
	flags.BoolVar(&r.noRelay, "no-relay", false, "do not relay for other nodes")
	flags.Var(&r.circuits, "relay-circuits", "`N` connections that the node relays at once")
	flags.Var(&r.reservations, "relay-reservations", "`N` nodes that can be called through this one")
	flags.Var(&r.rate, "relay-rate", "`RATE` that all relayed connections share (default 10Mbit)")
}

func (r *reachFlags) apply(cfg node.Config) node.Config {
	cfg.Announce, cfg.NoPortMapping = r.announce, r.noPortMapping
	cfg.Relay = node.RelayLimits{Off: r.noRelay, Circuits: int(r.circuits.value), Reservations: int(r.reservations.value), Rate: int64(r.rate)}
	return cfg
}

type announced []string

func (a *announced) Type() string   { return "address" }
func (a *announced) String() string { return strings.Join(*a, " ") }

func (a *announced) Set(text string) error {
	text = strings.TrimSpace(text)
	if err := node.CheckAnnounce(text); err != nil {
		return err
	}
	*a = append(*a, text)
	return nil
}
