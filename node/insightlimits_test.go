package node_test

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"paranode/node"
	"paranode/node/internal/hosting"
	"paranode/node/internal/insight"
	"paranode/npl"
)

func (p *peer) trace(world, group, path, message string, wait bool) *hops {
	p.t.Helper()
	traced := &hops{t: p.t}
	r := insight.DeliverRequest{World: world, Place: insight.Place{Group: group}, Path: path, Message: json.RawMessage(message), Wait: wait}
	if err := p.Insight().Trace(p.t.Context(), r, traced.add); err != nil {
		p.t.Fatal(err)
	}
	return traced
}

func (p *peer) expectNetwork(world string, names *strings.Replacer, texts ...string) {
	p.t.Helper()
	drawn := drawNetwork(names)(must(p.Insight().Network(p.t.Context(), insight.NetworkRequest{World: world})))
	for _, text := range texts {
		if !strings.Contains(drawn, text) {
			p.t.Fatalf("no %q in:\n%s", text, drawn)
		}
	}
}

// askByHand sends one request of the insight protocol, and gives all that comes back.
func (p *peer) askByHand(host *peer, request map[int]any) string {
	p.t.Helper()
	if err := p.Connect(p.t.Context(), host.Addrs()); err != nil {
		p.t.Fatal(err)
	}
	stream := must(p.InsightHost().NewStream(p.t.Context(), host.InsightHost().ID(), insight.Protocol))
	defer stream.Close()
	payload := must(cbor.Marshal(request))
	must(stream.Write(append(binary.AppendUvarint(nil, uint64(len(payload))), payload...)))
	answer, _ := io.ReadAll(stream)
	return string(answer)
}

func TestAHostAnswersOnlyThePublisherAndNeverAboutAPlayer(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, host, player, stranger := m.add(), m.add(), m.add(), m.add()
		world := author.publish(folder(t, marketWorld(host, host))).Name
		another := stranger.publish(folder(t, "-- main.npl --")).Name
		host.pin("para://" + world)
		host.play("para://" + world)
		player.play("para://" + world)
		time.Sleep(5 * time.Second)
		grant := must(hosting.SignGrant(author.InsightKey(world), author.InsightHost().ID()))
		foreign := must(hosting.SignGrant(stranger.InsightKey(another), stranger.InsightHost().ID()))
		const figures, state, log = 1, 2, 3
		if got := author.askByHand(host, map[int]any{1: state, 2: grant, 3: "front", 4: "till.npl"}); !strings.Contains(got, `"sales":0`) {
			t.Fatalf("the publisher got %q", got)
		}
		for purpose := 1; purpose <= 6; purpose++ {
			for _, c := range []struct {
				from, to *peer
				grant    []byte
				want     string
			}{
				{stranger, host, nil, "only a world's publisher"},
				{stranger, host, grant, "only a world's publisher"},
				{stranger, host, foreign, "hosts no group of that world"},
				{author, player, grant, "hosts no group of that world"},
			} {
				if got := c.from.askByHand(c.to, map[int]any{1: purpose, 2: c.grant, 3: "front", 4: "till.npl"}); !strings.Contains(got, c.want) || len(got) > 64 {
					t.Errorf("purpose %d: got %q, want %q", purpose, got, c.want)
				}
			}
		}
		// The host plays too, and that stays its own business.
		if got := author.askByHand(host, map[int]any{1: state, 2: grant, 4: "main.npl"}); !strings.HasSuffix(got, "it is not running") {
			t.Errorf("its state: %q", got)
		}
		if got := author.askByHand(host, map[int]any{1: figures, 2: grant}); strings.Contains(got, "\x01\x60") || !strings.Contains(got, "front") {
			t.Errorf("a group with no name: %q", got)
		}
		must(host.Insight().Deliver(t.Context(), insight.DeliverRequest{World: world, Path: "screen.npl", Wait: true}))
		if got := author.askByHand(host, map[int]any{1: log, 2: grant}); strings.Contains(got, "shown") || !strings.Contains(got, "welcome") {
			t.Errorf("its log: %q", got)
		}
		if got := stranger.askByHand(host, map[int]any{1: state, 4: strings.Repeat("x", 9000)}); got != "" {
			t.Errorf("a long request: %q", got)
		}
	})
}

