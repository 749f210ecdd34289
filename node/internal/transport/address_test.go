package transport

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
)

const (
	someRelay = "/p2p/12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	via       = someRelay + "/p2p-circuit"
)

func parseAll(list string) (addrs []multiaddr.Multiaddr) {
	for text := range strings.FieldsSeq(list) {
		addrs = append(addrs, multiaddr.StringCast(text))
	}
	return addrs
}

func spell(addrs []multiaddr.Multiaddr) string { return strings.Join(texts(addrs), " ") }

func TestALinkHasTheLANAndOneAddressOfEachKindThatWorksFromOutside(t *testing.T) {
	for all, want := range map[string]string{
		"/ip4/127.0.0.1/tcp/1":              "/ip4/127.0.0.1/tcp/1",
		"/ip4/11.0.0.1/udp/1/quic-v1":       "/ip4/11.0.0.1/udp/1/quic-v1",
		"/ip6/::1/tcp/1 /ip6/fd00::1/tcp/1": "/ip6/fd00::1/tcp/1",
		"/ip4/127.0.0.1/tcp/1 /ip4/10.0.0.2/udp/1/quic-v1 /ip4/10.0.0.2/tcp/1 /ip4/11.0.0.1/udp/1/quic-v1 /ip4/11.0.0.1/tcp/1":                     "/ip4/10.0.0.2/tcp/1 /ip4/11.0.0.1/tcp/1",
		"/ip6/3fff::2/tcp/1 /ip6/3fff::3/tcp/1 /ip4/10.0.0.2/tcp/1 /ip4/172.17.0.1/tcp/1 /ip4/11.0.0.8/tcp/1" + via + " /ip4/11.0.0.9/tcp/1" + via: "/ip4/10.0.0.2/tcp/1 /ip4/11.0.0.8/tcp/1" + via + " /ip6/3fff::2/tcp/1 /ip4/11.0.0.9/tcp/1" + via,
		"/ip4/172.17.0.1/tcp/1 /ip4/192.168.1.2/tcp/1": "/ip4/192.168.1.2/tcp/1 /ip4/172.17.0.1/tcp/1",
		"/ip4/11.0.0.1/tcp/1 /dns/home.example/tcp/1":  "/dns/home.example/tcp/1 /ip4/11.0.0.1/tcp/1",
	} {
		if got := spell(few(parseAll(all))); got != want {
			t.Errorf("of %s\ngot  %s\nwant %s", all, got, want)
		}
	}
}

