package runner

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/core/test"

	"paranode/node/internal/gallery"
	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/mail"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage"
	"paranode/npl"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type files map[string]string

func (f files) Find(_ context.Context, path string) (string, error) {
	if _, ok := f[path]; ok {
		return path, nil
	}
	return "", fs.ErrNotExist
}

func (f files) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	_, err := f.Find(ctx, path)
	return []byte(f[path]), err
}

// release is a release's CID, whose groups all run on the node at hand.
const release = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"

// namespaceOf makes a world of one hosted neuron, and a blank one for the player.
func namespaceOf(script string) *npl.Namespace {
	return must(npl.OpenNamespace(context.Background(), release, files{
		"server.npl": script, "main.npl": "",
		npl.ManifestFile: "public = ['server.npl']\ngroups.server.files = ['server.npl']",
	}))
}

// island is a libp2p host with no network.
type island struct {
	host.Host
	id peer.ID
}

func (i island) ID() peer.ID                                       { return i.id }
func (island) SetStreamHandler(protocol.ID, network.StreamHandler) {}
func (island) RemoveStreamHandler(protocol.ID)                     {}

// rig is a hosted group, its journal, and the box of a player that the test speaks for.
type rig struct {
	*Runner
	t      testing.TB
	node   string
	office *mail.Office
	client *mail.Box
	// letters have come to the client.
	letters []npl.Letter

	mu      sync.Mutex
	records map[string][]byte
	// uses has what each checkpoint said of use, and looks counts the calls of Safe.
	uses          []bool
	looks         int
	safe          uint64
	stuck, behind bool
	printed       []string
}

func newRig(t testing.TB) *rig {
	id := must(test.RandPeerID())
	g := &rig{t: t, node: id.String(), records: map[string][]byte{}}
	g.office = mail.NewOffice(mail.Config{Host: island{id: id}, Hosts: &hosting.Table{}, Log: slog.New(slog.DiscardHandler)})
	t.Cleanup(g.office.Close)
	g.client = must(g.office.Open(release, npl.PlayerGroup, nil, 0))
	return g
}

func simulate(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t)) })
}

// config runs a script from the rig's records. One that prints "dawdle" takes a minute over it.
func (g *rig) config(script string, durable bool) Config {
	box := must(g.office.Open(release, "server", nil, 0))
	self := seat.ID{Node: g.node, Group: "server"}
	pictures := gallery.New(gallery.Config{Files: files{}})
	g.t.Cleanup(pictures.Close)
	say := func(line string) {
		g.set(func() { g.printed = append(g.printed, line) })
		if line == "dawdle" {
			time.Sleep(time.Minute)
		}
	}
	return Config{
		Box: box, Journal: g, Saved: g.saved(), Durable: durable,
		Group: npl.Config{Node: g.node, Namespace: namespaceOf(script), Group: "server", Router: router{box}, Print: say,
			Fault: func(f *npl.Fault) { say(f.Error()) }},
		Stage: stage.Config{Gallery: pictures, Owner: g.node, Presence: presence.Config{
			Self: self, Port: new(presence.Loop).Port(self), World: release, Groups: []string{"server"}, Host: func(string) string { return g.node },
		}},
	}
}

type router struct{ *mail.Box }

func (router) Namespace(string, bool) (*npl.Namespace, error) { return nil, fs.ErrNotExist }

func (g *rig) launch(cfg Config) {
	g.Runner = must(Start(cfg))
	g.t.Cleanup(g.Stop)
}

func (g *rig) run(script string, durable bool) {
	g.launch(g.config(script, durable))
	g.pass(100 * time.Millisecond)
}

func (g *rig) set(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

func (g *rig) saved() (saved ledger.Records) {
	g.set(func() {
		for _, key := range slices.Sorted(maps.Keys(g.records)) {
			saved = append(saved, ledger.Change{Key: key, Value: g.records[key]})
		}
	})
	return saved
}

func (g *rig) Append(changes []ledger.Change, used bool) uint64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range changes {
		if g.records[c.Key] = c.Value; c.Value == nil {
			delete(g.records, c.Key)
		}
	}
	if g.uses = append(g.uses, used); !g.stuck {
		g.safe = uint64(len(g.uses))
	}
	return uint64(len(g.uses))
}

func (g *rig) Safe() (safe uint64) {
	g.set(func() { g.looks++; safe = g.safe })
	return safe
}

func (g *rig) Behind() (behind bool) {
	g.set(func() { behind = g.behind })
	return behind
}

func (g *rig) appended() (n int) {
	g.set(func() { n = len(g.uses) })
	return n
}

// unstick makes every checkpoint safe.
func (g *rig) unstick() {
	g.set(func() { g.stuck, g.behind, g.safe = false, false, uint64(len(g.uses)) })
	g.Wake()
}

var server = npl.Endpoint{Namespace: release, Group: "server"}

func (g *rig) post(kind npl.Kind, ask uint64, json string) {
	g.client.Send(server, npl.Letter{Kind: kind, To: "server.npl", From: "main.npl", Ask: ask, Body: must(npl.BodyFromJSON([]byte(json)))})
	g.client.Flush()
}

func (g *rig) ask(json string) { g.post(npl.Message, 1, json) }

// pass lets virtual time go by, and takes the client's mail.
func (g *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
	g.client.Drain(g)
	g.client.Flush()
	synctest.Wait()
}

func (g *rig) Receive(_ npl.Sender, letters []npl.Letter) int {
	g.letters = append(g.letters, letters...)
	return len(letters)
}

func (g *rig) Bounce(_ npl.Letter, why npl.Failure, cause string) {
	g.t.Errorf("a letter came back as %s: %s", why, cause)
}

// expect checks the bodies of the letters that have come since the last call.
func (g *rig) expect(want ...string) {
	g.t.Helper()
	var got []string
	for _, l := range g.letters {
		got = append(got, string(must(npl.BodyToJSON(l.Body))))
	}
	if g.letters = nil; !slices.Equal(got, want) {
		g.t.Fatalf("the client got %v, want %v; the group printed %q", got, want, g.printed)
	}
}

func (g *rig) expectPrinted(want ...string) {
	g.t.Helper()
	var got string
	if g.set(func() { got = fmt.Sprint(g.printed) }); got != fmt.Sprint(want) {
		g.t.Fatalf("the group printed %v, want %v", got, want)
	}
}
