package stage

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

// records are what one part's checkpoints have come to.
type records map[string][]byte

func (r records) put(key string, value []byte) {
	if r[key] = value; value == nil {
		delete(r, key)
	}
}

func (r records) all() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, key := range slices.Sorted(maps.Keys(r)) {
			if !yield(key, r[key]) {
				return
			}
		}
	}
}

// lastingWorld is a sharedWorld whose host makes checkpoints.
type lastingWorld struct {
	*sharedWorld
	node                     string
	scene, neurons, presence records
	starts                   uint64
	// began, unless zero, has links time out and loans need leases, as between nodes.
	began  time.Time
	memory int64
}

// newLastingWorld has no host yet. others are pairs of a path and a file.
func newLastingWorld(t testing.TB, main string, others ...string) *lastingWorld {
	f := files{"main.npl": prelude + console + main, "beep.wav": beep(2), "spark.png": heightMap([]uint16{9}), "deck.gltf": platform(1)}
	for pair := range slices.Chunk(others, 2) {
		f[pair[0]] = pair[1]
	}
	return &lastingWorld{sharedWorld: &sharedWorld{t: t, assets: f}, scene: records{}, neurons: records{}, presence: records{}}
}

func lasting(t testing.TB, main string, others ...string) *lastingWorld {
	t.Helper()
	return newLastingWorld(t, main, others...).hostOn("host")
}

func (w *lastingWorld) findHost(c *Config) {
	c.Presence.Host, c.Presence.Start = func(string) string { return w.node }, w.began
}

// prepareHost makes one that has yet to restore its scene.
func (w *lastingWorld) prepareHost(node string) *play {
	w.t.Helper()
	self := seat.ID{Node: node, Group: "server"}
	w.node, w.starts = node, w.starts+1
	cfg := Config{Owner: node, Seed: w.starts, Memory: w.memory, Presence: presence.Config{
		Self: self, World: "test", Groups: []string{"server"}, Port: w.loop.Port(self), Saved: maps.Clone(w.presence).all(),
		Log: func(line string) { w.notices = append(w.notices, line) },
	}}
	w.findHost(&cfg)
	w.host = prepare(w.t, w.assets, cfg, npl.Limits{})
	w.host.Sync(w.now)
	return w.host
}

// resume has the host do what a runner does once it has joined its world.
func (w *lastingWorld) resume() *lastingWorld {
	w.t.Helper()
	if err := w.host.Restore(w.scene.all()); err != nil {
		w.t.Fatal(err)
	}
	if err := w.host.group.Restore(w.neurons.all()); err != nil {
		w.t.Fatal(err)
	}
	w.members = append(w.members, w.host.begin())
	return w
}

func (w *lastingWorld) hostOn(node string) *lastingWorld {
	w.t.Helper()
	w.prepareHost(node)
	return w.resume()
}

// checkpoint gives the keys of the scene's records that it has put or deleted.
func (w *lastingWorld) checkpoint() (keys []string) {
	w.host.group.Checkpoint(w.neurons.put)
	w.host.Checkpoint(func(key string, value []byte) {
		keys = append(keys, key)
		w.scene.put(key, value)
	})
	w.host.member.Checkpoint(w.presence.put)
	return keys
}

// kill loses what the host has done since its last checkpoint.
func (w *lastingWorld) kill() *lastingWorld {
	w.host.member.HandOver()
	w.leave(w.host)
	return w
}

func (w *lastingWorld) restart() *lastingWorld {
	w.t.Helper()
	w.checkpoint()
	return w.kill().hostOn(w.node)
}

func (w *lastingWorld) enter(node string, x float64, main string) *play {
	w.t.Helper()
	// The host's main neuron is among the assets.
	defer func(own string) { w.assets["main.npl"] = own }(w.assets["main.npl"])
	delete(w.assets, "main.npl")
	return w.join(node, x, main, w.findHost)
}

func (w *lastingWorld) wantPut(keys ...string) {
	w.t.Helper()
	if got := w.checkpoint(); !slices.Equal(got, keys) {
		w.t.Errorf("the checkpoint has %q, not %q", got, keys)
	}
}

// inventory describes each object by what the scene says of it, and not by its records.
func (p *play) inventory() (lines []string) {
	var things []*thing
	for _, page := range p.byID {
		things = append(things, slices.DeleteFunc(slices.Clone(page[:]), func(t *thing) bool { return t == nil })...)
	}
	for _, t := range slices.SortedFunc(slices.Values(things), olderThing) {
		o, worn, line := t.object, p.trimOf(t), &strings.Builder{}
		sentience, _ := o.SentientRadius()
		fmt.Fprintf(line, "%d %+v %+v at %.6f %.6f", o.ID(), p.essenceOf(t), worn, o.Position(), partsOf(o.Rotation()))
		fmt.Fprintln(line, o.Entered(), o.PerceptiveRadius(), sentience, o.AlwaysSentient(), o.Body().Round, o.Course())
		if at := o.Seat(); at.Mount != nil {
			fmt.Fprintf(line, " on %d %.6f, driving %d", at.Mount.ID(), at.Offset, o.Driven().ID())
		}
		for _, c := range o.Controllers() {
			if c.Target != nil && !c.Target.Deleted() {
				fmt.Fprint(line, " after ", c.Target.ID())
			}
			c.Target = nil
			fmt.Fprint(line, c)
		}
		for kind := range eventNames {
			if t.more != nil && t.more.handlers[kind] != nil {
				fmt.Fprint(line, " ", eventNames[kind], t.more.handlers[kind].Value())
			}
		}
		if e := t.shared(); e.global() {
			fmt.Fprint(line, " as ", e.id)
		}
		if e := t.shared(); e != nil {
			for _, name := range slices.Sorted(maps.Keys(e.fields)) {
				fmt.Fprint(line, " ", name, string(e.fields[name].value), e.fields[name].open)
			}
		}
		lines = append(lines, strings.ReplaceAll(line.String(), "-0.000000", "0.000000"))
	}
	return lines
}

func wantSameObjects(t testing.TB, got, want []string) {
	t.Helper()
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("there is now\n%s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("there was\n%s", line)
		}
	}
	if t.Failed() {
		t.FailNow()
	}
}
