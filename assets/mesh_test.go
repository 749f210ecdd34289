package assets

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// tree maps paths to contents; a path that ends in a slash is an empty folder.
type tree map[string]string

// noise returns n bytes that depend only on seed.
func noise(seed byte, n int) string {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

func world() tree {
	return tree{
		"main.npl":           "print('hello')",
		"empty.npl":          "",
		"server/counter.npl": "count = 0",
		"models/Big.glb":     noise(1, 3<<20+17),
		"models/copy.glb":    noise(1, 3<<20+17),
		"models/zeros.bin":   string(make([]byte, 3<<20)),
		"models/none/":       "",
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (files tree) write(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	for path, content := range files {
		parent, name := filepath.Split(path)
		check(tb, os.MkdirAll(filepath.Join(dir, parent), 0o777))
		if name != "" {
			check(tb, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o666))
		}
	}
	return dir
}

// readTree is the inverse of write. A symlink reads as "->" and its target.
func readTree(tb testing.TB, dir string) tree {
	tb.Helper()
	files, fsys := tree{}, os.DirFS(dir)
	check(tb, fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir():
			if inside, _ := fs.ReadDir(fsys, path); len(inside) == 0 {
				files[path+"/"] = ""
			}
		case entry.Type() == fs.ModeSymlink:
			target, _ := fs.ReadLink(fsys, path)
			files[path] = "->" + target
		default:
			data, _ := fs.ReadFile(fsys, path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func openFolder(tb testing.TB, dir string) *Folder {
	tb.Helper()
	folder, err := OpenFolder(dir)
	check(tb, err)
	return folder
}

func openStore(tb testing.TB, dir string) *Store {
	tb.Helper()
	store, err := OpenStore(dir)
	check(tb, err)
	tb.Cleanup(func() { check(tb, store.Close()) })
	return store
}

// mesh stands in for the DHT: it knows who provides which root.
type mesh struct {
	mu        sync.Mutex
	providers map[cid.Cid][]peer.AddrInfo
	lookups   []cid.Cid
}

func newMesh() *mesh { return &mesh{providers: map[cid.Cid][]peer.AddrInfo{}} }

func (m *mesh) provide(root cid.Cid, h host.Host) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.providers[root] = append(m.providers[root], *host.InfoFromHost(h))
}

func (m *mesh) looked() []cid.Cid {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.lookups)
}

func (m *mesh) FindProvidersAsync(_ context.Context, c cid.Cid, _ int) <-chan peer.AddrInfo {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lookups = append(m.lookups, c)
	found := make(chan peer.AddrInfo, len(m.providers[c]))
	for _, p := range m.providers[c] {
		found <- p
	}
	close(found)
	return found
}

// testNode is a real host on loopback with a store and an exchange.
type testNode struct {
	*Exchange
	tb   testing.TB
	mesh *mesh
	host host.Host
	dir  string
}

func newHost(tb testing.TB) host.Host {
	tb.Helper()
	h, err := libp2p.New(libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"),
		libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()), libp2p.DisableRelay(), libp2p.DisableMetrics())
	check(tb, err)
	tb.Cleanup(func() { _ = h.Close() })
	return h
}

func (m *mesh) node(tb testing.TB) *testNode { return m.nodeOn(tb, newHost(tb)) }

func (m *mesh) nodeOn(tb testing.TB, h host.Host) *testNode {
	tb.Helper()
	n := &testNode{tb: tb, mesh: m, host: h, dir: tb.TempDir()}
	n.Exchange = NewExchange(n.host, openStore(tb, n.dir), ExchangeConfig{Providers: m})
	tb.Cleanup(n.stop)
	return n
}

func (n *testNode) stop() {
	check(n.tb, n.host.Close())
	check(n.tb, n.Close())
}

func (n *testNode) publish(dir string) cid.Cid {
	n.tb.Helper()
	root, err := n.store.Import(n.tb.Context(), openFolder(n.tb, dir), nil)
	check(n.tb, err)
	n.mesh.provide(root, n.host)
	return root
}

func (n *testNode) open(root cid.Cid) *Release {
	n.tb.Helper()
	release, err := n.Open(n.tb.Context(), root)
	check(n.tb, err)
	return release
}

// get extracts a whole release and returns what was written.
func (n *testNode) get(root cid.Cid) tree {
	n.tb.Helper()
	out := filepath.Join(n.tb.TempDir(), "out")
	_, _, err := n.open(root).Extract(n.tb.Context(), "", out, nil)
	check(n.tb, err)
	return readTree(n.tb, out)
}

func (files tree) mustEqual(tb testing.TB, want tree) {
	tb.Helper()
	for path, content := range want {
		if got, ok := files[path]; !ok || got != content {
			tb.Errorf("%s: got %.40q (present: %v), want %.40q", path, got, ok, content)
		}
	}
	for path := range files {
		if _, ok := want[path]; !ok {
			tb.Errorf("%s: should not be there", path)
		}
	}
}
