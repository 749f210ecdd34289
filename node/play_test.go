package node_test

import (
	"errors"
	"fmt"
	"testing"

	"paranode/node"
	"paranode/npl"
	"paranode/world"
)

func TestAHostAnswersEachPlayer(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	name := host.publish(folder(t, counterWorld)).Name
	for i, player := range []*peer{m.add(), m.add(), host} {
		_, printed := player.play(name)
		printed.expect(fmt.Sprint("told ", 2*i+2), fmt.Sprint("asked ", 2*i+2))
	}
	_, err := host.Play(t.Context(), name, node.PlayOptions{})
	expectError(t, err, "playing it already")
}

func TestALinkToAReleaseRunsAllItsGroupsLocally(t *testing.T) {
	m := newMesh(t)
	host, player := m.add(), m.add()
	published := host.publish(folder(t, counterWorld))
	host.expectReply(published.Name+counter, `{"by": 100}`, `{"count":100}`)
	for range 2 {
		session, printed := player.play(published.Release)
		printed.expect("server: start", "told 2", "asked 2")
		player.expectReply(published.Release+counter, `{}`, `{"count":3}`)
		session.Close()
	}
	host.expectReply(published.Name+counter, `{"by": 0}`, `{"count":100}`)
}

func TestSendSaysWhyAMessageFailed(t *testing.T) {
	m := newMesh(t)
	host, visitor := m.add(), m.add()
	name := host.publish(folder(t, `
NPL.this(function() if msg.nid then print(msg.hello, msg.nid == NPL.nid(), msg.namespace) end end)
-- server/fails.npl --
NPL.this(function() error("secret") end)
-- server/private.npl --
-- paranode.toml --
public = ["server/fails.npl", "main.npl"]
groups.server.files = ["server"]`)).Name
	for path, want := range map[string]npl.Failure{
		"server/private.npl": npl.Denied, "server/nope.npl": npl.Missing, "server/fails.npl": npl.Failed, "main.npl": npl.Unreachable,
	} {
		for _, from := range []*peer{host, visitor} {
			_, err := from.Ask(t.Context(), name+"/"+path, []byte(`{}`))
			if failed, ok := errors.AsType[*node.SendError](err); !ok || failed.Failure != want {
				t.Errorf("%s: got %v, want %s", path, err, want)
			}
		}
	}
	host.log.awaitText("server/fails.npl:1: secret")

	_, printed := visitor.play(name)
	if err := visitor.Send(t.Context(), name+"/main.npl", []byte(`{"hello": "hi", "namespace": "forged"}`)); err != nil {
		t.Fatal(err)
	}
	printed.expect("hi true nil")
}

func TestAnAskToAHostThatIsGoneDidNotRun(t *testing.T) {
	m := newMesh(t)
	host, player := m.add(), m.add()
	dir := folder(t, counterWorld)
	write(t, dir, `
NPL.activate("server/counter.npl", {by = 10})
NPL.ask("server/counter.npl", {by = 100}, print, 0.2)`)
	name := host.publish(dir).Name
	must(player.Pin(t.Context(), name, nil))
	host.stop()
	_, printed := player.play(name)
	printed.expect("nil unreachable")

	// The plain message has waited for the host, and the ask has not.
	m.addAt(host.home)
	eventually(t, func() bool {
		return string(must(player.Ask(t.Context(), name+counter, []byte(`{"by": 0}`)))) == `{"count":10}`
	}, func() any { return player.log.all() })
}

const shopWorld = `
-- shop.npl --
NPL.this(function()
  NPL.reply({buyer = msg.namespace, token = NPL.sign({item = "sword"})})
  NPL.activate(msg.nid .. ":secret.npl@" .. msg.namespace, {})
end)
-- till.npl --
-- price.lua --
return 5
-- paranode.toml --
name = "shop"
public = ["shop.npl"]
groups.shop.files = ["shop.npl", "till.npl"]`

