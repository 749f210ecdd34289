package address

import (
	"reflect"
	"strings"
	"testing"
)

const (
	name    = "k51qzi5uqu5djfh50n3h9ls3s2tknyyovn38cp9qfjerey6f0r9bgsabe7eg69"
	release = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"
	node    = "12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	peer4   = "/ip4/127.0.0.1/tcp/1/p2p/" + node
	peer6   = "/ip6/::1/udp/1/quic-v1/p2p/" + node
)

var links = map[string]Link{
	"para://" + name: {Namespace: name},
	" PARA://" + strings.ToUpper(name) + "/\r\n": {Namespace: name},
	name + `\a\b.npl`:                                                          {Namespace: name, Path: "a/b.npl"},
	"para://" + release + "/a%20b/100%.npl":                                    {Namespace: release, Path: "a%20b/100%.npl"},
	"para://" + release + "/a%20b/мир.npl":                                     {Namespace: release, Path: "a b/мир.npl"},
	"para://QmUNLLsPACCz1vLxQVkXqqLX5R1X345qqfHbsf67hvA3Nn":                    {Namespace: release},
	"para://" + name + "?at=gate&later=1&peer=" + peer4 + "&peer=" + peer6:     {Namespace: name, At: "gate", Peers: []string{peer4, peer6}},
	"para://" + name + "?peer=" + strings.ReplaceAll(peer4, "/", "%2F"):        {Namespace: name, Peers: []string{peer4}},
	"para://" + name + "?peer=" + peer6 + "&peer=" + peer4 + "/server/a b.npl": {Namespace: name, Path: "server/a b.npl", Peers: []string{peer6, peer4}},
}

func TestLinks(t *testing.T) {
	for text, want := range links {
		if got, err := ParseLink(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestABadLinkSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "names no namespace",
		"https://" + name:                    "starts with para://",
		"para://" + name[:40]:                "copied whole",
		"para://" + node:                     "neither a name",
		"para://" + name + "/../x":           "leaves the namespace",
		"para://" + name + "/%2e%2e/x":       "leaves the namespace",
		"para://" + name + "?peer=/ip4/1":    "not a multiaddr",
		"para://" + strings.Repeat("k", 1e5): "longer than",
		name + "?" + strings.Repeat("peer="+peer4+"&", maxPeers+1): "more than",
	} {
		if _, err := ParseLink(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

var addresses = map[string]Address{
	"a.npl":                           {Path: "a.npl"},
	`(gl).\a.npl`:                     {Path: "dir/a.npl"},
	"../a.npl":                        {Path: "a.npl"},
	"(worker 1)" + node + ":./a.npl":  {Node: node, Path: "dir/a.npl"},
	node + ":./a.npl@shop":            {Node: node, Path: "a.npl", Namespace: "shop"},
	"x/a:b@2.lua":                     {Path: "x/a:b@2.lua"},
	name + "/a.npl":                   {Path: name + "/a.npl"},
	"para://" + name + "/a.npl?at=in": {Path: "a.npl", Namespace: name},
}

func TestAddresses(t *testing.T) {
	for text, want := range addresses {
		if got, err := Parse(text, "dir/from.npl"); err != nil || got != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "(gl)", "../../a.npl", "a.npl@", "bob:a.npl", "../a.npl@shop"} {
		if got, err := Parse(text, "dir/from.npl"); err == nil {
			t.Errorf("%q: got %+v, want an error", text, got)
		}
	}
}

func staysInside(path string) bool {
	return !strings.Contains("/"+path+"/", "/../") && !strings.HasPrefix(path, "/") && !strings.Contains(path, `\`)
}

func FuzzLink(f *testing.F) {
	for text := range links {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		link, err := ParseLink(text)
		if err != nil || len(link.String()) > maxLink {
			return
		}
		if again, err := ParseLink(link.String()); err != nil || !reflect.DeepEqual(again, link) || !staysInside(link.Path) {
			t.Fatalf("%+v became %+v, %v", link, again, err)
		}
	})
}

func FuzzAddress(f *testing.F) {
	for text := range addresses {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		addr, err := Parse(text, "dir/from.npl")
		if err == nil && !staysInside(addr.Path) {
			t.Fatalf("%q leads to %q", text, addr.Path)
		}
		// Addresses that are not relative are cached for all files alike.
		if elsewhere, _ := Parse(text, "other/deep/from.npl"); !MayBeRelative(text) && elsewhere != addr {
			t.Fatalf("%q is %+v in one file and %+v in another", text, addr, elsewhere)
		}
	})
}
