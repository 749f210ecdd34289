package node_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paranode/node/internal/control"
	"paranode/node/internal/insight"
)

// marketWorld has its till on one node and its stock on another, or both on the publisher.
func marketWorld(hosts ...*peer) string {
	place := []string{"", ""}
	for i, host := range hosts {
		place[i] = `hosts = ["` + host.ID() + `"]`
	}
	return `NPL.this(function() secret = "mine"; NPL.activate("till.npl", {hello = true}) end)
-- screen.npl --
NPL.this(function() print("shown"); NPL.reply({seen = true}) end)
-- till.npl --
sales = 0
local stall = ParaScene.CreateMeshPhysicsObject("stall", "builtin:box", 4, 1, 2, true, "")
stall:SetPosition(10, 0, -3); stall:SetColor(1, 0, 0); ParaScene.Attach(stall)
NPL.this(function()
  if msg.hello then customer = msg.nid; print("welcome"); return end
  sales = sales + 1
  NPL.ask("stock.npl", {}, function(reply)
    if customer then NPL.activate(customer .. ":screen.npl", {}) end
    NPL.reply({left = reply.left})
  end)
end)
-- stock.npl --
left = 10
NPL.this(function()
  left = left - 1
  log("one less")
  NPL.activate("audit.npl", {})
  NPL.reply({left = left})
end)
-- audit.npl --
NPL.this(function()
  error("<b>no books</b>")
end)
-- paranode.toml --
name = "market"
public = ["till.npl"]
[groups.front]
files = ["till.npl"]
` + place[0] + `
[groups.back]
files = ["stock.npl", "audit.npl"]
` + place[1] + "\n"
}

func (p *peer) controlFile() (file struct{ URL, Token string }) {
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(p.home, "control.json"))), &file); err != nil {
		p.t.Fatal(err)
	}
	return file
}

type fields = map[string]any

func operate[Result any](p *peer, name string, request fields) (Result, error) {
	file := p.controlFile()
	return control.Call[fields, Result](p.t.Context(), file.URL, file.Token, name, request, nil)
}

// awaitResult repeats an operation until what summary makes of its result has all the texts.
func awaitResult[Result any](p *peer, name string, request fields, summary func(Result) string, texts ...string) (result Result) {
	p.t.Helper()
	var err error
	eventually(p.t, func() bool {
		result, err = operate[Result](p, name, request)
		return err == nil && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(summary(result), text) })
	}, func() any { return fmt.Sprintf("%s: %v\n%s\nwanted %q", name, err, summary(result), texts) })
	return result
}

// cast puts names in place of peer IDs.
func cast(names map[string]*peer) *strings.Replacer {
	var pairs []string
	for name, p := range names {
		pairs = append(pairs, p.ID(), name)
	}
	return strings.NewReplacer(pairs...)
}

func spot(s insight.Spot) string { return s.Node + "/" + s.Group + "/" + s.Path }

func drawNetwork(names *strings.Replacer) func(insight.Network) string {
	return func(n insight.Network) string {
		var text strings.Builder
		for _, g := range n.Groups {
			fmt.Fprintf(&text, "%s/%s unseen=%q stale=%v untrusted=%v\n", g.Node, g.Group, g.Unseen, g.Stale, g.Untrusted)
			for _, n := range g.Neurons {
				fmt.Fprintf(&text, "%s %s in=%d out=%d errors=%d\n", spot(insight.Spot{Place: g.Place, Path: n.Path}), n.Condition, n.Received, n.Sent, n.Errors)
			}
		}
		for _, e := range n.Edges {
			fmt.Fprintf(&text, "%s > %s %d\n", spot(e.From), spot(e.To), e.Messages)
		}
		return names.Replace(text.String())
	}
}

func drawLog(lines []insight.LogLine) (text string) {
	for _, l := range lines {
		text += fmt.Sprintf("%s %s%s:%d %s\n", l.Kind, l.Nick, l.Path, l.Line, l.Text)
	}
	return text
}

func drawDetail(d insight.Detail) string {
	return string(d.State) + d.Unseen + d.Cut + "\n" + drawLog(d.Log)
}

func drawMap(m insight.Map) (text string) {
	for _, t := range m.Things {
		text += fmt.Sprintf("%s %s ghost=%v %s %v,%v %vx%v %s\n", t.Kind, t.Name, t.Ghost, t.Neuron, t.X, t.Z, t.Length, t.Width, t.Color)
	}
	return text
}