func TestWorldsTradeThroughImports(t *testing.T) {
	for name, oneNode := range map[string]bool{"on three nodes": false, "on one node": true} {
		t.Run(name, func(t *testing.T) {
			m := newMesh(t)
			keeper, author, player := m.add(), m.add(), m.add()
			if oneNode {
				author, player = keeper, keeper
			}
			shop := keeper.publish(folder(t, shopWorld)).Name
			game := author.publish(folder(t, `
NPL.ask("shop.npl@shop", {}, function(reply, err)
  local goods, signer, group = NPL.verify(reply.token, "shop")
  print(reply.buyer == NPL.namespace(), goods.item, signer, group)
  print(NPL.verify(reply.token, NPL.namespace()), NPL.verify(reply.token .. "A"), (NPL.verify({})))
  print(NPL.sign({}))
  print(NPL.load("price.lua@shop"), NPL.activate("till.npl@shop"))
end)
-- secret.npl --
print("another world's host got in")
-- paranode.toml --
imports.shop = "para://`+shop+`"`)).Name
			_, printed := player.play(game)
			printed.expect("true sword "+shop+" shop", "nil nil nil", "nil only a hosted group can sign", "5 8")
			keeper.log.awaitText("secret.npl")
			if extra := printed.all(); len(extra) > 0 {
				t.Errorf("printed %q", extra)
			}
		})
	}
}

func TestAScriptCannotMakeItsNodeDialAnAddress(t *testing.T) {
	m := newMesh(t)
	outsider := newMesh(t).add()
	link := outsider.publish(folder(t, shopWorld)).Link
	player := m.add()
	_, printed := player.play(m.add().publish(folder(t, `
ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "`+link+`/x.glb", 1, 1, 1, false, ""))
NPL.ask("`+link+`/shop.npl", {}, print)`)).Name)
	printed.expect("nil unreachable")
	player.log.awaitText("x.glb")
	if peers := outsider.Status().Peers; peers != 1 {
		t.Errorf("the node in the link has %d peers, want only its own mesh's", peers)
	}
}

func TestThePlayerWalksIsStoppedAndClicks(t *testing.T) {
	m := newMesh(t)
	dir := folder(t, counterWorld)
	write(t, dir, `
local wall = ParaScene.CreateMeshPhysicsObject("wall", "builtin:box", 1, 1, 1, true, "")
wall:SetScale(3)
wall:SetPosition(3.5, 0, 0)
wall.onclick = function()
  NPL.ask("server/counter.npl", {}, function(reply) wall:SetHeadOnText("count " .. reply.count) end)
end
ParaScene.Attach(wall)`)
	player := m.add()
	session := must(player.Play(t.Context(), m.add().publish(dir).Name, node.PlayOptions{Nick: "Ann"}))
	labelled := func(text string) (world.Visible, bool) {
		for v := range session.Snapshot().Objects() {
			if v.Text == text {
				return *v, true
			}
		}
		return world.Visible{}, false
	}
	state := func() any { return session.Snapshot() }
	start := session.Loaded(t.Context()).Tick
	session.Steer(world.Input{Forward: 1})
	eventually(t, func() bool { return session.Snapshot().Tick > start+world.TickRate }, state)
	if ann, ok := labelled("Ann"); !ok || ann.Position.X() < 1.4 || ann.Position.X() > 2 {
		t.Errorf("the avatar is at %v, want it against the wall", ann.Position)
	}
	session.Steer(world.Input{Clicks: []world.Ray{session.Snapshot().Camera.Ray(720, 360, 1280, 720)}})
	eventually(t, func() bool { _, ok := labelled("count 1"); return ok }, state)
}

func TestARunawayWorldLeavesTheNodesOtherGroupsAlone(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	name := host.publish(folder(t, counterWorld)).Name
	session, _ := host.play(m.add().publish(folder(t, `NPL.every(0, function() while true do end end)`)).Name)
	host.expectReply(name+counter, `{}`, `{"count":1}`)
	host.log.awaitText("main.npl:1: ") // on a busy machine the time limit comes before the budget
	eventually(t, func() bool { return session.Notice() != "" }, func() any { return host.log.all() })
}
