package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/node/internal/control"
	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/gateway"
	"paranode/npl"
)

// DISOptions adjust BridgeDIS. Each zero is a default, but one address is needed.
type DISOptions struct {
	// Listen and Send are UDP addresses: unicast, broadcast or multicast.
	Listen string `json:"listen"`
	Send   string `json:"send"`
	// Origin is "LATITUDE,LONGITUDE[,HEIGHT]" of the world's 0, 0, 0.
	Origin string `json:"origin"`
	// Group is the hosted group whose scene is bridged. The default is the first.
	Group string `json:"group"`
	// Version is that of what is sent, 6 or 7.
	Version  uint8 `json:"version"`
	Exercise uint8 `json:"exercise"`
	// The defaults of Site and Application come from the world's name and the node's.
	Site        uint16        `json:"site"`
	Application uint16        `json:"application"`
	Heartbeat   time.Duration `json:"heartbeat_ns"`
	Timeout     time.Duration `json:"timeout_ns"`
	// Report, unless nil, hears when the bridge is up, of changes, and of its end.
	Report func(DISStatus) `json:"-"`
}

// DISStatus is how a bridge is doing.
type DISStatus = gateway.Status

// gatewayPatience is as long as a send waits for a host.
const gatewayPatience = deliveryTimeout

// BridgeDIS joins a world to a DIS exercise until ctx ends, through changes of host.
func (n *Node) BridgeDIS(ctx context.Context, link string, options DISOptions) error {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return err
	}
	if npl.IsRelease(parsed.Namespace) {
		return errors.New("cannot bridge a release, which has no host: give the link of its name")
	}
	cfg := gateway.Config{Listen: options.Listen, Send: options.Send, Local: n.cfg.Local, Patience: gatewayPatience, Report: options.Report}
	if cfg.Report == nil {
		cfg.Report = func(DISStatus) {}
	}
	if cfg.Settings, err = options.settings(parsed.Namespace, n.ID()); err != nil {
		return err
	}
	if _, err := n.bridgedGroup(ctx, parsed, options.Group); err != nil {
		return err
	}
	cfg.Dial = func(ctx context.Context) (s gateway.Stream, world, group string, err error) {
		if group, err = n.bridgedGroup(ctx, parsed, options.Group); err == nil {
			s, err = n.dialGroup(ctx, parsed.Namespace, group)
		}
		return s, parsed.Namespace, group, err
	}
	if err := gateway.Run(ctx, cfg); err != nil {
		return fmt.Errorf("cannot bridge %s: %w", parsed.Namespace, err)
	}
	return nil
}

func (o DISOptions) settings(world, node string) (dis.Settings, error) {
	number := func(name string) uint16 { return uint16(crc32.ChecksumIEEE([]byte(name))%pdu.MaxNumber) + 1 }
	origin, err := dis.ParseOrigin(cmp.Or(o.Origin, "0,0"))
	if err != nil {
		return dis.Settings{}, fmt.Errorf("bad origin: %w", err)
	}
	s := dis.Settings{
		Version: cmp.Or(o.Version, 7), Exercise: cmp.Or(o.Exercise, 1), Origin: origin,
		Site: cmp.Or(o.Site, number(world)), Application: cmp.Or(o.Application, number(node)),
		Heartbeat: cmp.Or(o.Heartbeat, dis.DefaultHeartbeat), Timeout: cmp.Or(o.Timeout, dis.DefaultTimeout),
	}
	return s, s.Check()
}

// bridgedGroup goes by the newest release.
func (n *Node) bridgedGroup(ctx context.Context, link npl.Link, wanted string) (string, error) {
	edition, err := n.catalog.OpenToRun(ctx, link)
	if err != nil {
		return "", err
	}
	ns, err := edition.Namespace(ctx)
	if err != nil {
		return "", err
	}
	names := groupNames(ns)
	if wanted != "" && !slices.Contains(names, wanted) {
		return "", fmt.Errorf("%s has no hosted group %q: `paranode groups` lists them", link.Namespace, wanted)
	}
	return cmp.Or(wanted, names[0]), nil
}

func (n *Node) dialGroup(ctx context.Context, world, group string) (gateway.Stream, error) {
	n.keeper.Seek(world, group)
	host, _ := n.hosts.Host(world, group)
	if host == n.transport.Host.ID() {
		near, far := net.Pipe()
		n.background(n.ctx, func(ctx context.Context) { n.serveGateway(ctx, far, host.String()) })
		return near, nil
	}
	if host == "" {
		return nil, errors.New("its host is not known")
	}
	// A standby may take over while a dead host is being called.
	ctx, cancel := context.WithTimeout(ctx, gatewayPatience/2)
	defer cancel()
	if n.transport.Host.Network().Connectedness(host) != network.Connected {
		if err := n.transport.Connect(ctx, host); err != nil {
			return nil, err
		}
	}
	return n.transport.Host.NewStream(ctx, host, gateway.Protocol)
}

type disRequest struct {
	Link string `json:"link"`
	DISOptions
}

func (n *Node) serveDIS(ctx context.Context, r disRequest, send func(DISStatus)) error {
	r.Report = send
	return n.BridgeDIS(ctx, r.Link, r.DISOptions)
}

// BridgeDIS is Node.BridgeDIS. It also fails if the node stops.
func (c Client) BridgeDIS(ctx context.Context, link string, options DISOptions) error {
	at, err := c.control()
	if err != nil {
		return err
	}
	err = control.Watch(ctx, at.URL, at.Token, "dis", disRequest{link, options}, func(status DISStatus) {
		if options.Report != nil {
			options.Report(status)
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