// hops keeps the last word on each, and checks what a page relies on.
type hops struct {
	t   testing.TB
	all []insight.Hop
}

func (h *hops) add(hop insight.Hop) {
	find := func(id string) int { return slices.IndexFunc(h.all, func(o insight.Hop) bool { return o.ID == id }) }
	if hop.Parent != "" && find(hop.Parent) < 0 {
		h.t.Errorf("%+v came before its parent", hop)
	}
	if i := find(hop.ID); i >= 0 {
		h.all[i] = hop
	} else {
		h.all = append(h.all, hop)
	}
}

// draw gives a tree, with the children of each hop in order of text.
func (h *hops) draw(names *strings.Replacer, parent, indent string) string {
	var children []string
	for _, hop := range h.all {
		if hop.Parent == parent {
			line := fmt.Sprintf("%s %s %s %s%s", hop.Kind, names.Replace(spot(hop.To)), hop.Outcome, hop.Error, hop.Reply)
			children = append(children, indent+strings.TrimSpace(line)+"\n"+h.draw(names, hop.ID, indent+"  "))
		}
	}
	slices.Sort(children)
	return strings.Join(children, "")
}

func TestTheConsoleShowsAWorldThatRunsOnItsNode(t *testing.T) {
	t.Parallel()
	author, dir := newMesh(t).add(), folder(t, marketWorld())
	published := author.publish(dir)
	world, draw := published.Name, drawNetwork(cast(map[string]*peer{"author": author}))
	awaitResult(author, "network", fields{"world": world}, draw, `/ unseen="this node is not playing"`, "\n//main.npl unloaded", "author/back/stock.npl unloaded")
	session, printed := author.play("para://" + world)
	till := fields{"world": world, "group": "front", "path": "till.npl", "wait": true}
	awaitResult(author, "neuron", till, drawDetail, `"sales":0`, "print till.npl:5 welcome")

	if got, err := operate[insight.Receipt](author, "deliver", till); err != nil || string(got.Reply) != `{"left":9}` {
		t.Fatalf("%s, %v", got.Reply, err)
	}
	printed.expect("shown")
	private := fields{"world": world, "group": "back", "path": "stock.npl", "message": fields{"n": 1}}
	must(operate[insight.Receipt](author, "deliver", private))
	network := awaitResult(author, "network", fields{"world": world}, draw,
		"author/front/till.npl awake in=2 out=2 errors=0", "author/back/audit.npl awake in=2 out=0 errors=2",
		"author//main.npl > author/front/till.npl 1", "author/back/stock.npl > author/back/audit.npl 2", "author/front/till.npl > author//screen.npl 1")
	if g := network.Groups[0]; len(network.Edges) != 4 || g.Memory <= 0 || g.Neurons[0].Instructions <= 0 {
		t.Errorf("%+v", network)
	}
	detail := awaitResult(author, "neuron", private, drawDetail, `"left":8`, `"input":{"n":1}`, "log stock.npl:4 one less")
	if !strings.HasPrefix(detail.Source, "left = 10") || len(detail.Log) != 2 {
		t.Errorf("%+v", detail)
	}

	<-session.Command("say <i>hi</i>")
	<-session.Command("say bye")
	lines := awaitResult(author, "log", fields{"world": world}, drawLog, "error audit.npl:2 <b>no books</b>", "print screen.npl:1 shown", ":0 bye")
	if strings.Count(drawLog(lines), "<i>hi</i>") != 1 {
		t.Errorf("three groups heard one line:\n%s", drawLog(lines))
	}
	if later := must(operate[[]insight.LogLine](author, "log", fields{"world": world, "after": lines[1].Seq})); later[0] != lines[2] {
		t.Errorf("%+v", later)
	}
	awaitResult(author, "map", till, drawMap, "object stall ghost=false till.npl 10,-3 4x2 #ff0000", "player ", "ghost=true")

	overview := awaitResult(author, "overview", nil, func(o insight.Overview) string {
		return fmt.Sprint(slices.ContainsFunc(o.Peers, func(p insight.Peer) bool { return p.RoundTrip > 0 && strings.Contains(p.Address, "127.0.0.1") }))
	}, "true")
	if w := overview.Worlds[0]; w.Name != world || w.Title != "market" || w.Release != published.Release || w.Link != "para://"+world || filepath.Base(w.Folder) != "world" {
		t.Errorf("%+v", overview)
	}

	for _, bad := range []struct {
		operation string
		request   fields
		want      string
	}{
		{"network", fields{"world": "nowhere"}, `knows no world "nowhere"`},
		{"neuron", fields{"world": world, "path": "../x.npl"}, "cannot show the neuron"},
		{"map", fields{"world": world, "group": "side"}, `no group "side"`},
		{"deliver", fields{"world": world, "path": "till.npl"}, `takes its mail in group "front"`},
		{"trace", fields{"world": world, "path": "main.npl", "message": 3}, "bad JSON message"},
		{"deliver", fields{"world": world, "group": "back", "path": "audit.npl", "wait": true}, "failed (failed)"},
	} {
		_, err := operate[json.RawMessage](author, bad.operation, bad.request)
		expectError(t, err, bad.want)
	}
}

