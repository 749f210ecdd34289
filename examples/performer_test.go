package examples

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
	"paranode/world"
	"paranode/world/ui"
)

var remake = flag.Bool("remake", false, "replace the examples' recordings with those that the tests make")

// performer plays a world on a node of its own, with keys as well as commands.
type performer struct {
	*contestant
	node *node.Node
}

func simulated(t *testing.T) *testnet.Mesh {
	return must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 40 * time.Millisecond}))
}

func perform(t *testing.T, n *node.Node, link string, options node.PlayOptions) performer {
	c := &contestant{t: t}
	options.Print, options.Talk.Show = c.note, func(l node.Line) { c.note(l.String()) }
	c.session = must(n.Play(t.Context(), link, options))
	c.session.Loaded(t.Context())
	return performer{c, n}
}

// eval gives the value of an expression in the main neuron, as the prompt spells it.
func (p performer) eval(code string) string {
	p.t.Helper()
	result := must(p.node.Evaluate(p.t.Context(), node.Entry{Neuron: "main.npl", Code: code}))
	if result.Error != "" || len(result.Values) == 0 {
		p.t.Fatalf("%s: %+v", code, result)
	}
	return strings.Trim(result.Values[0], `"`)
}

// steer holds the keys that an expression names, ten times a second, until it is false or nil.
func (p performer) steer(code string) {
	for keys := p.eval(code); keys != "nil" && keys != "false"; keys = p.eval(code) {
		var input world.Input
		for key := range strings.FieldsSeq(keys) {
			input.Devices.Held = append(input.Devices.Held, ui.Key(key))
		}
		p.session.Steer(input)
		time.Sleep(4 * world.Tick)
	}
	p.session.Steer(world.Input{})
}

// save keeps what the world offers in a new folder.
func (p performer) save() string {
	p.t.Helper()
	p.hears("Type /save FOLDER")
	dir := p.t.TempDir()
	p.do("save " + dir)
	return dir
}

// hearsAll waits for lines that come in any order.
func (p performer) hearsAll(texts ...string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); len(texts) > 0; time.Sleep(world.Tick) {
		heard := strings.Join(p.lines(), "\n")
		if texts = slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(heard, text) }); time.Now().After(deadline) {
			p.t.Fatalf("never heard %q, only:\n%s", texts, heard)
		}
	}
}

func (p performer) lines() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.unread)
}

// publishAndLeave publishes a folder under a new node's key, has keeper pin it, and stops that node.
func publishAndLeave(t *testing.T, mesh *testnet.Mesh, keeper *node.Node, dir string) node.Publication {
	author := must(mesh.Add(t.Context(), node.Config{}))
	published := must(author.Publish(t.Context(), dir, node.PublishOptions{}))
	must(keeper.Pin(t.Context(), published.Link, nil))
	if err := mesh.Kill(author); err != nil {
		t.Fatal(err)
	}
	return published
}

// copyOf copies a folder, with some files replaced.
func copyOf(t *testing.T, dir string, files map[string]string) string {
	out := t.TempDir()
	if err := os.CopyFS(out, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		writeFile(t, filepath.Join(out, name), []byte(text))
	}
	return out
}

func writeFile(t *testing.T, path string, data []byte) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// ship puts a file that a test has made into an example, under -remake.
func ship(t *testing.T, made, path string) {
	if *remake {
		writeFile(t, path, must(os.ReadFile(made)))
	}
}

// remaking publishes a world for a test that plays it to rewrite its shipped files.
func remaking(t *testing.T, dir string, play func(t *testing.T, mesh *testnet.Mesh, link string)) {
	if !*remake {
		t.Skip("only with -remake")
	}
	synctest.Test(t, func(t *testing.T) {
		mesh := simulated(t)
		defer mesh.Close()
		play(t, mesh, must(mesh.Nodes()[0].Publish(t.Context(), dir, node.PublishOptions{})).Link)
	})
}
