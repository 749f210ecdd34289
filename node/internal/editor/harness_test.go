package editor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// release is a folder as it was at one moment.
type release map[string][]byte

func (r release) Find(_ context.Context, path string) (string, error) {
	if _, has := r[path]; !has {
		return "", fs.ErrNotExist
	}
	return path, nil
}

func (r release) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	_, err := r.Find(ctx, path)
	return r[path], err
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// member is a group with its stage, in virtual time.
type member struct {
	t       testing.TB
	ns      *npl.Namespace
	group   *npl.Group
	stage   *stage.Stage
	now     time.Duration
	printed []string
	away    bool
}

func (m *member) Inhabited() bool         { return !m.away }
func (m *member) Manifest() *npl.Manifest { return m.ns.Manifest }

func (m *member) open(files release) *npl.Namespace {
	ns, err := npl.OpenNamespace(m.t.Context(), "test", files)
	check(m.t, err)
	return ns
}

func join(t testing.TB, files release, group, main string) *member {
	m := &member{t: t}
	m.ns = m.open(files)
	m.group = npl.NewGroup(t.Context(), npl.Config{
		Node: "here", Namespace: m.ns, Group: group,
		Print: func(line string) { m.printed = append(m.printed, line) }, Fault: func(f *npl.Fault) { t.Error(f) },
	})
	t.Cleanup(m.group.Close)
	cfg := stage.Config{Player: group == npl.PlayerGroup, Owner: "here", Gallery: gallery.New(gallery.Config{Files: files, Report: func(err error) { t.Error(err) }})}
	t.Cleanup(cfg.Gallery.Close)
	cfg.Presence.Self.Node, cfg.Presence.Lockstep = "here", true
	var err error
	m.stage, err = stage.New(m.group, cfg)
	check(t, err)
	check(t, m.group.Start(main, ""))
	m.group.Slice(0)
	return m
}

func (m *member) tick(in world.Input) {
	m.now += world.Tick
	m.stage.Tick(m.now, in)
	m.group.Slice(m.now)
}

func (m *member) run(ticks int) *member {
	for range ticks {
		m.tick(world.Input{})
	}
	return m
}

func (m *member) follow(files release) {
	m.t.Helper()
	m.ns = m.open(files)
	check(m.t, m.stage.Reload(m.ns))
}

// object is zero if it is not in the scene.
func (m *member) object(neuron, name string) stage.Subject {
	subject, _ := m.stage.Subject(m.stage.Find(edits.Key{Neuron: neuron, Name: name}))
	return subject
}

func (m *member) height(x, z float64) float64 {
	height, _ := m.stage.GroundAt(x, z)
	return height
}

// scene lists all that edits can change, near the origin.
func (m *member) scene() (lines []string) {
	for v := range m.stage.Snapshot().Objects() {
		if subject, _ := m.stage.Subject(v.ID); v.ID != stage.AvatarID && v.Position.Len() < 50 {
			subject.Facing.V = 0 // the rotation has it
			q := v.Rotation.Mat4()
			lines = append(lines, fmt.Sprint(subject.Item, subject.Model, rounded(q.Col(0).Vec3()), rounded(q.Col(1).Vec3())))
		}
	}
	slices.Sort(lines)
	return append(lines, m.ground()...)
}

func (m *member) ground() (lines []string) {
	for x := -20.0; x < 60; x += 1.3 {
		var heights []float32
		for z := -30.0; z < 30; z += 1.7 {
			heights = append(heights, float32(m.height(x, z)))
		}
		lines = append(lines, fmt.Sprint("ground at ", x, heights))
	}
	return lines
}

// desk is an owner with the editor open.
type desk struct {
	*member
	*Editor
	dir   string
	shown *world.Snapshot
	at    ui.Point
	held  []ui.Key
}

const props = `
function prop(name, x, z)
  local o = ParaScene.CreateMeshPhysicsObject(name, "builtin:box", 1, 1, 1, true)
  o:SetPosition(x, 0, z)
  ParaScene.Attach(o)
  return o
end
`

func newDesk(t testing.TB, main string, others ...string) *desk {
	d := &desk{member: &member{t: t}, dir: t.TempDir()}
	d.put("main.npl", props+main)
	for pair := range slices.Chunk(others, 2) {
		d.put(pair[0], pair[1])
	}
	d.member, d.Editor = join(t, d.release(), npl.PlayerGroup, "main.npl"), New(d.dir)
	d.wait(5)
	d.tap("f4")
	d.camera = cameraAt(world.Camera{Eye: mgl64.Vec3{-6, 12, 0}, LookAt: mgl64.Vec3{8, 0, 0}})
	d.wait(1)
	return d
}