func TestThePublisherSeesAndTracesItsGroupsOnOtherNodes(t *testing.T) {
	t.Parallel()
	m := newMesh(t)
	author, front, back, player := m.add(), m.add(), m.add(), m.add()
	world := author.publish(folder(t, marketWorld(front, back))).Name
	front.pin("para://" + world)
	back.pin("para://" + world)
	player.play("para://" + world)
	names := cast(map[string]*peer{"author": author, "A": front, "B": back, "player": player})
	till := fields{"world": world, "group": "front", "path": "till.npl", "wait": true}
	awaitResult(author, "neuron", till, drawDetail, `"customer":"`+player.ID(), "print till.npl:5 welcome")
	awaitResult(author, "map", till, drawMap, "object stall", "player ")

	// On a machine that is very busy, a host may be too late to join a trace.
	var traced *hops
	eventually(t, func() bool {
		traced = &hops{t: t}
		file := author.controlFile()
		if err := control.Watch(t.Context(), file.URL, file.Token, "trace", till, traced.add); err != nil {
			t.Fatal(err)
		}
		return strings.HasPrefix(traced.draw(names, "", ""), `ask A/front/till.npl ran
  ask B/back/stock.npl ran
    message B/back/audit.npl failed audit.npl:2: <b>no books</b>
    reply A/front/till.npl ran
      message player//screen.npl unseen
  reply author//console ran {"left":`)
	}, func() any { return traced.draw(names, "", "") })
	if first := traced.all[0]; first.Instructions == 0 || first.Unseen {
		t.Errorf("%+v", first)
	}
	awaitResult(author, "network", fields{"world": world}, drawNetwork(names), `B/back unseen="" stale=false untrusted=false`, "B/back/stock.npl awake",
		`player/ unseen="a player's node keeps`, "player//main.npl unknown in=0 out=1", "player//main.npl > A/front/till.npl 1", "A/front/till.npl > B/back/stock.npl")
	lines := awaitResult(author, "log", fields{"world": world}, drawLog, "error audit.npl:2", "welcome")
	if text := drawLog(lines); strings.Count(text, "welcome") != 1 || strings.Contains(text, "shown") {
		t.Errorf("the log:\n%s", text)
	}
	stock := fields{"world": world, "group": "back", "path": "stock.npl", "wait": true}
	if got, err := operate[insight.Receipt](author, "deliver", stock); err != nil || !strings.HasPrefix(string(got.Reply), `{"left":`) {
		t.Errorf("%s, %v", got.Reply, err)
	}

	// A player, or another group's host, has the source and the public neurons and no more.
	for _, other := range []*peer{player, front} {
		if d := must(operate[insight.Detail](other, "neuron", stock)); d.State != nil || len(d.Log) > 0 || !strings.Contains(d.Unseen, "publisher") || d.Source == "" {
			t.Errorf("%+v", d)
		}
		_, err := operate[insight.Receipt](other, "deliver", stock)
		expectError(t, err, "(denied)", "not public")
		_, err = operate[insight.Map](other, "map", stock)
		expectError(t, err, "only its host and the world's publisher")
	}
	awaitResult(player, "network", fields{"world": world}, drawNetwork(names), `A/front unseen="only its host`, "A/front/till.npl unknown in=1", "player//main.npl awake")
	if got, err := operate[insight.Receipt](player, "deliver", till); err != nil || got.Reply == nil {
		t.Errorf("%s, %v", got.Reply, err)
	}
	own := fields{"world": world, "node": player.ID(), "path": "main.npl"}
	awaitResult(player, "neuron", own, drawDetail, `"secret":"mine"`)
	awaitResult(author, "neuron", own, drawDetail, "keeps its group to itself")
	_, err := operate[insight.Receipt](author, "deliver", own)
	expectError(t, err, "(denied)")
}