// relayWorld makes its mistakes at run time, where publish cannot see them.
const relayWorld = `-- main.npl --
-- me.npl --
NPL.this(function() NPL.ask("a.npl", {}, function() end); NPL.activate(("B.npl"):lower(), {}) end)
-- a.npl --
NPL.this(function()
  if msg.loop then NPL.activate("b.npl", msg); return end
  if msg.frames then
    for _, handler in ipairs{function() NPL.activate("b.npl", {}) end, "b.npl"} do
      local o = ParaScene.CreateMeshPhysicsObject("", "builtin:box")
      ParaScene.Attach(o)
      o.onframemove = handler
      NPL.after(2, function() ParaScene.Delete(o) end)
    end
    return
  end
  if msg.odd then
    NPL.activate(("GONE.npl"):lower(), {})
    NPL.ask("b.npl", {}, function() end, 2)
    NPL.ask(("STRICT.npl"):lower(), {count = "x"}, function() end)
    NPL.every(0.1, function() end)
  end
  NPL.after(0.5, function() NPL.reply({}) end)
end)
-- b.npl --
NPL.this(function() if msg.loop then NPL.activate("a.npl", msg) end end)
-- strict.npl --
NPL.declare{inputs = {count = "integer"}}
-- paranode.toml --
public = ["a.npl"]
groups.a = {files = ["a.npl"]}
`

func TestATraceShowsEachOutcomeAndEnds(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, host, player := m.add(), m.add(), m.add()
		world := author.publish(folder(t, relayWorld+`groups.b = {files = ["b.npl", "strict.npl"], hosts = ["`+host.ID()+`"]}`)).Name
		host.pin("para://" + world)
		player.play("para://" + world)
		time.Sleep(5 * time.Second)
		names := cast(map[string]*peer{"author": author, "host": host, "player": player})
		expect := func(traced *hops, want string) {
			t.Helper()
			if got := traced.draw(names, "", ""); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		}
		expect(author.trace(world, "a", "a.npl", `{"odd": true}`, true), `ask author/a/a.npl ran
  ask host/b/b.npl timeout `+npl.Timeout.Explain()+`
    refusal author/a/a.npl ran
  ask host/b/strict.npl denied count: wanted an integer, got a string
    refusal author/a/a.npl ran
  message author/a/gone.npl missing there is no file "gone.npl"
  reply author//console ran {}
  timer author/a/a.npl ran
  timer author/a/a.npl ran
`)
		// Of what repeats, the first turn is followed.
		expect(author.trace(world, "a", "a.npl", `{"frames": true}`, false), `message author/a/a.npl ran
  event author/a/a.npl ran
    message host/b/b.npl ran
  message host/b/b.npl ran
`)
		// A player sees its own side only: the timer on the host is not shown.
		traced := player.trace(world, "", "me.npl", "", false)
		expect(traced, `message player//me.npl ran
  ask author/a/a.npl ran
    reply player//me.npl ran
  message player//b.npl denied `+npl.Denied.Explain()+"\n")
		if !traced.all[1].Unseen {
			t.Errorf("%+v", traced.all[1])
		}

		// Each crossing takes 20 ms, so this one meets the limit of time.
		began := time.Now()
		traced = author.trace(world, "a", "a.npl", `{"loop": true}`, false)
		last := traced.all[len(traced.all)-1]
		if hop := traced.all[100].At - traced.all[99].At; !last.Cut || time.Since(began) > 13*time.Second || hop < 15 || hop > 25 {
			t.Errorf("after %v, at %v ms a hop: %+v", time.Since(began), hop, last)
		}
	})
}