func (d *desk) put(path, text string) {
	path = filepath.Join(d.dir, path)
	check(d.t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(d.t, os.WriteFile(path, []byte(text), 0o666))
}

func (d *desk) release() release {
	files := release{}
	for _, path := range folder(d.dir).list(func(string) bool { return true }) {
		text, err := os.ReadFile(filepath.Join(d.dir, path))
		check(d.t, err)
		files[path] = text
	}
	return files
}

func (d *desk) publish() {
	d.t.Helper()
	d.follow(d.release())
	d.wait(2)
}

// lines are those of the file after its header.
func (d *desk) lines() string {
	_, lines, _ := strings.Cut(string(d.release()[npl.EditsFile]), "\n\n")
	return strings.TrimSpace(lines)
}

func (d *desk) want(lines ...string) {
	d.t.Helper()
	if want := strings.Join(lines, "\n"); d.lines() != want {
		d.t.Fatalf("the file has\n%s\nand not\n%s\nThe screen has %q", d.lines(), want, d.texts())
	}
}

func (d *desk) send(strokes ...ui.Stroke) {
	in := world.Input{Devices: ui.Input{Pointer: d.at, Held: slices.Clone(d.held), Strokes: strokes}}
	for i, s := range strokes {
		strokes[i].At, strokes[i].Shift, strokes[i].Ctrl = d.at, slices.Contains(d.held, "shift"), slices.Contains(d.held, "ctrl")
		if s.Kind == ui.Release && s.Key == "mouseleft" && d.shown != nil { // as the window does
			in.Clicks = append(in.Clicks, d.shown.Camera.Ray(d.at.X, d.at.Y, 1280, 720))
		}
	}
	d.tick(d.Before(d.member, d.member.stage, in))
	d.shown = d.After(d.member.stage.Snapshot())
}

func (d *desk) wait(ticks int) {
	for range ticks {
		d.send()
	}
}

func (d *desk) down(key ui.Key) {
	d.held = append(d.held, key)
	d.send(ui.Stroke{Kind: ui.Press, Key: key})
}

func (d *desk) lift(key ui.Key) {
	d.held = slices.DeleteFunc(d.held, func(other ui.Key) bool { return other == key })
	d.send(ui.Stroke{Kind: ui.Release, Key: key})
}

// tap presses keys together.
func (d *desk) tap(keys ...ui.Key) {
	for _, key := range keys {
		d.down(key)
	}
	for _, key := range slices.Backward(keys) {
		d.lift(key)
	}
}

func (d *desk) point(x, y, z float64) {
	d.at.X, d.at.Y, _ = d.project(mgl64.Vec3{x, y, z})
	d.at.X, d.at.Y = d.at.X-0.5, d.at.Y-0.5
	d.wait(1)
}

func (d *desk) click(x, y, z float64) {
	d.point(x, y, z)
	d.tap("mouseleft")
}

// dragBy goes so many pixels from where the pointer is.
func (d *desk) dragBy(x, y float64) {
	d.down("mouseleft")
	for range 4 {
		d.at.X, d.at.Y = d.at.X+x/4, d.at.Y+y/4
		d.wait(1)
	}
	d.lift("mouseleft")
}

func (d *desk) shapes() []ui.Shape { return d.shown.UI.Shapes(d.panels.tree.Display().Units()) }

func (d *desk) texts() string {
	var all []string
	for _, s := range d.shapes() {
		if s.Text != "" {
			all = append(all, s.Text)
		}
	}
	return strings.Join(all, " ")
}

func (d *desk) sees(text string) {
	d.t.Helper()
	if !strings.Contains(d.texts(), text) {
		d.t.Fatalf("the screen has no %q: %s", text, d.texts())
	}
}

// press clicks the text that starts so, and reports whether there is one.
func (d *desk) press(label string) bool {
	for _, s := range d.shapes() {
		if strings.HasPrefix(s.Text, label) {
			d.at = ui.Point{X: float64(s.Pen.X.Round() + 3), Y: float64(s.Pen.Y.Round() - 3)}
			d.tap("mouseleft")
			return true
		}
	}
	return false
}
