package stage

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

type files map[string]string

func (f files) Find(_ context.Context, path string) (string, error) {
	if _, ok := f[path]; !ok {
		return "", fs.ErrNotExist
	}
	return path, nil
}

func (f files) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	_, err := f.Find(ctx, path)
	return []byte(f[path]), err
}

// slowFiles answer once they are let.
type slowFiles struct {
	files
	let chan struct{}
}

func (f slowFiles) Find(ctx context.Context, path string) (string, error) {
	select {
	case <-f.let:
	case <-ctx.Done():
	}
	return f.files.Find(ctx, path)
}

// heightMap is a 16-bit picture with those rows.
func heightMap(rows ...[]uint16) string {
	img := image.NewGray16(image.Rect(0, 0, len(rows[0]), len(rows)))
	img.Pix, _ = binary.Append(nil, binary.BigEndian, slices.Concat(rows...))
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.String()
}

// platform is a model of one level triangle, at a height, round the origin.
func platform(y float32) string {
	corners, _ := binary.Append(nil, binary.LittleEndian, []float32{-4, y, -4, 0, y, 4, 4, y, -4})
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
		"bufferViews":[{"buffer":0,"byteLength":36}],
		"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,%s"}]}`, base64.StdEncoding.EncodeToString(corners))
}

// prelude is on the first line of every main neuron.
const prelude = `local me = ParaScene.GetPlayer() ` +
	`local function put(o, x, y, z) o:SetPosition(x, y, z) ParaScene.Attach(o) return o end ` +
	`local function man(name, x, z) return put(ParaScene.CreateCharacter(name, "builtin:biped"), x, 0, z) end ` +
	`local function block(name, x, z, sx, sy, sz) return put(ParaScene.CreateMeshPhysicsObject(name, "builtin:box", sx, sy, sz, true), x, 0, z) end ` +
	`local function say(...) local t = {...} for i = 1, select("#", ...) do local v = t[i] ` +
	`t[i] = tostring(type(v) == "number" and math.floor(v * 100 + 0.5) / 100 or v) end print(table.concat(t, " ")) end `

// play is a group on a stage, and all that it has printed or had reported.
type play struct {
	*Stage
	t     testing.TB
	now   time.Duration
	lines []string
}

var tight = npl.Limits{Instructions: 2_000_000, Memory: 1 << 20}

func startWith(t testing.TB, f files, cfg Config, limits npl.Limits) *play {
	t.Helper()
	return prepare(t, f, cfg, limits).begin()
}

// prepare makes a group that has run nothing.
func prepare(t testing.TB, f files, cfg Config, limits npl.Limits) *play {
	t.Helper()
	p := &play{t: t}
	say := func(line string) { p.lines = append(p.lines, line) }
	ns, err := npl.OpenNamespace(t.Context(), "test", f)
	if err != nil {
		t.Fatal(err)
	}
	g := npl.NewGroup(t.Context(), npl.Config{
		Node: "here", Namespace: ns, Group: npl.PlayerGroup, Limits: limits, Seed: cfg.Seed,
		Print: say, Fault: func(f *npl.Fault) { say(f.Error()) },
	})
	t.Cleanup(g.Close)
	cfg.Memory = cmp.Or(cfg.Memory, npl.DefaultMemory/memoryShare)
	if cfg.Gallery == nil {
		cfg.Gallery = gallery.New(gallery.Config{Files: f, Report: func(err error) { say(err.Error()) }})
	}
	t.Cleanup(cfg.Gallery.Close)
	cfg.Presence.Self.Node, cfg.Presence.Nick, cfg.Presence.Lockstep = cfg.Owner, cfg.Nick, cfg.Presence.Start.IsZero()
	if p.Stage, err = New(g, cfg); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *play) begin() *play {
	p.t.Helper()
	if err := p.group.Start("main.npl", ""); err != nil {
		p.t.Fatal(err)
	}
	p.respond()
	return p
}

func start(t testing.TB, f files, cfg Config) *play {
	t.Helper()
	return startWith(t, f, cfg, tight)
}

// player runs a main neuron that has the prelude, among other files.
func player(t testing.TB, main string, others ...string) *play {
	t.Helper()
	f := files{"main.npl": prelude + main}
	for pair := range slices.Chunk(others, 2) {
		f[pair[0]] = pair[1]
	}
	return start(t, f, Config{Player: true, Owner: "here"})
}

// Tick is the stage's, a tick after the last.
func (p *play) Tick(in world.Input) { p.Stage.Tick(p.Stage.now+world.Tick, in) }

// respond runs slices until nothing more is due.
func (p *play) respond() {
	for at, wanted := p.group.Next(); wanted && at <= p.now; at, wanted = p.group.Next() {
		p.group.Slice(p.now)
	}
}

func (p *play) tick(in world.Input) {
	p.now += world.Tick
	p.Tick(in)
	p.respond()
}

func (p *play) run(seconds int) *play {
	for range seconds * world.TickRate {
		p.tick(world.Input{})
	}
	return p
}

// finish ticks until a run would end.
func (p *play) finish() *play {
	p.t.Helper()
	for _, wanted := p.group.Next(); wanted || p.Moving(); _, wanted = p.group.Next() {
		if p.tick(world.Input{}); p.now > 10*time.Minute {
			p.t.Fatalf("it never ends, and has said %q", p.lines[:min(len(p.lines), 9)])
		}
	}
	return p
}

func (p *play) want(lines ...string) *play {
	p.t.Helper()
	got := strings.ReplaceAll(strings.Join(p.lines, "\n"), "\t", " ")
	if want := strings.Join(lines, "\n"); got != want {
		p.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	p.lines = nil
	return p
}

func (p *play) wantFault(part string) {
	p.t.Helper()
	if len(p.lines) != 1 || !strings.Contains(p.lines[0], part) {
		p.t.Errorf("got %q, want a fault with %q", p.lines, part)
	}
}

// shown is the objects of a snapshot, oldest first.
func (p *play) shown() (objects []world.Visible) {
	for v := range p.Snapshot().Objects() {
		objects = append(objects, *v)
	}
	slices.SortFunc(objects, func(a, b world.Visible) int { return cmp.Compare(a.ID, b.ID) })
	return objects
}

func (p *play) objects() int {
	count, _ := p.scene.Counts()
	return count
}
