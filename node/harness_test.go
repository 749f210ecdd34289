package node_test

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/tools/txtar"

	"paranode/node"
	"paranode/testnet"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience ends a test that would hang.
const patience = 40 * time.Second

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// mesh has one node that takes no part but to be the way in.
type mesh struct {
	*testnet.Mesh
	t testing.TB
}

func newMesh(t testing.TB) *mesh {
	m := &mesh{must(testnet.Start(t.Context(), 1)), t}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

// peer is a node, its home and its log.
type peer struct {
	*node.Node
	t    testing.TB
	home string
	log  *transcript
}

func (m *mesh) add() *peer { return m.addAt(m.t.TempDir()) }

func (m *mesh) addAt(home string) *peer { return m.addWith(node.Config{Home: home}) }

func (m *mesh) addWith(cfg node.Config) *peer {
	m.t.Helper()
	p := &peer{t: m.t, home: cfg.Home, log: &transcript{t: m.t}}
	cfg.Log = slog.New(slog.NewTextHandler(p.log, nil))
	n, err := m.Add(m.t.Context(), cfg)
	if err != nil {
		m.t.Fatal(err)
	}
	p.Node = n
	m.t.Cleanup(p.stop)
	return p
}

func (p *peer) stop() {
	if err := p.Close(); err != nil {
		p.t.Error(err)
	}
}

// folder writes a txtar archive, whose comment is main.npl.
func folder(t testing.TB, text string) string {
	dir := filepath.Join(t.TempDir(), "world")
	write(t, dir, text)
	return dir
}

func write(t testing.TB, dir, text string) {
	t.Helper()
	archive := txtar.Parse([]byte(text))
	files := archive.Files
	if len(bytes.TrimSpace(archive.Comment)) > 0 {
		files = append(files, txtar.File{Name: "main.npl", Data: archive.Comment})
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func (p *peer) publish(dir string) node.Publication {
	p.t.Helper()
	published, err := p.Publish(p.t.Context(), dir, node.PublishOptions{})
	if err != nil {
		p.t.Fatal(err)
	}
	return published
}

func (p *peer) play(link string) (*node.Session, *transcript) {
	p.t.Helper()
	printed := &transcript{t: p.t}
	session, err := p.Play(p.t.Context(), link, node.PlayOptions{Print: printed.add})
	if err != nil {
		p.t.Fatal(err)
	}
	return session, printed
}

func (p *peer) expectReply(link, message, want string) {
	p.t.Helper()
	if got, err := p.Ask(p.t.Context(), link, []byte(message)); err != nil || string(got) != want {
		p.t.Fatalf("asking %s: got %s, %v; want %s", link, got, err, want)
	}
}

func (p *peer) expectNote(link, want string) {
	p.t.Helper()
	out := p.t.TempDir()
	if _, err := p.Get(p.t.Context(), link, out, nil); err != nil {
		p.t.Fatal(err)
	}
	if got := must(os.ReadFile(filepath.Join(out, "note.txt"))); strings.TrimSpace(string(got)) != want {
		p.t.Fatalf("the note is %q, want %q", got, want)
	}
}

// await waits until the node's status of a namespace is as wanted.
func (p *peer) await(name string, wanted func(node.NamespaceStatus) bool) {
	p.t.Helper()
	eventually(p.t, func() bool {
		return slices.ContainsFunc(p.Status().Namespaces, func(ns node.NamespaceStatus) bool { return ns.Name == name && wanted(ns) })
	}, func() any { return p.Status() })
}

func eventually(t testing.TB, holds func() bool, state func() any) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for poll := time.Tick(5 * time.Millisecond); !holds(); {
		select {
		case <-poll:
		case <-ctx.Done():
			t.Fatalf("gave up waiting at: %+v", state())
		}
	}
}

func expectError(t testing.TB, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

// transcript collects lines from any goroutine.
type transcript struct {
	t     testing.TB
	mu    sync.Mutex
	lines []string
}

func (tr *transcript) add(line string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.lines = append(tr.lines, strings.ReplaceAll(line, "\t", " "))
}

func (tr *transcript) Write(line []byte) (int, error) {
	tr.add(string(line))
	return len(line), nil
}

func (tr *transcript) all() []string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return slices.Clone(tr.lines)
}

// expect waits for the next lines, and checks and forgets them.
func (tr *transcript) expect(want ...string) {
	tr.t.Helper()
	eventually(tr.t, func() bool { return len(tr.all()) >= len(want) }, func() any { return tr.all() })
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if got := tr.lines[:len(want)]; !slices.Equal(got, want) {
		tr.t.Fatalf("printed %q, want %q", got, want)
	}
	tr.lines = tr.lines[len(want):]
}

// awaitText waits for a line that holds text.
func (tr *transcript) awaitText(text string) {
	tr.t.Helper()
	eventually(tr.t, func() bool { return strings.Contains(strings.Join(tr.all(), "\n"), text) }, func() any { return tr.all() })
}

const counterWorld = `
NPL.this(function()
  if msg.nid then return print("told", msg.count) end
  NPL.ask("server/counter.npl", {by = 2, tell = true}, function(reply, err) print("asked", reply and reply.count or err) end)
end)
-- server/counter.npl --
count = 0
NPL.this(function()
  count = count + (msg.by or 1)
  if msg.tell then NPL.activate(msg.nid .. ":main.npl", {count = count}) end
  NPL.reply({count = count})
end)
-- server/start.npl --
NPL.this(function() print("server: " .. msg.reason) end)
-- note.txt --
first
-- paranode.toml --
name = "lobby"
public = ["server/counter.npl"]
[groups.server]
files = ["server/**"]
main = "server/start.npl"
`

const counter = "/server/counter.npl"