func TestARelayedAddressAlsoLeadsToItsRelayAndToQUIC(t *testing.T) {
	node := startLocal(t, Config{})
	reader := &Transport{Host: node.Host, scout: &scout{}}
	other := startLocal(t, Config{}).Host.ID().String()
	peers, err := reader.parsePeers([]string{"/ip4/11.0.0.1/tcp/7" + via + "/p2p/" + other, "/ip4/10.0.0.2/tcp/8/p2p/" + other})
	if err != nil || len(peers) != 2 || "/p2p/"+peers[1].ID.String() != someRelay {
		t.Fatalf("got %v, %v", peers, err)
	}
	for i, want := range []string{"/ip4/11.0.0.1/tcp/7" + via + " /ip4/11.0.0.1/udp/7/quic-v1" + via + " /ip4/10.0.0.2/tcp/8", "/ip4/11.0.0.1/tcp/7 /ip4/11.0.0.1/udp/7/quic-v1"} {
		if got := spell(sorted(peers[i].Addrs)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheLANIsDialledFirstThenIPv4AndQUICAndARelayLast(t *testing.T) {
	want := "/ip4/10.0.0.1/udp/1/quic-v1 /ip4/11.0.0.1/udp/1/quic-v1 /ip6/3fff::1/udp/1/quic-v1 /ip4/11.0.0.1/tcp/1 /ip4/11.0.0.2/udp/1/quic-v1" + via
	addrs := parseAll(want)
	slices.Reverse(addrs)
	for i, ranked := range slices.SortedStableFunc(slices.Values(rankDials(addrs)), func(a, b network.AddrDelay) int { return cmp.Compare(a.Delay, b.Delay) }) {
		addrs[i] = ranked.Addr
	}
	if got := spell(addrs); got != want {
		t.Errorf("got %s", got)
	}
	if alone := rankDials(addrs[4:]); alone[0].Delay != 0 {
		t.Errorf("an only address waits %v", alone[0].Delay)
	}
}

var announcements = map[string]string{
	"11.0.0.1":                        "/ip4/11.0.0.1/tcp/9 /ip4/11.0.0.1/udp/9/quic-v1",
	"3fff::1":                         "/ip6/3fff::1/tcp/9 /ip6/3fff::1/udp/9/quic-v1",
	"[3fff::1]:5":                     "/ip6/3fff::1/tcp/5 /ip6/3fff::1/udp/5/quic-v1",
	"home.example:5":                  "/dns/home.example/tcp/5 /dns/home.example/udp/5/quic-v1",
	"/ip4/11.0.0.1/tcp/5":             "/ip4/11.0.0.1/tcp/5",
	"/dns4/a.example/udp/5/quic-v1":   "/dns4/a.example/udp/5/quic-v1",
	"":                                "",
	"4001":                            "",
	"11.0.0.256":                      "",
	"0.0.0.0":                         "",
	"11.0.0.1:0":                      "",
	"11.0.0.1:70000":                  "",
	"11.0.0.1:5/ws":                   "",
	"http://home.example":             "",
	"/ip4/11.0.0.1/udp/5":             "",
	"/tcp/5/tcp/5":                    "",
	"/ip4/11.0.0.1/tcp/5" + someRelay: "",
}

func TestAnnouncedAddresses(t *testing.T) {
	for text, want := range announcements {
		if addrs, err := ParseAnnounced(text, 9); spell(addrs) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %v, %v", text, addrs, err)
		}
	}
}

func FuzzParseAnnounced(f *testing.F) {
	for text := range announcements {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		addrs, _ := ParseAnnounced(text, 9)
		if slices.ContainsFunc(addrs, func(addr multiaddr.Multiaddr) bool { return doorOf(addr).port == 0 }) || len(few(addrs)) > 1 {
			t.Errorf("got %v", addrs)
		}
	})
}

func FuzzReadRequest(f *testing.F) {
	for _, seed := range []string{"\x00\x0f\xa1", "\x01\x0f\xa1", "\x02\x00\x01", "\x00\x00\x00", "\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := readRequest(bytes.NewReader(data)); err == nil && (d.port == 0 || !bytes.HasPrefix(data, d.request())) {
			t.Errorf("got %v", d)
		}
	})
}

// The gate is only asked: nothing is dialled.
func TestStrangersCannotAimTheNodeAtPrivateAddresses(t *testing.T) {
	g := gate{inhabited: map[netip.Prefix]bool{}, subnets: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/8"), netip.MustParsePrefix("192.168.1.5/24")}}
	check := func(id peer.ID, want bool, list string) {
		t.Helper()
		for _, addr := range parseAll(list) {
			if g.InterceptAddrDial(id, addr) != want {
				t.Errorf("%s: want %v", addr, want)
			}
		}
	}
	const private = "/ip4/127.0.0.1/tcp/4001 /ip6/::1/tcp/4001 /ip6/::ffff:127.0.0.1/tcp/4001 /ip4/192.168.2.1/tcp/4001 /ip4/192.168.1.1/tcp/80 " +
		"/ip4/169.254.7.7/tcp/4001 /ip6/fd00::1/tcp/4001 /ip4/100.64.0.1/tcp/4001 /ip4/224.0.0.1/udp/4001/quic-v1 /ip4/10.0.0.1/tcp/22"
	check("stranger", true, "/ip4/11.0.0.1/tcp/443 /ip4/192.168.1.9/tcp/4001")
	check("stranger", false, private+" /ip4/10.7.0.1/tcp/4001")
	g.name("friend")
	check("friend", true, private)
	g.InterceptSecured(network.DirInbound, "colleague", fakeConn{from: multiaddr.StringCast("/ip4/10.3.0.1/tcp/4001")})
	check("stranger", true, "/ip4/10.7.0.1/tcp/4001")
	check("stranger", false, private)
}
