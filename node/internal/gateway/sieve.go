package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
)

// farAway, in metres from the origin, is more likely a wrong origin than a large exercise.
const farAway = 200_000

// listen reads datagrams until the socket is closed.
func (g *gateway) listen() {
	datagram := make([]byte, 1<<16)
	for {
		n, from, err := g.sockets.in.ReadFromUDPAddrPort(datagram)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		for data := range pdu.Split(datagram[:n]) {
			g.sift(data, netip.AddrPortFrom(from.Addr().Unmap(), from.Port()))
		}
	}
}

// sift passes on a PDU that is for the world, and counts any other.
func (g *gateway) sift(data []byte, from netip.AddrPort) {
	p, err := pdu.Decode(data)
	g.mu.Lock()
	defer g.mu.Unlock()
	settings, counts := g.cfg.Settings, &g.counts
	switch {
	case errors.Is(err, pdu.ErrUnknown):
		counts.Unknown++
		g.remarkOnce("unknown", "%s sends what the gateway skips: %v", from, err)
	case err != nil:
		counts.Malformed++
		g.remarkOnce("malformed", "%s sent a malformed PDU: %v", from, err)
	case p.Exercise != settings.Exercise:
		counts.OtherExercise++
		g.remarkOnce("exercise", "%s is in exercise %d, and the gateway in %d: see --exercise", from, p.Exercise, settings.Exercise)
	case settings.Owns(p.Issuer()) && g.isEcho(from):
	case settings.Owns(p.Issuer()):
		counts.Dropped++
		g.remarkOnce("twin", "%s has the gateway's own site and application, %d:%d: see --site", from, settings.Site, settings.Application)
	case !g.brings:
		counts.Dropped++
	default:
		g.noteDistance(p)
		select {
		case g.heard <- bytes.Clone(data):
			counts.Received++
		default:
			counts.Dropped++
			g.remarkOnce("full", "PDUs come faster than the world takes them, and some are dropped")
		}
	}
}

// isEcho reports whether a broadcast may be the gateway's own.
func (g *gateway) isEcho(from netip.AddrPort) bool {
	return g.sockets.out != nil && int(from.Port()) == g.sockets.out.LocalAddr().(*net.UDPAddr).Port
}

func (g *gateway) noteDistance(p *pdu.PDU) {
	if p.State == nil {
		return
	}
	if far := mgl64.Vec3(p.State.Location).Sub(g.origin).Len(); far > farAway {
		g.remarkOnce("far", "entity %s is %.0f km from the origin, at %s: see --origin", p.State.ID, far/1000, dis.Geodetic(p.State.Location))
	}
}

// remarkOnce needs the lock. It tells of the first trouble of each kind, and counts tell the rest.
func (g *gateway) remarkOnce(kind, format string, args ...any) {
	if !g.remarked[kind] {
		g.remarked[kind], g.remarks = true, append(g.remarks, fmt.Sprintf(format, args...))
	}
}