func TestATraceOfAFloodStopsAtItsLimit(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, host := m.add(), m.add()
		world := author.publish(folder(t, `-- main.npl --
-- a.npl --
NPL.this(function() for i = 1, msg.n or 0 do NPL.activate("a.npl", {}) end end)
-- paranode.toml --
groups.a = {files = ["a.npl"], hosts = ["`+host.ID()+`"]}`)).Name
		host.pin("para://" + world)
		time.Sleep(5 * time.Second)
		for _, tracer := range []*peer{author, host} {
			if all := tracer.trace(world, "a", "a.npl", `{"n": 5000}`, false).all; len(all) != 1000 || !all[0].Cut || all[999].Outcome != "ran" {
				t.Errorf("%d hops, from %+v to %+v", len(all), all[0], all[len(all)-1])
			}
		}
	})
}

func TestABusyGroupOrALostHostDoesNotHangTheConsole(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, host := m.add(), m.add()
		world := author.publish(folder(t, marketWorld(host))).Name
		host.pin("para://" + world)
		resume := make(chan struct{})
		defer close(resume)
		must(author.Play(t.Context(), "para://"+world, node.PlayOptions{Print: func(string) { <-resume }}))
		time.Sleep(5 * time.Second)
		names := cast(map[string]*peer{"author": author, "host": host})
		author.expectNetwork(world, names, `author/ unseen="" stale=false`, `host/front unseen="" stale=false`)

		_, err := author.Insight().Deliver(t.Context(), insight.DeliverRequest{World: world, Path: "screen.npl"})
		expectError(t, err, "failed (failed)")
		m.cutOff(host)
		began := time.Now()
		author.expectNetwork(world, names, `author/ unseen="" stale=true`, "author//main.npl awake", `host/front unseen="" stale=true`, `author/back unseen="" stale=false`)
		detail := must(author.Insight().Neuron(t.Context(), insight.NeuronRequest{World: world, Path: "main.npl"}))
		if !strings.Contains(detail.Unseen, "busy") || time.Since(began) > 2*time.Second {
			t.Errorf("after %v: %+v", time.Since(began), detail)
		}
		time.Sleep(10 * time.Second)
		author.expectNetwork(world, names, `host/front unseen="its host host did not answer`, "host/front/till.npl unknown")
		if hop := author.trace(world, "front", "till.npl", "", false).all[0]; !hop.Unseen || hop.Outcome == "ran" {
			t.Errorf("%+v", hop)
		}
	})
}

func TestAHostThatTheManifestDoesNotNameIsMarked(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, volunteer := m.add(), m.add()
		world := author.publish(folder(t, tallyWorld("place = \"roaming\"\nhosts = [\"*\"]"))).Name
		link, names := "para://"+world, cast(map[string]*peer{"author": author, "volunteer": volunteer})
		volunteer.pin(link)
		author.awaitRole(link, "host", 1)
		author.expectNetwork(world, names, `author/server unseen="" stale=false untrusted=false`)
		must(author.Move(t.Context(), link, "server", volunteer.ID(), node.MoveOptions{}))
		time.Sleep(5 * time.Second)
		author.expectNetwork(world, names, `volunteer/server unseen="" stale=false untrusted=true`)
	})
}

