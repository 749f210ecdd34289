package netlab

import (
	"errors"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"
)

type socket struct {
	*net.UDPConn
	t *testing.T
}

func listen(t *testing.T, h *Host) socket {
	s := socket{t: t}
	if err := h.Do(func() (err error) { s.UDPConn, err = net.ListenUDP("udp", &net.UDPAddr{Port: 4001}); return err }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func at(ip string) netip.AddrPort { return netip.AddrPortFrom(netip.MustParseAddr(ip), 4001) }

func (s socket) send(text string, to netip.AddrPort) {
	s.t.Helper()
	if _, err := s.WriteToUDPAddrPort([]byte(text), to); err != nil {
		s.t.Fatal(err)
	}
}

// next requires the next packet's text, and gives its sender.
func (s socket) next(text string) netip.AddrPort {
	s.t.Helper()
	packet := make([]byte, 100)
	_ = s.SetReadDeadline(time.Now().Add(*patience))
	n, from, err := s.ReadFromUDPAddrPort(packet)
	if err != nil || string(packet[:n]) != text {
		s.t.Fatalf("got %q, want %q: %v", packet[:n], text, err)
	}
	return netip.AddrPortFrom(from.Addr().Unmap(), from.Port())
}

func TestOnlyOrdinaryRoutersCanBePunched(t *testing.T) {
	for _, kind := range []Router{Ordinary, RandomPorts} {
		lab := New(t, IPv4)
		third, home := lab.Public("third"), lab.Home("ann", kind)
		stranger := lab.Public("stranger")
		ann, server, other := listen(t, home.Host("ann")), listen(t, third), listen(t, stranger)
		// These fill every neighbour table, so that packets keep their order from here on.
		other.send("hello", at(third.IPv4))
		server.next("hello")
		ann.send("who am I?", at(third.IPv4))
		outside := server.next("who am I?")
		if outside.Addr().String() != home.Router.IPv4 {
			t.Fatalf("Ann was seen at %v", outside)
		}
		other.send("unasked", outside)
		server.send("asked", outside)
		ann.next("asked")

		ann.send("punch", at(stranger.IPv4))
		if hole := other.next("punch"); (hole == outside) != (kind == Ordinary) {
			t.Errorf("router %d showed %v and then %v", kind, outside, hole)
		}
	}
}

func TestTheLabHasNoWayOut(t *testing.T) {
	lab := New(t, IPv4|IPv6)
	third := lab.Public("third")
	server, ann := listen(t, third), listen(t, lab.Home("ann", Ordinary).Host("ann"))
	for _, ip := range []string{third.IPv4, third.IPv6} {
		ann.send(ip, at(ip))
		server.next(ip)
	}
	if third.Bytes() == 0 {
		t.Error("no bytes were counted")
	}
	for _, family := range []string{"-4", "-6"} {
		if routes := lab.core.Exec("", "ip", family, "route", "show", "default"); routes != "" {
			t.Errorf("the internet has the route %s", routes)
		}
	}
	address := third.IPv4
	third.Unplug()
	if _, err := server.WriteToUDPAddrPort(nil, at(address)); !errors.Is(err, syscall.ENETUNREACH) {
		t.Errorf("an unplugged host could send: %v", err)
	}
}
