package lan

import (
	"bytes"
	"context"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"
	"github.com/multiformats/go-multiaddr"
)

const someone = "/p2p/12D3KooWHnZnufPWhB5snWWroykRvFbj5RKdmUSHEDvcF3QAnskJ"

var office = subnets{netip.MustParsePrefix("192.168.1.2/24")}

func TestOnlyNeighboursAreAnswered(t *testing.T) {
	mesh := mocknet.New()
	defer mesh.Close()
	at := func(ip string) *LAN {
		key, _, err := crypto.GenerateEd25519Key(nil)
		var h host.Host
		if err == nil {
			h, err = mesh.AddPeer(key, multiaddr.StringCast("/ip4/"+ip+"/tcp/1"))
		}
		if err != nil {
			t.Fatal(err)
		}
		l := &LAN{host: h}
		l.own.Store(&office)
		return l
	}
	server, worlds := at("192.168.1.2"), []World{{Namespace: "k51", Title: "inn", Players: 2, Dev: true}}
	server.Serve(func(context.Context) []World { return worlds })
	askers := map[*LAN][]World{at("192.168.1.3"): worlds, at("192.168.2.3"): nil, at("11.1.0.2"): nil}
	if mesh.LinkAll() != nil || mesh.ConnectAllButSelf() != nil {
		t.Fatal("cannot connect the mesh")
	}
	for asker, want := range askers {
		if offer, err := asker.ask(t.Context(), server.host.ID()); !reflect.DeepEqual(offer.Worlds, want) || (err == nil) != (want != nil) {
			t.Errorf("%v got %+v, %v", asker.host.Addrs(), offer, err)
		}
	}
}

func TestAnAnswerLeadsOnlyIntoTheLAN(t *testing.T) {
	info := office.parseAnswer([]string{
		addrKey + "/ip4/11.1.0.2/tcp/1" + someone, addrKey + "/ip4/127.0.0.1/tcp/22" + someone, addrKey + "/dns/example.org/tcp/1" + someone,
		addrKey + "/ip4/192.168.1.9/tcp/1" + someone + "/p2p-circuit" + someone, addrKey + someone, "junk",
		addrKey + "/ip4/192.168.1.9/tcp/1" + someone,
	})
	if len(info.Addrs) != 1 || info.Addrs[0].String() != "/ip4/192.168.1.9/tcp/1" {
		t.Errorf("it would dial %v", info)
	}
}

func TestARentedServersSubnetIsNoLAN(t *testing.T) {
	for subnet, want := range map[string]bool{
		"192.168.1.2/24": true, "169.254.1.2/16": true, "fd00::2/64": true, "3fff::2/64": true,
		"11.1.0.2/24": false, "100.64.0.2/10": false, "fe80::2/64": false, "3fff::2/48": false,
	} {
		if isLAN(netip.MustParsePrefix(subnet)) != want {
			t.Errorf("%s: want %v", subnet, want)
		}
	}
}

func TestTheLargestListingFitsAndALargerIsRefused(t *testing.T) {
	world := World{Namespace: strings.Repeat("k", 64), Title: "x" + strings.Repeat("é", maxTitle), Players: maxPlayers, Dev: true}
	var wire bytes.Buffer
	if err := writeListing(&wire, slices.Repeat([]World{world}, 2*MaxWorlds)); err != nil {
		t.Fatal(err)
	}
	if got, err := readListing(&wire); err != nil || len(got) != MaxWorlds || len(got[0].Title) != maxTitle-1 {
		t.Errorf("read %d worlds: %v", len(got), err)
	}
	for i, worlds := range [][]World{make([]World, MaxWorlds+1), {world}, {{Players: -1}}, {{Namespace: strings.Repeat("k", maxListing)}}} {
		data, _ := cbor.Marshal(listing{worlds})
		if _, err := readListing(bytes.NewReader(data)); err == nil {
			t.Errorf("listing %d was taken", i)
		}
	}
}

func FuzzListing(f *testing.F) {
	seed, _ := cbor.Marshal(listing{[]World{{Namespace: "k51", Title: "inn", Players: 1}}})
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if worlds, _ := readListing(bytes.NewReader(data)); len(worlds) > MaxWorlds {
			t.Errorf("%d worlds", len(worlds))
		}
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add(addrKey + "/ip4/192.168.1.9/tcp/1" + someone)
	f.Fuzz(func(t *testing.T, text string) {
		for _, addr := range office.parseAnswer(strings.Fields(text)).Addrs {
			if !strings.Contains(addr.String(), "192.168.1.") {
				t.Errorf("it would dial %v", addr)
			}
		}
	})
}
