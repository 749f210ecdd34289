package home

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
)

var update = flag.Bool("update", false, "write the fixture of the current format")

const (
	fixture = "testdata/home-v1"
	release = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"
	address = "/ip4/127.0.0.1/tcp/1/p2p/12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// testKey is a key that anyone can derive, so the fixture holds no secret.
func testKey(label string) Key {
	private, public, _ := crypto.GenerateEd25519Key(strings.NewReader(label + strings.Repeat(" ", 32)))
	return Key{Private: private, Name: must(dht.NameOf(public)), Label: label, Folder: "/worlds/" + label, Seq: 7}
}

func fill(t *testing.T, h *Home) {
	key, root := testKey("lobby"), cid.MustParse(release)
	// Long expired, as a record in an old home is.
	record := must(dht.Sign(key.Private, root, 6, nil, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
	if err := errors.Join(
		saveKey(filepath.Join(h.dir, nodeFile), Key{Private: testKey("node").Private}),
		h.SaveKey(key),
		h.SaveNamespace(Namespace{ID: key.Name.String(), Record: record, Held: root}),
		h.SaveNamespace(Namespace{ID: release, Held: root, Pinned: true}),
		h.SavePeers(Peers{Port: 4001, Addrs: []string{address}}),
	); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, from string) *Home {
	dir := t.TempDir()
	if from != "" {
		if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	h := must(Open(dir))
	t.Cleanup(func() { _ = h.Close() })
	return h
}

func TestAHomeOpensWhole(t *testing.T) {
	if *update {
		h := must(Open(fixture))
		fill(t, h)
		_, _ = h.Close(), os.Remove(filepath.Join(fixture, lockFile))
	}
	fresh := open(t, "")
	fill(t, fresh)
	for name, h := range map[string]*Home{"just written": fresh, "format 1": open(t, fixture)} {
		want := testKey("lobby")
		keys, namespaces, peers := must(h.Keys()), must(h.Namespaces()), must(h.Peers())
		if !must(h.NodeKey()).Equals(testKey("node").Private) {
			t.Errorf("%s: another node key", name)
		}
		if len(keys) != 1 || !keys[0].Private.Equals(want.Private) || keys[0].Name != want.Name ||
			keys[0].Label != want.Label || keys[0].Folder != want.Folder || keys[0].Seq != want.Seq {
			t.Errorf("%s: keys %+v", name, keys)
		}
		if len(namespaces) != 2 || namespaces[0].ID != release || !namespaces[0].Pinned || namespaces[1].Pinned ||
			namespaces[1].Record.Seq != 6 || namespaces[1].Held.String() != release {
			t.Errorf("%s: namespaces %+v", name, namespaces)
		}
		if peers.Port != 4001 || len(peers.Addrs) != 1 || peers.Addrs[0] != address {
			t.Errorf("%s: peers %+v", name, peers)
		}
	}
}

func TestANewHomeKeepsItsKeyToItsOwner(t *testing.T) {
	h := open(t, "")
	id := must(peer.IDFromPrivateKey(must(h.NodeKey())))
	if again := must(peer.IDFromPrivateKey(must(h.NodeKey()))); again != id {
		t.Errorf("the node was %s and then %s", id, again)
	}
	if err := h.SaveControl(Control{Token: "secret"}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{nodeFile, controlFile} {
		if mode := must(os.Stat(filepath.Join(h.dir, name))).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %o", name, mode)
		}
	}
}

func TestABadFileIsNamedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "key": {"new": true}}`: "format 2, which is newer",
		`{"format": 1, "key": "AAAA"}`:        "is damaged",
		`{"key": ""}`:                         "no format number",
		``:                                    "is damaged",
	} {
		h := open(t, "")
		path := filepath.Join(h.dir, nodeFile)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := h.NodeKey()
		if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != text {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAStoredRecordIsVerified(t *testing.T) {
	h := open(t, fixture)
	dir := filepath.Join(h.dir, namespacesDir)
	if err := os.Rename(filepath.Join(dir, testKey("lobby").Name.String()+".json"), filepath.Join(dir, testKey("other").Name.String()+".json")); err != nil {
		t.Fatal(err)
	}
	if len(must(h.Namespaces())) != 1 || len(h.Damaged()) != 1 {
		t.Error("one name's record passed as another's")
	}
}