func TestTheOverviewShowsADownloadAtBothEnds(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		const size, rate = 4 << 20, 512 << 10
		author, reader := m.addWith(node.Config{Home: t.TempDir(), ServeRate: rate}), m.add()
		dir, noise := folder(t, "-- main.npl --"), make([]byte, size)
		must(rand.Read(noise))
		if err := os.WriteFile(filepath.Join(dir, "noise.bin"), noise, 0o644); err != nil {
			t.Fatal(err)
		}
		world, out := author.publish(dir).Name, filepath.Join(t.TempDir(), "noise.bin")
		var getting sync.WaitGroup
		getting.Go(func() { must(reader.Get(t.Context(), "para://"+world+"/noise.bin", out, nil)) })
		time.Sleep(2 * time.Second)
		reader.Insight().Overview(t.Context())
		time.Sleep(3 * time.Second)
		down, up := reader.Insight().Overview(t.Context()), author.Insight().Overview(t.Context())
		getting.Wait()
		if all := down.Transfers; len(all) != 1 || all[0].World != world || all[0].What != "noise.bin" || all[0].Total != size || all[0].Done <= 0 || all[0].Done >= size {
			t.Errorf("the download: %+v", all)
		}
		if all := up.Transfers; len(all) != 1 || !all[0].Upload || all[0].Peer != reader.ID() || all[0].Done < 2*rate {
			t.Errorf("the upload: %+v", all)
		}
		source := down.Peers[slices.IndexFunc(down.Peers, func(p insight.Peer) bool { return p.ID == author.ID() })]
		if source.In < rate/2 || source.In > 2*rate || source.Out > rate/10 || source.RoundTrip < 40 || source.Relayed {
			t.Errorf("%+v", source)
		}
		if left := reader.Insight().Overview(t.Context()).Transfers; len(left) != 0 || !bytes.Equal(must(os.ReadFile(out)), noise) {
			t.Errorf("afterwards: %+v", left)
		}
	})
}

func TestTheMapKeepsPlayersAndWhatIsNearest(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author := m.add()
		// A link to a release has no hosts, so all its groups are this node's to see.
		release := author.publish(folder(t, `for x = 1, 12000 do
  local o = ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 1, 1, false, "")
  o:SetPosition(x, 0, 5); ParaScene.Attach(o)
end
-- a.npl --
-- paranode.toml --
groups.a = {files = ["a.npl"]}`)).Release
		author.play("para://" + release)
		time.Sleep(time.Second)
		chart := must(author.Insight().Map(t.Context(), insight.MapRequest{World: release, X: 9000}))
		if all := chart.Things; len(all) != 5000 || chart.Omitted != 7001 || all[0].Kind != "player" || all[1].X != 9000 || all[4999].X != 9000+2499 {
			t.Errorf("%d omitted, of %d: %+v", chart.Omitted, len(all), all[:2])
		}
		author.expectNetwork(release, cast(map[string]*peer{"author": author}), `author/a unseen=""`)
	})
}

// BenchmarkConsoleNetwork is one poll through the control API, of a chain of neurons that
// have all had a message. Its time should grow no faster than their number.
func BenchmarkConsoleNetwork(b *testing.B) {
	for _, neurons := range []int{1000, 10_000} {
		m := newMesh(b)
		author, host := m.add(), m.add()
		var text strings.Builder
		for i := range neurons {
			fmt.Fprintf(&text, "-- n/%d/%d.npl --\nNPL.this(function() if not done then done = true; NPL.activate('n/%d/%d.npl', {}) end end)\n",
				i/100, i, (i+1)%neurons/100, (i+1)%neurons)
		}
		text.WriteString("-- main.npl --\n-- paranode.toml --\ngroups.n = {files = ['n'], main = 'n/0/0.npl', hosts = ['" + host.ID() + "']}")
		request := fields{"world": author.publish(folder(b, text.String())).Name}
		host.pin(fmt.Sprint("para://", request["world"]))
		for name, asker := range map[string]*peer{"here": host, "elsewhere": author} {
			awaitResult(asker, "network", request, func(n insight.Network) string { return fmt.Sprint("<", len(n.Edges), ">") }, fmt.Sprint("<", neurons, ">"))
			b.Run(fmt.Sprintf("%d/%s", neurons, name), func(b *testing.B) {
				var answer json.RawMessage
				for b.Loop() {
					answer = must(operate[json.RawMessage](asker, "network", request))
				}
				b.ReportMetric(float64(len(answer)), "B/answer")
			})
		}
	}
}
