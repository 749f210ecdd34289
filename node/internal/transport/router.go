package transport

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/huin/goupnp"
	igd "github.com/huin/goupnp/dcps/internetgateway2"
	natpmp "github.com/jackpal/go-nat-pmp"
	"github.com/libp2p/go-netroute"
)

const (
	// pmpTime has room for one lost packet. Its client cannot be interrupted.
	pmpTime = 750 * time.Millisecond
	// upnpTime bounds a search, which listens for two seconds, and each request.
	upnpTime = 8 * time.Second
)

// router maps ports. libp2p's own client takes a random one at each start, which
// would break the node's links, and needs four seconds to find the router.
type router interface {
	address(context.Context) (netip.Addr, error)
	// forward gives the port outside that leads to the door, which may not be the wanted one.
	forward(ctx context.Context, d door, wanted uint16) (uint16, error)
	// release has no error, since a lease lapses.
	release(ctx context.Context, d door, outer uint16)
}

// findRouter gives nil if the machine is behind none that maps ports.
func findRouter(ctx context.Context) router {
	routes, err := netroute.New()
	if err != nil {
		return nil
	}
	// Only the default route leads to this address, which is for examples. Nothing is sent to it.
	_, gateway, source, err := routes.Route(net.IPv4(192, 0, 2, 1))
	if ip, _ := netip.AddrFromSlice(source); err != nil || gateway == nil || isPublicIP(ip.Unmap()) {
		return nil
	}
	searches := []func(context.Context) router{func(context.Context) router {
		return answering(ctx, pmpRouter{natpmp.NewClientWithTimeout(gateway, pmpTime)})
	}}
	for _, service := range []string{igd.URN_WANIPConnection_2, igd.URN_WANIPConnection_1, igd.URN_WANPPPConnection_1} {
		searches = append(searches, func(ctx context.Context) router { return findUPnP(ctx, service, source) })
	}
	var searching sync.WaitGroup
	defer searching.Wait()
	ctx, cancel := context.WithTimeout(ctx, upnpTime)
	defer cancel()
	found := make(chan router, len(searches))
	for _, search := range searches {
		searching.Go(func() { found <- search(ctx) })
	}
	for range searches {
		if r := <-found; r != nil {
			return r
		}
	}
	return nil
}

// answering gives nil for a router that has no line to the outside.
func answering(ctx context.Context, r router) router {
	if ip, err := r.address(ctx); err != nil || !ip.IsGlobalUnicast() {
		return nil
	}
	return r
}

func (d door) network() string {
	if d.quic {
		return "udp"
	}
	return "tcp"
}

type pmpRouter struct{ client *natpmp.Client }

func (r pmpRouter) address(context.Context) (netip.Addr, error) {
	answer, err := r.client.GetExternalAddress()
	if err != nil {
		return netip.Addr{}, err
	}
	return netip.AddrFrom4(answer.ExternalIPAddress), nil
}

func (r pmpRouter) forward(_ context.Context, d door, wanted uint16) (uint16, error) {
	answer, err := r.client.AddPortMapping(d.network(), int(d.port), int(wanted), int(leaseTime.Seconds()))
	if err != nil {
		return 0, err
	}
	return answer.MappedExternalPort, nil
}

func (r pmpRouter) release(_ context.Context, d door, _ uint16) {
	_, _ = r.client.AddPortMapping(d.network(), int(d.port), 0, 0)
}

// upnpService is what the three kinds of connection of a UPnP gateway share.
type upnpService interface {
	GetExternalIPAddressCtx(context.Context) (string, error)
	AddPortMappingCtx(ctx context.Context, from string, outer uint16, network string, inner uint16, to string, enabled bool, name string, seconds uint32) error
	DeletePortMappingCtx(ctx context.Context, from string, outer uint16, network string) error
}

type upnpRouter struct {
	service upnpService
	// machine is the node's address on the router's LAN.
	machine net.IP
}

func findUPnP(ctx context.Context, kind string, machine net.IP) router {
	clients, _, _ := goupnp.NewServiceClientsCtx(ctx, kind) // there are none if it fails
	for _, client := range clients {
		var service upnpService = &igd.WANIPConnection1{ServiceClient: client}
		switch kind {
		case igd.URN_WANIPConnection_2:
			service = &igd.WANIPConnection2{ServiceClient: client}
		case igd.URN_WANPPPConnection_1:
			service = &igd.WANPPPConnection1{ServiceClient: client}
		}
		if !client.LocalAddr().Equal(machine) {
			continue
		}
		if r := answering(ctx, upnpRouter{service, machine}); r != nil {
			return r
		}
	}
	return nil
}

func (r upnpRouter) address(ctx context.Context) (netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, upnpTime)
	defer cancel()
	text, err := r.service.GetExternalIPAddressCtx(ctx)
	if err != nil {
		return netip.Addr{}, err
	}
	return netip.ParseAddr(strings.TrimSpace(text))
}

func (r upnpRouter) forward(ctx context.Context, d door, wanted uint16) (_ uint16, err error) {
	ctx, cancel := context.WithTimeout(ctx, upnpTime)
	defer cancel()
	// Some routers take only mappings that never lapse.
	for _, lease := range []time.Duration{leaseTime, 0} {
		err = r.service.AddPortMappingCtx(ctx, "", wanted, strings.ToUpper(d.network()), d.port, r.machine.String(), true, "paranode", uint32(lease.Seconds()))
		if err == nil {
			return wanted, nil
		}
	}
	return 0, err
}

func (r upnpRouter) release(ctx context.Context, d door, outer uint16) {
	_ = r.service.DeletePortMappingCtx(ctx, "", outer, strings.ToUpper(d.network()))
}
